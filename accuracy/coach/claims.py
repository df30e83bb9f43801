"""What the engine's two lines show about a bad move, each in one sentence."""

from collections.abc import Iterator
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
_DRAWN_CP, _DECIDED_ENDING_CP = 10, 300


class Kind(Enum):
    MATE = auto()
    DRAW = auto()
    MATERIAL = auto()
    PAWN_ENDING = auto()
    MATE_THREAT = auto()
    GENERAL = auto()  # nothing concrete was found


class Reason(NamedTuple):
    kind: Kind
    text: str
    line: list[chess.Move]  # the proof, from the position before the move
    is_miss: bool = False  # the line starts with the better move, not with the one played
    is_shaky: bool = False  # the line may rest on one defence among several

    @property
    def named_moves(self) -> list[chess.Move]:
        """The better move, or the one played and its refutation."""
        return self.line[: 1 if self.is_miss else 2]


class Comparison(NamedTuple):
    """Both lines begin with their move on the board, and are scored for the mover."""

    board: chess.Board
    played: Variation
    best: Variation
    drop: float  # the Win% lost

    @property
    def is_clear(self) -> bool:
        is_another_move = self.played.moves[0] != self.best.moves[0]
        return is_another_move and gap(self.best.score, self.played.score) >= SMALLEST_GAP_CP


def claims(comparison: Comparison, least_gain: int = 1) -> Iterator[Reason]:
    """What the two lines show, the most telling first. `least_gain` is in pawns."""
    board, played, best, _ = comparison
    if comparison.is_clear:
        found = [_allows_draw(board, played), _mate(board, played, best)]
        found += [_pawn_ending(board, played, best), *_material(board, played, best, least_gain)]
        yield from filter(None, [*found, _misses_draw(board, best), _threat(board, played)])


def general_reason(comparison: Comparison) -> Reason:
    board, played, best, drop = comparison
    if played.moves[0] == best.moves[0]:
        return Reason(Kind.GENERAL, "The score falls here, but Stockfish finds nothing better.", [])
    cost = f"Gives up {drop:.0f} points of Win%" if drop >= 1.5 else "Lets the position slip"
    text = f"{cost}: {_named(board, best.moves, 0)} was better."
    return Reason(Kind.GENERAL, text, best.moves[:_SHOWN_PLIES], is_miss=True)


def gap(better: Score, worse: Score) -> int:
    return better.score(mate_score=10_000) - worse.score(mate_score=10_000)


def mates(score: Score) -> bool:
    return score.is_mate() and score > Cp(0)


def _mate(board: chess.Board, played: Variation, best: Variation) -> Reason | None:
    if mates(-played.score):
        return Reason(Kind.MATE, f"Allows {_mate_by(board, played.moves, 1)}.", played.moves)
    if mates(best.score):
        text = f"Misses {_mate_by(board, best.moves, 0)}."
        return Reason(Kind.MATE, text, best.moves, is_miss=True)
    return None


def _mate_by(board: chess.Board, line: list[chess.Move], first: int) -> str:
    """A long mate is given no number, since a deeper search often finds a shorter one."""
    moves, name = (len(line) - first + 1) // 2, _named(board, line, first)
    if moves > 3 or not _play(board, line).is_checkmate():
        return f"a forced mate, starting with {name}"
    return f"mate with {name}" if moves == 1 else f"mate in {moves}, starting with {name}"


def _threat(board: chess.Board, played: Variation) -> Reason | None:
    """The best reply threatens a mate in one that was not there before."""
    line = played.moves[:2]
    mate = _threatened_mate(_play(board, line)) if len(line) == 2 else None
    if mate is None or _threatened_mate(board):
        return None
    text = f"Allows {_named(board, line, 1)}, which threatens mate on {chess.square_name(mate)}."
    return Reason(Kind.MATE_THREAT, text, played.moves[:_SHOWN_PLIES])


def _threatened_mate(board: chess.Board) -> chess.Square | None:
    if board.is_check():
        return None
    board = _play(board, [chess.Move.null()])
    checks = filter(board.gives_check, board.legal_moves)
    return next((move.to_square for move in checks if _play(board, [move]).is_checkmate()), None)


