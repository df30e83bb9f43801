"""How soon input past a limit is refused, in a process that may take 2 GB of memory."""

import gzip
import io
import resource
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from common import run

from accuracy import AccuracyError, limits, read_games
from accuracy.games.files import Allowance, read_bytes, zstd

GAME = '[White "Ann"]\n[Black "Bob"]\n\n1. e4 e5 2. Nf3 Nc6 1-0\n\n'
# How each text begins, and what it then repeats for 400 MB.
ENDLESS_GAMES = {
    "moves": ("", b"1. Nf3 Nf6 2. Ng1 Ng8 "),
    "one comment": ("1. e4 {", b"words "),
    "one comment in Windows-1251": ("1. e4 {", "Сильный ход. ".encode("cp1251")),
    "variations": ("1. e4 ", b"(1. d4 "),
    "tags": ("", b'[Note "x"]\n'),
    "one word": ("", b"x"),
    "zero bytes": ("1. e4 ", b"\0"),
    "blank lines": ("1. e4 ", b"\n"),
    "nested JSON": ('{"id":', b"["),
    "one JSON string": ('{"id":"', b"x"),
}
ENDLESS_UPLOADS = {
    "games": ("", GAME.encode()),
    "long games in Windows-1251": (
        "",
        GAME.replace("e5", "e5 {" + "ход " * 9999 + "}").encode("cp1251"),
    ),
}


def zipped(members):
    with zipfile.ZipFile(
        buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as file:
        for name, content in members:
            file.writestr(name, content)
    return buffer.getvalue()


PACKERS = {
    "gz": lambda content: gzip.compress(content, 1),
    "zst": zstd.compress,
    "zip": lambda content: zipped([("games.pgn", content)]),
}


def read(way, path):
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    began, path = time.perf_counter(), Path(path)
    try:
        entries = read_games(path) if way == "file" else read_bytes(path.read_bytes(), Allowance())
        for entry in list(entries):
            entry.game()
        outcome = "NOT REFUSED"
    except AccuracyError as error:
        outcome = str(error)
    print(f"{time.perf_counter() - began:5.1f} s  {outcome[:90]}")


def measure(name, content, ways):
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(content)
        for way in ways:
            outcome = run(sys.executable, __file__, way, file.name).rstrip() or "CRASHED"
            print(f"{name:34} {way:7}{outcome}", flush=True)


def main():
    for name, (start, repeated) in (ENDLESS_GAMES | ENDLESS_UPLOADS).items():
        content = start.encode() + repeated * (2 * limits.UNPACKED_BYTES // len(repeated))
        ways = ["upload", "file"] if name in ENDLESS_GAMES else ["upload"]
        for suffix, pack in PACKERS.items():
            measure(f"{name}, .{suffix}", pack(content), ways)
    measure("a million files, .zip", zipped((f"{n}.pgn", "") for n in range(10**6)), ["upload"])


if __name__ == "__main__":
    read(*sys.argv[1:]) if sys.argv[1:] else main()
