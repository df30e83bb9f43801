"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from accuracy import AccuracyError, Game, read_games

ROOT = Path(__file__).resolve().parent.parent
COMMAND = str(ROOT / "scripts" / "run")


def data(name: str) -> Path:
    if not (folder := os.environ.get("ACCURACY_TEST_DATA")):
        sys.exit("Set ACCURACY_TEST_DATA to the folder of real games (see CONTRIBUTING.md).")
    return Path(folder, "lichess", name)


def games_in(path: Path, step: int = 1) -> Iterator[Game]:
    for entry in islice(read_games(path), 0, None, step):
        with suppress(AccuracyError):
            yield entry.game()


@contextmanager
def timed(label: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    print(f"{label:64} {time.perf_counter() - began:8.3f} s", flush=True)


def run(*command: object, **options) -> str:
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr[-2000:])
    return done.stdout
