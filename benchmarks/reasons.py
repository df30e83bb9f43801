"""How many blunders get a concrete reason, and how many reasons a search ten times deeper upsets.

    .venv/bin/python benchmarks/reasons.py [FILE [GAMES]]

A reason is contradicted if, searched again with ten times the nodes:
- the move is no worse than the better move; or
- a claimed mate or draw is gone; or
- the line that starts as the reason says wins no material, and does not mate either.
"""

import sys
from collections import Counter
from itertools import islice
from pathlib import Path

from common import data, games_in

from accuracy import Analyser, Judgement, Options
from accuracy.coach.coaching import REASON_NODES, explain_flags
from accuracy.coach.exchanges import settle
from accuracy.coach.probe import Probe, after
from accuracy.coach.reasons import Kind, gap, mates

DEEPER = 10 * REASON_NODES


def objection(probe, board, played, better, reason):
    line, best = probe.moves([(board, played), (board, better)], DEEPER)
    if gap(best.score, line.score) <= 0:
        return "no worse"
    match reason.kind:
        case Kind.ALLOWS_MATE:
            holds = mates(-line.score)
        case Kind.MISSES_MATE:
            holds = mates(best.score)
        case Kind.ALLOWS_DRAW:
            holds = abs(line.score.score(mate_score=10_000)) <= 20
        case Kind.MISSES_MATERIAL:
            holds = mates(best.score) or settle(board, best.moves).gain > 0
        case Kind.LOSES_MATERIAL:
            score, moves = -line.score, line.moves
            if moves[:2] != reason.line[:2]:
                [named] = probe.moves([(after(board, played), reason.line[1])], DEEPER)
                score, moves = named.score, [played, *named.moves]
            holds = mates(score) or settle(board, moves).gain < 0
    return None if holds else "not shown"


def main(path=None, count=None):
    kinds, objections = Counter(), Counter()
    with Analyser() as analyser:
        for game in islice(
            games_in(Path(path) if path else data("published.ndjson")), count and int(count)
        ):
            if not game.analysis:
                continue
            review, probe = (
                Options().review(game, game.analysis),
                Probe(analyser, game.analysis.scale),
            )
            blunders = [move for move in review.flagged() if move.judgement == Judgement.BLUNDER]
            coaching = explain_flags(review, probe, blunders)
            for ply, reason in coaching.reasons.items():
                kinds[reason.kind.name] += 1
                if reason.kind == Kind.GENERAL:
                    continue
                moves = game.moves[ply - 1], coaching.better[ply][0]
                if found := objection(probe, game.board(ply - 1), *moves, reason):
                    objections[reason.kind.name, found] += 1
                    print(
                        f"{game.tags.get('GameId')} {game.label(ply)}: {reason.text} ({found})",
                        flush=True,
                    )
    concrete = kinds.total() - kinds["GENERAL"]
    print(dict(kinds), dict(objections), sep="\n")
    print(f"Concrete: {concrete} of {kinds.total()} blunders ({concrete / kinds.total():.1%})")
    print(f"Contradicted: {objections.total()} of {concrete} ({objections.total() / concrete:.1%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
