"""Games from files, folders, archives and pasted text, as a stream."""

import gzip
import io
import re
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import cast

from accuracy import limits
from accuracy.errors import InputError
from accuracy.games.decoding import Cursor, text_blocks
from accuracy.games.entry import Entry
from accuracy.games.json_games import JSON_START, json_entries
from accuracy.games.pgn import pgn_entries
from accuracy.text import shorten

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_GAME_SUFFIXES = {".pgn", ".ndjson", ".jsonl", ".gz", ".zst", ".zip"}
# In a folder or an archive, these may just as well hold something else.
_OTHER_SUFFIXES = {".txt", ".json"}
_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, zstd.ZstdError)
_FEN = re.compile(r"\s*(?:[pnbrqkPNBRQK1-8]{1,8}/){7}")


class NoGameError(InputError):
    """The text holds nothing that looks like a game."""


class LimitError(InputError):
    """An upload or a reply is past a limit, and so is refused whole."""


@dataclass
class Allowance:
    """What is left of the limits on input that is held in memory."""

    characters: int = limits.UNPACKED_BYTES
    games: int = limits.UPLOAD_GAMES

    def spend(self, characters: int = 0, games: int = 0) -> None:
        self.characters -= characters
        self.games -= games
        if self.characters < 0 or self.games < 0:
            size, count = limits.UNPACKED_BYTES // limits.MEGABYTE, limits.UPLOAD_GAMES
            raise LimitError(
                f"That is past the limit of {size} MB unpacked or {count:,} games. "
                "Split it, or give it to the command line, which reads files of any size."
            )


def read_text(text: str, allowance: Allowance | None = None) -> Iterator[Entry]:
    blocks = (text[at : at + limits.MEGABYTE] for at in range(0, len(text), limits.MEGABYTE))
    return _reported(_text_entries(blocks, allowance), "")


def read_bytes(data: bytes, allowance: Allowance, name: str = "") -> Iterator[Entry]:
    """Raises `LimitError` once the allowance is spent."""
    return read_stream(io.BufferedReader(io.BytesIO(data), limits.MEGABYTE), allowance, name)


def read_stream(
    stream: io.BufferedReader, allowance: Allowance | None = None, name: str = ""
) -> Iterator[Entry]:
    return _reported(_unpacked_entries(stream, allowance, 0), name)


def read_path(path: Path) -> Iterator[Entry]:
    return _reported(_path_entries(path), "")


def _path_entries(path: Path) -> Iterator[Entry]:
    if path.is_dir():
        names = sorted(file.relative_to(path) for file in path.rglob("*") if file.is_file())
        yield from _members((name, _path_entries(path / name)) for name in names)
    else:
        with path.open("rb", buffering=limits.MEGABYTE) as file:
            yield from _unpacked_entries(cast(io.BufferedReader, file), None, 0)


def _unpacked_entries(
    stream: io.BufferedReader, allowance: Allowance | None, depth: int
) -> Iterator[Entry]:
    """Goes by a file's first bytes, since names are often wrong and standard input has none."""
    magic = stream.peek(4)[:4]
    if magic.startswith(b"\x1f\x8b"):
        unpacked: io.BufferedIOBase = gzip.GzipFile(fileobj=stream, mode="rb")
    elif magic in (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"):
        unpacked = zstd.ZstdFile(stream)
    elif magic not in (b"PK\x03\x04", b"PK\x05\x06"):
        yield from _text_entries(text_blocks(stream), allowance)
        return
    if depth >= limits.ARCHIVE_DEPTH:
        raise InputError(f"Archives nest deeper than the limit of {depth}. Unpack it first.")
    if magic.startswith(b"PK"):
        yield from _zip_entries(stream, allowance, depth + 1)
    else:
        yield from _unpacked_entries(cast(io.BufferedReader, unpacked), allowance, depth + 1)


def _zip_entries(
    stream: io.BufferedReader, allowance: Allowance | None, depth: int
) -> Iterator[Entry]:
    def entries(member: zipfile.ZipInfo) -> Iterator[Entry]:
        if allowance:
            allowance.spend(games=1)
        try:
            file = archive.open(member)
        except RuntimeError:
            raise InputError("It needs a password or another unzip program. Unpack it.") from None
        yield from _unpacked_entries(cast(io.BufferedReader, file), allowance, depth)

    if not stream.seekable():
        raise InputError("A zip archive cannot be read from a pipe. Give its file name.")
    with zipfile.ZipFile(stream) as archive:
        yield from _members((PurePath(m.filename), entries(m)) for m in archive.infolist())


def _members(members: Iterable[tuple[PurePath, Iterator[Entry]]]) -> Iterator[Entry]:
    found = False
    for name, entries in members:
        suffix = name.suffix.lower()
        is_hidden = any(part.startswith(".") for part in name.parts if part != "..")
        if suffix in _GAME_SUFFIXES | _OTHER_SUFFIXES and not is_hidden:
            for entry in _reported(entries, shorten(name.as_posix(), 80)):
                if suffix in _GAME_SUFFIXES or entry.tags or _is_bare_game(entry, suffix):
                    found = True
                    yield entry
    if not found:
        raise NoGameError("It holds no PGN or Lichess JSON files.")


def _is_bare_game(entry: Entry, suffix: str) -> bool:
    return suffix == ".txt" and not isinstance(entry.problem, NoGameError)


def _text_entries(blocks: Iterator[str], allowance: Allowance | None) -> Iterator[Entry]:
    def counted_blocks() -> Iterator[str]:
        for block in blocks:
            if allowance:
                allowance.spend(characters=len(block))
            yield block

    cursor = Cursor(counted_blocks())
    while len(cursor.text.strip()) < 80 and cursor.unread < limits.MEGABYTE and cursor.extend():
        pass
    head = cursor.text[:2000]
    json_start = JSON_START.search(head)
    is_json = json_start is not None and not re.search(r'\[\w+ "|1\.', head[: json_start.start()])
    number = 0
    for number, entry in enumerate((json_entries if is_json else pgn_entries)(cursor), 1):
        if allowance:
            allowance.spend(games=1)
        yield replace(entry, number=number)
    if not number:
        raise NoGameError(_what_it_is(head))


def _what_it_is(text: str) -> str:
    if not text.strip():
        return "It is empty. Give a PGN, or a link to a game."
    if _FEN.match(text):
        return "That is a position (FEN), not a game. Give a PGN with moves."
    if re.match(r"\s*https?://\S+\s*$", text):
        return "That is a link, not a game. Give the link itself, not a file that holds it."
    return "No chess game was found in it. Give a PGN, or a link to a game."


def _reported(entries: Iterator[Entry], name: str) -> Iterator[Entry]:
    """Ends a file that fails with an entry that says why, and keeps the games before it."""
    try:
        for entry in entries:
            yield replace(entry, file=name) if name and not entry.file else entry
        return
    except LimitError:
        raise
    except InputError as error:
        problem = error
    except _DAMAGE:
        problem = InputError("The archive is damaged or cut off. Download it again.")
    except FileNotFoundError:
        problem = InputError("There is no such file or folder.")
    except (OSError, ValueError) as error:
        problem = InputError(f"It cannot be read: {getattr(error, 'strerror', None) or error}.")
    yield Entry(problem=type(problem)(f"{name}: {problem}") if name else problem)
