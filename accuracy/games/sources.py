"""One door for every kind of input."""

import io
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from accuracy.errors import AccuracyError, CancelledError, InputError
from accuracy.games.entry import Entry
from accuracy.games.files import read_path, read_stream, read_text
from accuracy.games.links import NAME, Link, parse_link
from accuracy.games.query import Query
from accuracy.progress import Progress


def read_link(link: Link, query: Query, progress: Progress) -> Iterator[Entry]:
    """The games behind a link. A failure ends them with an entry that says why."""
    if link.kind == "moves":
        yield from read_text(link.id)
        return
    from accuracy.games import chesscom, lichess  # requests is slow to import

    try:
        yield from (lichess if link.site == "lichess" else chesscom).fetch(link, query, progress)
    except CancelledError:
        raise
    except AccuracyError as error:
        yield Entry(problem=error)


def read_games(
    source: str | Path, query: Query | None = None, progress: Progress | None = None
) -> Iterator[Entry]:
    """The games in a file or folder (a `Path`), or in a `str`: PGN, JSON, or a link.

    A `str` is never taken for a file name, so it is safe to pass on what a stranger typed.
    There is always at least one entry. Failures are raised by `Entry.game`, not here.
    """
    if isinstance(source, Path):
        return read_path(source)
    try:
        link = parse_link(source)
    except InputError as error:
        return iter([Entry(problem=error)])
    return read_link(link, query or Query(), progress or Progress()) if link else read_text(source)


def read_argument(argument: str, query: Query, progress: Progress) -> Iterator[Entry]:
    """The games that a command-line argument names."""
    if argument == "-":
        return read_stream(cast(io.BufferedReader, sys.stdin.buffer))
    if os.path.lexists(argument):
        return read_path(Path(argument))
    try:
        if link := parse_link(argument):
            return read_link(link, query, progress)
        hint = f" For a player, write lichess:{argument} or chesscom:{argument}."
        raise InputError("There is no such file or folder." + hint * bool(NAME.fullmatch(argument)))
    except InputError as error:
        return iter([Entry(problem=error)])
