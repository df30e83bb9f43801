"""Adding, finding and deleting the library's games."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from accuracy import settings
from accuracy.errors import GameError
from accuracy.games.analysis import Analysis
from accuracy.games.game import Game
from accuracy.games.records import DAMAGE, dump_analysis, dump_game, load_analysis, load_game
from accuracy.library.copies import merged
from accuracy.library.rows import Scored, Summary, game_key, score_row, summarise
from accuracy.library.schema import library_database

T = TypeVar("T")
_SUMMARY, _SCORED = ", ".join(Summary._fields), ", ".join(Scored._fields)
_NEWEST_FIRST = "ORDER BY date DESC, time DESC, id DESC"
_WAITING = "FROM games WHERE id NOT IN (SELECT game FROM analyses)"


class Library:
    """Safe to use from several threads and processes. Failures raise `LibraryError`."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or settings.home() / "library.sqlite"
        self.database = library_database(self.path)

    def add(self, games: Sequence[Game]) -> int:
        """Stores the games in one transaction, and says how many were new.

        A second copy of a game is merged into the first.
        """
        rows = [
            (game_key(g), summarise(g), dump_game(g), _analysis_row(g, g.analysis)) for g in games
        ]
        added = 0
        with self.database.writing() as connection:
            for game, (key, summary, record, analysis) in zip(games, rows, strict=True):
                query = "SELECT id, record, analysis FROM games LEFT JOIN analyses ON game = id"
                if known := connection.execute(f"{query} WHERE key = ?", (key,)).fetchone():
                    game_id, game = known[0], merged(self.load(*known[1:]), game)
                    update = "UPDATE games SET record = ? WHERE id = ?"
                    connection.execute(update, (dump_game(game), game_id))
                    analysis = _analysis_row(game, game.analysis)
                else:
                    insert = f"INSERT INTO games (key, {_SUMMARY}, record) VALUES"
                    game_id = _insert(connection, insert, (key, *summary, record))
                    added += 1
                if analysis:
                    _insert(connection, "REPLACE INTO analyses VALUES", (game_id, *analysis))
            _touch(connection)
        return added

    def save_analysis(self, game: Game, analysis: Analysis) -> None:
        """Gives a waiting game its analysis. Does nothing for any other game."""
        if not self.path.exists():
            return
        row = _analysis_row(game, analysis)
        with self.database.writing() as connection:
            if found := connection.execute(
                f"SELECT id {_WAITING} AND key = ?", (game_key(game),)
            ).fetchone():
                _insert(connection, "INSERT INTO analyses VALUES", (*found, *row))
                _touch(connection)

    def delete(self, ids: Iterable[int]) -> int:
        """Deletes games with their analyses and puzzles, and says how many there were."""
        rows = [(game_id,) for game_id in ids]
        with self.database.writing() as connection:
            puzzles = "DELETE FROM puzzles WHERE key = (SELECT key FROM games WHERE id = ?)"
            connection.executemany(puzzles, rows)
            deleted = connection.executemany("DELETE FROM games WHERE id = ?", rows).rowcount
            # Otherwise importing an account again would skip the deleted games as old.
            connection.execute("DELETE FROM settings WHERE name LIKE 'synced %'")
            _touch(connection)
        return deleted

    def game(self, game_id: int) -> Game:
        """The game, with its stored analysis if it has one."""
        query = "SELECT record, analysis FROM games LEFT JOIN analyses ON game = id WHERE id = ?"
        if not (rows := self._rows(query, game_id)):
            raise GameError(f"The library has no game {game_id}.")
        return self.load(*rows[0])

    def games(self) -> Iterator[Game]:
        """Every game, newest first, read one at a time."""
        for game_id in self.search():
            with suppress(GameError):  # deleted meanwhile
                yield self.game(game_id)

    def load(self, record: bytes, analysis: bytes | None) -> Game:
        try:
            return load_game(record, load_analysis(analysis) if analysis else None)
        except DAMAGE as error:
            raise self.database.damaged() from error

    def search(self, words: str = "") -> dict[int, Summary]:
        """The games, newest first, in whose summary every word occurs."""
        rows = self._rows(f"SELECT id, {_SUMMARY} FROM games {_NEWEST_FIRST}")
        if wanted := words.casefold().split():
            texts = (" ".join(v for v in row if isinstance(v, str)).casefold() for row in rows)
            rows = [
                r for r, text in zip(rows, texts, strict=True) if all(w in text for w in wanted)
            ]
        return {row[0]: Summary._make(row[1:]) for row in rows}

    def scored_rows(self) -> list[tuple[Any, ...]]:
        """Id, `Summary` and `Scored` of each analysed game, newest first."""
        columns = f"id, {_SUMMARY}, {_SCORED}"
        return self._rows(f"SELECT {columns} FROM games JOIN analyses ON game = id {_NEWEST_FIRST}")

    def keys(self) -> frozenset[bytes]:
        return frozenset(key for (key,) in self._rows("SELECT key FROM games"))

    def count(self) -> int:
        count: int = self._rows("SELECT count(*) FROM games")[0][0]
        return count

    def waiting(self) -> dict[int, int]:
        """The queue: the plies of each game that has no analysis yet, newest first."""
        return dict(self._rows(f"SELECT id, plies {_WAITING} {_NEWEST_FIRST}"))

    def setting(self, name: str, default: T) -> T:
        rows = self._rows("SELECT value FROM settings WHERE name = ?", name)
        try:
            return msgspec.json.decode(rows[0][0], type=type(default)) if rows else default
        except DAMAGE as error:
            raise self.database.damaged() from error

    def set(self, name: str, value: object) -> None:
        with self.database.writing() as connection:
            _set(connection, name, value)

    @property
    def revision(self) -> int:
        """Changes whenever games or analyses do."""
        return self.setting("revision", 0)

    @property
    def names(self) -> list[str]:
        """The names that the user plays under."""
        return self.setting("names", list[str]())

    def _rows(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        with self.database.reading() as connection:
            return connection.execute(query, values).fetchall()


def _analysis_row(game: Game, analysis: Analysis | None) -> tuple[object, ...]:
    return (*score_row(game, analysis), dump_analysis(analysis)) if analysis else ()


def _insert(connection: sqlite3.Connection, statement: str, row: tuple[object, ...]) -> int | None:
    return connection.execute(f"{statement} ({', '.join('?' * len(row))})", row).lastrowid


def _set(connection: sqlite3.Connection, name: str, value: object) -> None:
    _insert(connection, "REPLACE INTO settings VALUES", (name, msgspec.json.encode(value)))


def _touch(connection: sqlite3.Connection) -> None:
    _set(connection, "revision", time.time_ns())
