"""The centipawn scale of Lichess's analyses by half-year, against the local engine's raw scores."""

import random
from collections import defaultdict
from statistics import median

from common import data, games_in

from accuracy import Analyser
from accuracy.engine.pool import Priority
from accuracy.engine.uci import Search, Task
from accuracy.progress import Progress

POSITIONS, NODES = 250, 50_000


def main() -> None:
    random.seed(1)
    samples = defaultdict(list)
    for name, step in (("rapid-2021-22.ndjson.gz", 5), ("evals.pgn.gz", 1)):
        for game in games_in(data(name), step):
            if not game.analysis:
                continue
            half = game.tags.date[:4] + (" H1" if game.tags.date[5:7] < "07" else " H2")
            for position, score in enumerate(game.analysis.scores[: game.plies]):
                if score and 120 <= abs(score.score() or 0) <= 600:
                    samples[name, half].append((game, position, score.score()))
    with Analyser(cache=False) as analyser:
        print(f"Median of {analyser.engine_name()}'s score ÷ Lichess's")
        for (name, half), found in sorted(samples.items()):
            if len(found) < 3 * POSITIONS:
                continue
            chosen = random.sample(found, POSITIONS)
            tasks = [
                Task(
                    game.start.fen(),
                    game.start.chess960,
                    (Search(" ".join(move.uci() for move in game.moves[:position]), NODES),),
                )
                for game, position, _ in chosen
            ]
            results = analyser.search(tasks, Progress(), Priority.BULK)
            ratios = [
                result[0][0].score * (1 if game.mover(position + 1) else -1) / cp
                for (game, position, cp), result in zip(chosen, results, strict=True)
            ]
            print(f"{name:24} {half}  {median(ratios):.2f}", flush=True)


if __name__ == "__main__":
    main()
