"""Why a move was bad, in one sentence that a line on the board proves."""

from enum import Enum, auto
from typing import NamedTuple

import chess
from chess.engine import Cp, Score

from accuracy.coach.exchanges import Outcome, captured, describe, settle, spoils
from accuracy.coach.motifs import find_motif, hangs
from accuracy.coach.probe import Variation, after
from accuracy.games.replay import numbered

# Below this our own search does not see a difference that needs explaining.
SMALLEST_GAP_CP = 80
_SHOWN_PLIES = 12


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


def explain(board: chess.Board, played: Variation, best: Variation, drop: float) -> Reason:
    """`played` and `best` begin with their moves on `board`, and are scored for the mover."""
    if played.moves[0] == best.moves[0]:
        return Reason(Kind.GENERAL, "The score falls here, but Stockfish finds nothing better.", [])
    reason = None
    if gap(best.score, played.score) >= SMALLEST_GAP_CP:
        reason = (
            _draw(board, played) or _mate(board, played, best) or _material(board, played, best)
        )
    better = _named(board, best.moves, 0)
    cost = f"Gives up {drop:.0f} points of Win%" if drop >= 1 else "Lets the position slip"
    return reason or Reason(
        Kind.GENERAL, f"{cost}: {better} was better.", best.moves[:_SHOWN_PLIES]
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


def _material(board: chess.Board, played: Variation, best: Variation) -> Reason | None:
    ours, better = settle(board, played.moves), settle(board, best.moves)
    if better.gain <= ours.gain:
        return None
    if ours.gain < 0 and -ours.gain >= better.gain:
        return _loses(board, played.moves, ours)
    return _misses(board, best.moves, better) if better.gain > 0 else None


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
    return Reason(Kind.LOSES_MATERIAL, text, line)


def _misses(board: chess.Board, moves: list[chess.Move], outcome: Outcome) -> Reason:
    line = moves[: outcome.plies]
    what, first = describe(*spoils(board, line, board.turn), outcome.gain), _named(board, line, 0)
    motif = find_motif(board, line)
    how = f" with a {motif.name}" if motif else ""
    return Reason(Kind.MISSES_MATERIAL, f"Misses {first}, which wins {what}{how}.", line)


def _play(board: chess.Board, line: list[chess.Move]) -> chess.Board:
    board = board.copy(stack=False)
    for move in line:
        board.push(move)
    return board


def _named(board: chess.Board, line: list[chess.Move], index: int) -> str:
    board = _play(board, line[:index])
    return numbered(board.ply(), board.san(line[index]))
