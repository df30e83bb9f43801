"""Insights' own work at 10,000 and 100,000 games, and how often shuffled data gives a finding."""

import sys
import tempfile
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from common import data, games_in, run, timed

from accuracy import PRESETS
from accuracy.coach.explorer import METRICS, explore
from accuracy.coach.findings import find_weak_spots
from accuracy.coach.moves import DIMENSIONS, Moves
from accuracy.games.tags import Tags
from accuracy.library.gameset import GameSet
from accuracy.library.store import Library
from accuracy.metric.figures import score


def build(path):
    """10,000 real games, renamed so that one player has them all, which is the slowest case."""
    games = islice(games_in(data("rapid-2021-22.ndjson.gz")), 10_000)
    with timed("Reading and storing 10,000 games"):
        renamed = (
            replace(g, tags=Tags(g.tags, **{("White", "Black")[n % 2]: "Me"}))
            for n, g in enumerate(games)
        )
        while batch := list(islice(renamed, 200)):
            Library(path).add(batch)


def multiply(library, times):
    with library.database.writing() as connection:
        for table, key in (("games", "id"), ("analyses", "game")):
            columns = [row[1] for row in connection.execute(f"PRAGMA table_info({table})")]
            for copy in range(1, times):
                changed = {key: f"{key} + {10_000 * copy}", "key": "randomblob(32)"}
                values = ", ".join(changed.get(column, column) for column in columns)
                connection.execute(
                    f"INSERT INTO {table} SELECT {values} FROM {table} WHERE {key} <= 10000"
                )


def measure(path):
    library = Library(Path(path))
    with timed(f"{library.count():,} games: load and score"):
        games = GameSet.of_rows(library.scored_rows())
        figures = games.figures
    with timed("  findings and one chart"):
        moves = Moves.of(games, figures, ["Me"])
        find_weak_spots(moves)
        explore(moves, METRICS["Accuracy"], DIMENSIONS["Phase"](moves))
    with timed("  score again with another formula"):
        score(games.batch, PRESETS["rating"])
    status = Path("/proc/self/status").read_text()
    print(f"  peak memory {int(status.split('VmHWM:')[1].split()[0]) / 1000:.0f} MB")


def false_alarms():
    """Each trial is a random few of one player's games, with the losses shuffled."""
    games = GameSet.of(enumerate(games_in(data("evals.pgn.gz"))))
    everything, rng = Moves.of(games, games.figures, games.players[:1]), np.random.default_rng(1)
    for size in (20, 100, 600):
        alarms = {"all moves": 0, "within each game": 0}
        for _ in range(200):
            moves = everything.only(rng.permutation(len(everything.games)) < size)
            losses = METRICS["Win% lost per move"].values(moves)
            alarms["all moves"] += bool(find_weak_spots(moves, losses=rng.permutation(losses)))
            within = losses[np.lexsort((rng.random(len(losses)), moves.row))]
            tags = moves.games[["side", "opening", "speed"]].sample(frac=1, random_state=rng)
            relabelled = replace(
                moves, games=moves.games.assign(**{c: tags[c].array for c in tags})
            )
            alarms["within each game"] += bool(find_weak_spots(relabelled, losses=within))
        print(
            f"{size} games, players with a finding:",
            {how: f"{n / 200:.1%}" for how, n in alarms.items()},
        )


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(measure(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        build(path := Path(folder, "library.sqlite"))
        print(run(sys.executable, __file__, path), end="")
        multiply(Library(path), 10)
        print(run(sys.executable, __file__, path), end="")
    false_alarms()
