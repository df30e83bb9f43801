import json
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from accuracy import AccuracyError, read_games

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "accuracy"]

OPERA = (
    "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 "
    "9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 "
    "15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0"
)
SCHOLAR = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0"
EVALUATED = (
    "1. e4 {[%eval 0.2]} e5 {[%eval 0.25]} 2. Qh5 {[%eval -0.3]} Nc6 {[%eval -0.25]} "
    "3. Bc4 {[%eval -0.3]} Nf6 {[%eval #1]} 4. Qxf7# 1-0"
)
HOSTILE = "<img src=x onerror=window.hacked=1> **b** [l](http://x.invalid) :smile: $1$ </script>'"


def pgn(moves=SCHOLAR, **tags):
    tags = {"White": "Ann", "Black": "Bob"} | tags
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves}\n\n"


def game_of(source):
    [entry] = read_games(source)
    return entry.game()


def outcomes(entries):
    """Each game's plies, or its refusal."""
    found = []
    for entry in entries:
        try:
            found.append(entry.game().plies)
        except AccuracyError as error:
            found.append(str(error))
    return found


def exports():
    """The bundled sample, as Lichess's API would give it."""
    lines = (ROOT / "accuracy/samples/player.ndjson").read_text().splitlines()
    return [json.loads(line) for line in lines]


def ndjson(games):
    return "".join(json.dumps(game) + "\n" for game in games)


def run(*arguments, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def records(*arguments, **options):
    return [json.loads(line) for line in run(*arguments, "--json", **options).stdout.splitlines()]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)
