"""Why a move was bad: the most telling claim that survives a look at the defences."""

from collections.abc import Iterator, Sequence
from functools import reduce

import chess

from accuracy.coach.claims import (
    SMALLEST_GAP_CP,
    Comparison,
    Reason,
    claims,
    gap,
    general_reason,
    mates,
)
from accuracy.coach.exchanges import settle
from accuracy.coach.probe import Probe, Variation, after

_LINES, _NODES = 3, 300_000


def explain(comparisons: Sequence[Comparison], probe: Probe) -> list[Reason]:
    """One reason for each move. Where the engine's reply shows nothing, others are tried."""
    reasons = _first_to_hold(comparisons, dict(enumerate(map(claims, comparisons))), probe)
    unexplained = {
        index: after(c.board, c.played.moves[0])
        for index, c in enumerate(comparisons)
        if index not in reasons and c.is_clear and len(c.played.moves) > 1
    }
    replies = probe.best(list(unexplained.values()), _NODES, _LINES)
    further = {
        index: _claims_of_replies(comparisons[index], found)
        for index, found in zip(unexplained, replies, strict=True)
    }
    reasons |= _first_to_hold(comparisons, further, probe)
    return [reasons.get(index) or general_reason(c) for index, c in enumerate(comparisons)]


def _first_to_hold(
    comparisons: Sequence[Comparison], waiting: dict[int, Iterator[Reason]], probe: Probe
) -> dict[int, Reason]:
    """For each move, the first claim that is plain, or that every good defence bears out."""
    reasons: dict[int, Reason] = {}
    while waiting:
        reasons |= {i: claim for i, others in waiting.items() if (claim := next(others, None))}
        shaky = [i for i in waiting if i in reasons and reasons[i].is_shaky]
        boards = [reduce(after, reasons[i].named_moves, comparisons[i].board) for i in shaky]
        waiting = {
            index: waiting[index]
            for index, defences in zip(shaky, probe.best(boards, _NODES, _LINES), strict=True)
            if not _is_borne_out(comparisons[index].board, reasons[index], defences)
        }
        reasons = {index: claim for index, claim in reasons.items() if index not in waiting}
    return reasons


def _claims_of_replies(comparison: Comparison, replies: list[Variation]) -> Iterator[Reason]:
    """Among several lines, one often wins a pawn by chance, so a pawn does not count."""
    for reply in _about_as_good(replies):
        played = Variation(-reply.score, comparison.played.moves[:1] + reply.moves)
        yield from claims(comparison._replace(played=played), least_gain=2)


def _about_as_good(lines: list[Variation]) -> list[Variation]:
    return [line for line in lines if gap(lines[0].score, line.score) <= SMALLEST_GAP_CP]


def _is_borne_out(board: chess.Board, reason: Reason, defences: list[Variation]) -> bool:
    sign = 1 if reason.is_miss else -1
    return all(
        mates(-defence.score) or sign * settle(board, reason.named_moves + defence.moves).gain > 0
        for defence in _about_as_good(defences)
    )
