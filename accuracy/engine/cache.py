"""Results of the engine's work, keyed by all that determines them."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from accuracy.database import Database
from accuracy.errors import LibraryError
from accuracy.games.records import DAMAGE

T = TypeVar("T")
_MIGRATIONS = ("CREATE TABLE results (key BLOB PRIMARY KEY, value BLOB NOT NULL)",)


class Cache:
    """A cache that cannot be used costs time, not the review: it says so once and steps aside."""

    def __init__(self, path: Path | None, on_notice: Callable[[str], None] | None = None) -> None:
        self._database = Database(path, "analysis cache", _MIGRATIONS) if path else None
        self._on_notice = on_notice

    def get(self, key: tuple[object, ...], load: Callable[[bytes], T]) -> T | None:
        if self._database is None:
            return None
        try:
            with self._database.reading() as connection:
                query = "SELECT value FROM results WHERE key = ?"
                row = connection.execute(query, (_digest(key),)).fetchone()
            return load(row[0]) if row else None
        except LibraryError as error:
            self._warn(error)
        except DAMAGE:
            pass
        return None

    def put(self, *entries: tuple[tuple[object, ...], bytes]) -> None:
        if self._database is None:
            return
        try:
            with self._database.writing() as connection:
                rows = [(_digest(key), value) for key, value in entries]
                connection.executemany("REPLACE INTO results VALUES (?, ?)", rows)
        except LibraryError as error:
            self._warn(error)

    def _warn(self, error: LibraryError) -> None:
        on_notice, self._on_notice = self._on_notice, None
        if on_notice:
            on_notice(f"{error} Going on without it.")


def _digest(key: tuple[object, ...]) -> bytes:
    return hashlib.sha256(msgspec.json.encode(key)).digest()
