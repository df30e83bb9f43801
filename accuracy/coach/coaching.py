"""The engine's second look at a reviewed game: reasons for its flags, and its only moves."""

from dataclasses import dataclass, field, replace

import chess

from accuracy.coach.claims import Comparison, Reason
from accuracy.coach.motifs import hangs
from accuracy.coach.probe import Probe, after
from accuracy.coach.reasons import explain
from accuracy.games.replay import play_line
from accuracy.metric.formula import LICHESS
from accuracy.review import MoveReview, Review

REASON_NODES = 200_000
_SCREENING_NODES, _CONFIRMING_NODES = 6_000, 150_000
# Any other move would have been a blunder.
ONLY_MOVE_MARGIN = LICHESS.blunder


@dataclass(frozen=True)
class Coaching:
    """By ply. It adds to a review, and changes none of its labels or figures."""

    reasons: dict[int, Reason] = field(default_factory=dict)
    better: dict[int, list[chess.Move]] = field(default_factory=dict)
    only_moves: frozenset[int] = frozenset()

    def best_move(self, review: Review, move: MoveReview) -> str | None:
        """The source's best move, or else the one that we looked up."""
        if move.best is None and move.ply in self.better:
            return review.game.board(move.ply - 1).san(self.better[move.ply][0])
        return move.best


def coach(review: Review, probe: Probe) -> Coaching:
    return replace(explain_flags(review, probe), only_moves=find_only_moves(review, probe))


def explain_flags(
    review: Review, probe: Probe, flagged: list[MoveReview] | None = None
) -> Coaching:
    game = review.game
    flagged = review.flagged() if flagged is None else flagged
    boards = {move.ply: game.board(move.ply - 1) for move in flagged}
    best = {
        move.ply: found
        for move in flagged
        for found, _ in play_line(boards[move.ply].copy(stack=False), [move.best or ""])
    }
    unknown = [ply for ply in boards if ply not in best]
    for ply, lines in zip(
        unknown, probe.best([boards[p] for p in unknown], REASON_NODES), strict=True
    ):
        best[ply] = lines[0].moves[0]
    # Both moves are searched alike, so that their lines can be compared.
    plays = [
        (board, move) for ply, board in boards.items() for move in (game.moves[ply - 1], best[ply])
    ]
    lines = probe.moves(plays, REASON_NODES)
    compared = {
        move.ply: Comparison(boards[move.ply], played, better, move.drop or 0)
        for move, played, better in zip(flagged, lines[::2], lines[1::2], strict=True)
    }
    return Coaching(
        reasons=dict(zip(compared, explain(list(compared.values()), probe), strict=True)),
        better={
            ply: c.best.moves for ply, c in compared.items() if best[ply] != game.moves[ply - 1]
        },
    )


def find_only_moves(review: Review, probe: Probe) -> frozenset[int]:
    """Good moves where every alternative loses much. A quick search picks the ones to confirm."""
    game = review.game
    boards = {
        move.ply: board.copy()
        for move, board in zip(review.moves, game.boards(), strict=False)
        if _could_earn_credit(move, board) and not _is_obvious(board, game.moves[move.ply - 1])
    }
    for nodes, margin in ((_SCREENING_NODES, 0.7), (_CONFIRMING_NODES, 1)):
        results = probe.best(list(boards.values()), nodes, lines=2)
        boards = {
            ply: board
            for (ply, board), (first, *others) in zip(boards.items(), results, strict=True)
            if first.moves[0] == game.moves[ply - 1]
            and others
            and first.win - others[0].win >= margin * ONLY_MOVE_MARGIN
        }
    return frozenset(boards)


def _could_earn_credit(move: MoveReview, board: chess.Board) -> bool:
    if move.judgement or move.win is None or move.drop is None or move.drop > LICHESS.inaccuracy:
        return False
    own_win = move.win if move.color else 100 - move.win
    is_best = move.best is None or move.best == move.san
    return is_best and own_win > ONLY_MOVE_MARGIN and board.legal_moves.count() > 1


def _is_obvious(board: chess.Board, move: chess.Move) -> bool:
    """Taking back, taking what hangs, or mate in one earns no praise."""
    if after(board, move).is_checkmate():
        return True
    if not board.is_capture(move) or not board.move_stack:
        return hangs(board, move)
    earlier = board.copy(stack=1)
    last = earlier.pop()
    return hangs(board, move) or earlier.is_capture(last) or last.to_square == move.to_square
