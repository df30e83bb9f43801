"""The command line and the Python API, on small and large inputs."""

import os
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path

from common import COMMAND, data, games_in, run, timed

from accuracy import Analyser, Effort, read_games, review_game, review_games
from accuracy.engine.locate import ensure_engine
from accuracy.export.pgn import to_pgn
from accuracy.library.queue import analyse_waiting
from accuracy.library.store import Library
from accuracy.progress import Progress


def median(label, work, times=9):
    seconds = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    print(f"{label:64} {statistics.median(seconds):8.3f} s", flush=True)


def main(folder):
    os.environ |= {"ACCURACY_ENGINE": ensure_engine(Progress()), "ACCURACY_HOME": str(folder)}
    games = list(islice(games_in(data("published.ndjson")), 50, 80))
    evaluated, bare, rapid = folder / "a.ndjson", folder / "b.pgn", data("rapid-2021-22.ndjson.gz")
    evaluated.write_text(data("published.ndjson").read_text().splitlines()[50])
    bare.write_text(to_pgn(games[0]))

    median("scripts/run --version", lambda: run(COMMAND, "--version"))
    median(
        "accuracy --version", lambda: run(Path(sys.executable).with_name("accuracy"), "--version")
    )
    for name, path in (("an evaluated game", evaluated), ("a cached game", bare)):
        review_game(path)
        median(f"Command line: {name}", lambda path=path: run(COMMAND, "review", path))
        median(f"Python: {name}", lambda path=path: review_game(path))
    for suffix in (".pgn", ".csv", ".html"):
        median(
            f"Command line: export to {suffix}",
            lambda s=suffix: run(COMMAND, "review", evaluated, "--export", folder / f"x{s}"),
            3,
        )
    with timed("Command line: review --json, 16,833 games"):
        assert run(COMMAND, "review", rapid, "--json").count("\n") == 16_833
    with timed("Python: review_games, 16,833 games"):
        sum(1 for _ in review_games(read_games(rapid)))

    library = Library()
    library.add([replace(game, analysis=None) for game in games])
    with Analyser(cache=False) as analyser:
        analyser.engine_name()
        began = time.perf_counter()
        analyse_waiting(library, analyser, Effort.FAST, Progress())
        busy = statistics.mean(analyser.pool().busy_seconds) / (time.perf_counter() - began)
    print(f"Engines busy over a queue of {len(games)} games at fast effort: {busy:.1%}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
