"""A versioned SQLite file that several threads and processes can share."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from accuracy.errors import LibraryError

_BUSY_SECONDS = 30


@dataclass(frozen=True)
class Database:
    path: Path
    name: str  # as messages call it
    # Element i takes format i to i + 1. Append only: released files depend on each step.
    migrations: tuple[str, ...]

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Reads a file that does not exist as an empty one, without creating it."""
        with self._connected(create=False) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is stored, or none."""
        with self._connected(create=True) as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def damaged(self) -> LibraryError:
        return LibraryError(
            f"The {self.name} is damaged, and has been left as it is. Restore {self.path.name} "
            "from a backup, or move it away to start afresh."
        )

    @contextmanager
    def _connected(self, create: bool) -> Iterator[sqlite3.Connection]:
        try:
            if create:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            location = self.path if create or self.path.exists() else ":memory:"
            connection = sqlite3.connect(location, _BUSY_SECONDS, isolation_level=None)
        except (OSError, sqlite3.Error):
            raise self._unwritable() from None
        with closing(connection):
            try:
                connection.execute("PRAGMA foreign_keys = ON")
                self._migrate(connection)
                yield connection
            except sqlite3.DatabaseError as error:
                raise self._explained(error) from error

    def _migrate(self, connection: sqlite3.Connection) -> None:
        if self._version(connection) == len(self.migrations):
            return
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            version = self._version(connection)  # another process may have been quicker
            if not version and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise self.damaged()
            for statement in ";".join(self.migrations[version:]).split(";"):
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(self.migrations)}")

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(self.migrations):
            raise LibraryError(
                f"The {self.name} was written by a newer release of Accuracy. Upgrade to open it."
            )
        return version

    def _explained(self, error: sqlite3.DatabaseError) -> LibraryError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return LibraryError(f"Another program is holding the {self.name}. Try again.")
        disk = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR)
        return self._unwritable() if code in (*disk, sqlite3.SQLITE_CANTOPEN) else self.damaged()

    def _unwritable(self) -> LibraryError:
        return LibraryError(
            f"The {self.name} cannot be written: the disk is full or read-only. Nothing stored "
            "earlier is lost. Free some space, or set ACCURACY_HOME to another folder."
        )
