"""The reader beside a plain python-chess loop, and the command line's memory on a large file."""

import gzip
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import chess.pgn
from common import COMMAND, data, games_in, timed

from accuracy import read_games
from accuracy.export.pgn import to_pgn


def compare(name, path):
    for function in (chess.pgn.read_game, chess.pgn.read_headers):
        with timed(f"{name}: {function.__name__} loop"), path.open(encoding="utf-8") as file:
            while function(file) is not None:
                pass
    with timed(f"{name}: ours, with moves, clocks and evaluations"):
        sum(1 for _ in games_in(path))
    with timed(f"{name}: ours, tags only"):
        sum(1 for _ in read_games(path))


def main():
    with tempfile.TemporaryDirectory() as folder:
        annotated, bare, large = (Path(folder, name) for name in ("a.pgn", "b.pgn", "c.pgn"))
        annotated.write_bytes(gzip.decompress(data("evals.pgn.gz").read_bytes()))
        with large.open("wb") as file:
            for _ in range(8):
                file.write(annotated.read_bytes())
        began = time.perf_counter()
        with subprocess.Popen(
            [COMMAND, "list", large, "--json"], stdout=subprocess.PIPE
        ) as process:
            process.stdout.readline()
            first = time.perf_counter() - began
            count = 1 + sum(1 for _ in process.stdout)
        megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
        print(
            f"list, {large.stat().st_size / 1e6:.0f} MB, {count} games: "
            f"first in {first:.2f} s, {megabytes:.0f} MB of memory"
        )

        compare("2,329 annotated games", annotated)
        bare.write_text("".join(map(to_pgn, games_in(data("rapid-2021-22.ndjson.gz"), 8))))
        compare("2,105 bare games", bare)


if __name__ == "__main__":
    main()
