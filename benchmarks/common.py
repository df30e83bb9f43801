"""What the benchmarks share."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

import psutil

from accuracy import AccuracyError, Game, read_games
from accuracy.engine.locate import ensure_engine
from accuracy.progress import Progress

ROOT = Path(__file__).resolve().parent.parent
COMMAND = str(ROOT / "scripts" / "run")
PORT = 8577
URL = f"http://127.0.0.1:{PORT}"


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


@contextmanager
def serving(home: Path, *options: str) -> Iterator[psutil.Popen]:
    env = os.environ | {"ACCURACY_ENGINE": ensure_engine(Progress()), "ACCURACY_HOME": str(home)}
    command = [COMMAND, "--no-browser", "--port", str(PORT), *options]
    server = psutil.Popen(command, env=env, stdout=subprocess.DEVNULL)
    try:
        while not any(c.status == psutil.CONN_LISTEN for c in server.net_connections()):
            time.sleep(0.05)
        yield server
    finally:
        server.terminate()
        server.wait()


@contextmanager
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def paste(page, text: str) -> None:
    box = page.get_by_test_id("stChatInputTextArea")
    box.fill(text, timeout=120_000)
    box.press("Enter")
