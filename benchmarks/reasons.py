"""How many blunders get a concrete reason, and how many reasons a search ten times deeper upsets.

    .venv/bin/python benchmarks/reasons.py [published|other]

The thresholds were chosen on the games of `published.ndjson`. The others are from `evals.pgn.gz`.

The moves that a reason names are searched again with ten times the nodes. It is contradicted if
the move played is then no worse than the better one, or if the new line does not show the claim.
"""

import sys
from collections import Counter
from itertools import islice

from chess.engine import Cp
from common import data, games_in

from accuracy import Analyser, Judgement, Options
from accuracy.coach.claims import Kind, gap, mates
from accuracy.coach.coaching import REASON_NODES, explain_flags
from accuracy.coach.exchanges import settle
from accuracy.coach.probe import Probe, after

DEEPER = 10 * REASON_NODES
GAMES = {
    "published": lambda: games_in(data("published.ndjson")),
    "other": lambda: islice((g for g in games_in(data("evals.pgn.gz"), 33) if g.analysis), 70),
}


def objection(probe, board, played, better, reason):
    line, best = probe.moves([(board, played), (board, better)], DEEPER)
    if gap(best.score, line.score) <= 0:
        return "no worse"
    # From here on, scores and gains are those of the side that the reason says can profit.
    sign, score, moves = (1, *best) if reason.is_miss else (-1, -line.score, line.moves)
    named = reason.named_moves
    if reason.kind in (Kind.MATERIAL, Kind.MATE_THREAT) and moves[: len(named)] != named:
        [reply] = probe.moves([(after(board, played), named[1])], DEEPER)
        score, moves = reply.score, [played, *reply.moves]
    holds = {
        Kind.MATE: mates(score),
        Kind.DRAW: abs(gap(score, Cp(0))) <= 20,
        Kind.MATERIAL: mates(score) or sign * settle(board, moves).gain > 0,
        Kind.PAWN_ENDING: score > Cp(300),
        Kind.MATE_THREAT: -score < best.score,
    }
    return None if holds[reason.kind] else "not shown"


def main(name="published"):
    kinds, upset = Counter(), Counter()
    with Analyser() as analyser:
        for game in GAMES[name]():
            review = Options().review(game, game.analysis)
            probe = Probe(analyser, game.analysis.scale)
            blunders = [move for move in review.flagged() if move.judgement == Judgement.BLUNDER]
            coaching = explain_flags(review, probe, blunders)
            for ply, reason in coaching.reasons.items():
                kinds[reason.kind.name] += 1
                if reason.kind == Kind.GENERAL:
                    continue
                moves = game.moves[ply - 1], coaching.better[ply][0]
                if found := objection(probe, game.board(ply - 1), *moves, reason):
                    upset[found] += 1
                    print(f"{game.label(ply)}: {reason.text} ({found})", flush=True)
    concrete = kinds.total() - kinds[Kind.GENERAL.name]
    print(f"{concrete} of {kinds.total()} concrete ({concrete / kinds.total():.1%}) {dict(kinds)}")
    print(f"{upset.total()} contradicted ({upset.total() / concrete:.1%}) {dict(upset)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