def _pawn_ending(board: chess.Board, played: Variation, best: Variation) -> Reason | None:
    """The last pieces come off at once, and that decides the game."""
    decisive = Cp(_DECIDED_ENDING_CP)
    if played.score < -decisive < best.score and _trades_all_pieces(board, played.moves):
        return Reason(Kind.PAWN_ENDING, "Allows a lost pawn ending.", played.moves[:_SHOWN_PLIES])
    if played.score < decisive < best.score and _trades_all_pieces(board, best.moves):
        text = f"Misses {_named(board, best.moves, 0)}, which leads to a won pawn ending."
        return Reason(Kind.PAWN_ENDING, text, best.moves[:_SHOWN_PLIES], is_miss=True)
    return None


def _trades_all_pieces(board: chess.Board, line: list[chess.Move]) -> bool:
    def pieces(board: chess.Board) -> int:
        return board.occupied & ~board.pawns & ~board.kings

    is_even = abs(settle(board, line[:3]).gain) <= 1
    return bool(pieces(board)) and not pieces(_play(board, line[:3])) and is_even


def _allows_draw(board: chess.Board, played: Variation) -> Reason | None:
    if not (draw := _draw(board, played)):
        return None
    how, line = draw
    is_stalemate = how == "stalemate" and len(line) == 1
    text = "Stalemates the opponent." if is_stalemate else f"Allows a draw by {how}."
    return Reason(Kind.DRAW, text, line)


def _misses_draw(board: chess.Board, best: Variation) -> Reason | None:
    if not (draw := _draw(board, best)):
        return None
    how, line = draw
    text = f"Misses {_named(board, line, 0)}, which draws by {how}."
    return Reason(Kind.DRAW, text, line, is_miss=True)


def _draw(board: chess.Board, variation: Variation) -> tuple[str, list[chess.Move]] | None:
    """How a level line ends in a draw, and the moves up to there."""
    if abs(gap(variation.score, Cp(0))) > _DRAWN_CP:
        return None
    board = board.copy()
    for plies, move in enumerate(variation.moves, 1):
        board.push(move)
        if board.is_stalemate():
            return "stalemate", variation.moves[:plies]
        if board.is_repetition() or (plies > 4 and _repeats_within(board, plies)):
            return "repetition", variation.moves[:plies]
    return None


def _repeats_within(board: chess.Board, plies: int) -> bool:
    return board.copy(stack=plies).is_repetition(2)


def _material(board: chess.Board, played: Variation, best: Variation, least: int) -> list[Reason]:
    ours, better = settle(board, played.moves), settle(board, best.moves)
    if better.gain <= ours.gain:
        return []
    reasons = [_loses(board, played.moves, ours)] if -ours.gain >= least else []
    if better.gain >= least:
        reasons.insert(0 if better.gain > -ours.gain else 1, _misses(board, best.moves, better))
    return reasons


def _is_shaky(board: chess.Board, line: list[chess.Move], gain: int) -> bool:
    """Unless the line begins by taking a piece that hangs, or leaves no defence to try."""
    is_plain = gain > 1 and len(line) <= 3 and hangs(board, line[0])
    return not is_plain and not _play(board, line[:1]).is_game_over()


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
    return Reason(Kind.MATERIAL, text, line, is_shaky=_is_shaky(position, line[1:], -outcome.gain))


def _misses(board: chess.Board, moves: list[chess.Move], outcome: Outcome) -> Reason:
    line = moves[: outcome.plies]
    what, first = describe(*spoils(board, line, board.turn), outcome.gain), _named(board, line, 0)
    motif = find_motif(board, line)
    how = f" with a {motif.name}" if motif else ""
    text = f"Misses {first}, which wins {what}{how}."
    return Reason(
        Kind.MATERIAL, text, line, is_miss=True, is_shaky=_is_shaky(board, line, outcome.gain)
    )


def _play(board: chess.Board, line: list[chess.Move]) -> chess.Board:
    board = board.copy(stack=False)
    for move in line:
        board.push(move)
    return board


def _named(board: chess.Board, line: list[chess.Move], index: int) -> str:
    board = _play(board, line[:index])
    return numbered(board.ply(), board.san(line[index]))
