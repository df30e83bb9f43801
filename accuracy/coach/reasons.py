"""Why a move was bad, in one sentence that a line on the board proves."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import reduce
from typing import NamedTuple

import chess
from chess.engine import Cp, Score

from accuracy.coach.exchanges import Outcome, captured, describe, settle, spoils
from accuracy.coach.motifs import find_motif, hangs
from accuracy.coach.probe import Probe, Variation, after
from accuracy.games.replay import numbered

# Below this our own search does not see a difference that needs explaining.
SMALLEST_GAP_CP = 80
_SHOWN_PLIES = 12
_DEFENCES, _DEFENCE_NODES, _AS_GOOD_CP = 3, 300_000, 25


class Kind(Enum):
    ALLOWS_MATE = auto()
    MISSES_MATE = auto()
    ALLOWS_DRAW = auto()
    LOSES_MATERIAL = auto()
    MISSES_MATERIAL = auto()
    GENERAL = auto()  # nothing concrete was found


class Reason(NamedTuple):
    kind: Kind
    text: str
    line: list[chess.Move]  # the proof, from the position before the move
    is_shaky: bool = False  # the line may rest on one defence among several


class Comparison(NamedTuple):
    """Both lines begin with their move on the board, and are scored for the mover."""

    board: chess.Board
    played: Variation
    best: Variation
    drop: float  # the Win% lost


def explain(comparisons: Sequence[Comparison], probe: Probe) -> list[Reason]:
    """For each move, the first claim that is plain, or that every good defence bears out."""
    waiting = dict(enumerate(map(claims, comparisons)))
    reasons: dict[int, Reason] = {}
    while waiting:
        reasons |= {index: next(others) for index, others in waiting.items()}
        shaky = [index for index in waiting if reasons[index].is_shaky]
        boards = [_defender_to_move(comparisons[index].board, reasons[index]) for index in shaky]
        waiting = {
            index: waiting[index]
            for index, defences in zip(
                shaky, probe.best(boards, _DEFENCE_NODES, _DEFENCES), strict=True
            )
            if not _is_borne_out(comparisons[index].board, reasons[index], defences)
        }
    return list(reasons.values())


def claims(comparison: Comparison) -> Iterator[Reason]:
    """What the two lines show, the most telling first. The last always holds."""
    board, played, best, drop = comparison
    if played.moves[0] == best.moves[0]:
        yield Reason(Kind.GENERAL, "The score falls here, but Stockfish finds nothing better.", [])
        return
    if gap(best.score, played.score) >= SMALLEST_GAP_CP:
        yield from filter(None, (_draw(board, played), _mate(board, played, best)))
        yield from _material(board, played, best)
    cost = f"Gives up {drop:.0f} points of Win%" if drop >= 1.5 else "Lets the position slip"
    text = f"{cost}: {_named(board, best.moves, 0)} was better."
    yield Reason(Kind.GENERAL, text, best.moves[:_SHOWN_PLIES])


def _named_moves(reason: Reason) -> list[chess.Move]:
    return reason.line[: 2 if reason.kind == Kind.LOSES_MATERIAL else 1]


def _defender_to_move(board: chess.Board, reason: Reason) -> chess.Board:
    return reduce(after, _named_moves(reason), board)


def _is_borne_out(board: chess.Board, reason: Reason, defences: list[Variation]) -> bool:
    sign = -1 if reason.kind == Kind.LOSES_MATERIAL else 1
    return all(
        mates(-defence.score) or sign * settle(board, _named_moves(reason) + defence.moves).gain > 0
        for defence in defences
        if gap(defences[0].score, defence.score) <= _AS_GOOD_CP
    )


def gap(better: Score, worse: Score) -> int:
    return better.score(mate_score=10_000) - worse.score(mate_score=10_000)


def mates(score: Score) -> bool:
    return score.is_mate() and score > Cp(0)


def _mate(board: chess.Board, played: Variation, best: Variation) -> Reason | None:
    if mates(-played.score):
        return Reason(Kind.ALLOWS_MATE, f"Allows {_mate_by(board, played.moves, 1)}.", played.moves)
    if mates(best.score):
        return Reason(Kind.MISSES_MATE, f"Misses {_mate_by(board, best.moves, 0)}.", best.moves)
    return None


def _mate_by(board: chess.Board, line: list[chess.Move], first: int) -> str:
    """A long mate is given no number, since a deeper search often finds a shorter one."""
    moves, name = (len(line) - first + 1) // 2, _named(board, line, first)
    if moves > 3 or not _play(board, line).is_checkmate():
        return f"a forced mate, starting with {name}"
    return f"mate with {name}" if moves == 1 else f"mate in {moves}, starting with {name}"


def _draw(board: chess.Board, played: Variation) -> Reason | None:
    if abs(played.score.score(mate_score=10_000)) > 10:
        return None
    board = board.copy()
    for plies, move in enumerate(played.moves, 1):
        board.push(move)
        if board.is_stalemate():
            text = "Stalemates the opponent." if plies == 1 else "Allows a draw by stalemate."
        elif board.is_repetition() or (plies > 4 and _repeats_within(board, plies)):
            text = "Allows a draw by repetition."
        else:
            continue
        return Reason(Kind.ALLOWS_DRAW, text, played.moves[:plies])
    return None


def _repeats_within(board: chess.Board, plies: int) -> bool:
    return board.copy(stack=plies).is_repetition(2)


def _material(board: chess.Board, played: Variation, best: Variation) -> list[Reason]:
    ours, better = settle(board, played.moves), settle(board, best.moves)
    if better.gain <= ours.gain:
        return []
    reasons = [_loses(board, played.moves, ours)] if ours.gain < 0 else []
    if better.gain > 0:
        reasons.insert(0 if better.gain > -ours.gain else 1, _misses(board, best.moves, better))
    return reasons


def _is_shaky(line: list[chess.Move], outcome: Outcome) -> bool:
    """A single pawn, or a long line, unless the game ends before there is a defence to try."""
    is_plain = outcome.plies == 1 or (abs(outcome.gain) > 1 and outcome.plies <= 6)
    return not is_plain and len(line) > 2


def _loses(board: chess.Board, moves: list[chess.Move], outcome: Outcome) -> Reason:
    line, position = moves[: outcome.plies], after(board, moves[0])
    won, given = spoils(board, line, not board.turn)
    what, reply = describe(won, given, -outcome.gain), _named(board, line, 1)
    victim = captured(position, line[1])
    if victim and won[:1] == [victim] and hangs(position, line[1]):
        square = chess.square_name(line[1].to_square)
        text = f"Hangs the {chess.piece_name(victim)} on {square}: {reply} takes it."
        if position.is_en_passant(line[1]):
            text = f"Hangs a pawn to {reply}, en passant."
    elif motif := find_motif(position, line[1:]):
        text = f"Loses {what} to a {motif.name}: {_named(board, line, motif.at + 1)}."
    else:
        text = f"Loses {what} after {reply}."
    return Reason(Kind.LOSES_MATERIAL, text, line, _is_shaky(moves, outcome))


def _misses(board: chess.Board, moves: list[chess.Move], outcome: Outcome) -> Reason:
    line = moves[: outcome.plies]
    what, first = describe(*spoils(board, line, board.turn), outcome.gain), _named(board, line, 0)
    motif = find_motif(board, line)
    how = f" with a {motif.name}" if motif else ""
    return Reason(
        Kind.MISSES_MATERIAL,
        f"Misses {first}, which wins {what}{how}.",
        line,
        _is_shaky(moves, outcome),
    )


def _play(board: chess.Board, line: list[chess.Move]) -> chess.Board:
    board = board.copy(stack=False)
    for move in line:
        board.push(move)
    return board


def _named(board: chess.Board, line: list[chess.Move], index: int) -> str:
    board = _play(board, line[:index])
    return numbered(board.ply(), board.san(line[index]))
