"""How many blunders get a concrete reason, and how many reasons a search ten times deeper upsets.

A reason is contradicted if, searched again with ten times the nodes:
- the move is no worse than the better move; or
- a claimed mate or draw is gone; or
- the line that starts as the reason says wins no material, and does not mate either.

The rule for shaky claims was chosen on the first 40 games, so the rest are also counted alone.
"""

from collections import Counter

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


def report(title, results):
    concrete = [found for kind, found in results if kind != Kind.GENERAL]
    upset = Counter(filter(None, concrete))
    print(
        f"{title}: {len(concrete)} of {len(results)} blunders concrete "
        f"({len(concrete) / len(results):.1%}), "
        f"{upset.total()} contradicted ({upset.total() / len(concrete):.1%}) {dict(upset)}"
    )


def main():
    by_game = []
    with Analyser() as analyser:
        for game in games_in(data("published.ndjson")):
            review, probe = (
                Options().review(game, game.analysis),
                Probe(analyser, game.analysis.scale),
            )
            blunders = [move for move in review.flagged() if move.judgement == Judgement.BLUNDER]
            coaching = explain_flags(review, probe, blunders)
            by_game.append([])
            for ply, reason in coaching.reasons.items():
                found = None
                if reason.kind != Kind.GENERAL:
                    moves = game.moves[ply - 1], coaching.better[ply][0]
                    found = objection(probe, game.board(ply - 1), *moves, reason)
                by_game[-1].append((reason.kind, found))
                if found:
                    print(
                        f"{game.tags['GameId']} {game.label(ply)}: {reason.text} ({found})",
                        flush=True,
                    )
    for title, games in (("All games", by_game), ("After the first 40", by_game[40:])):
        report(title, [result for results in games for result in results])


if __name__ == "__main__":
    main()
