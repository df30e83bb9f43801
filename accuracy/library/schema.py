"""The library's file format."""

from pathlib import Path

from accuracy.database import Database

_MIGRATIONS = (
    """
    CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key BLOB NOT NULL UNIQUE,
        white TEXT, black TEXT, white_rating INTEGER, black_rating INTEGER, result TEXT,
        date TEXT, time TEXT, event TEXT, origin TEXT, speed TEXT, source TEXT, opening TEXT,
        rating REAL, plies INTEGER, record BLOB NOT NULL
    );
    CREATE TABLE analyses (
        game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        white_first INTEGER, evaluated INTEGER, assumed_start INTEGER, checkmate INTEGER,
        is_local INTEGER, scale REAL, facts BLOB NOT NULL, analysis BLOB NOT NULL
    );
    CREATE TABLE puzzles (
        key BLOB NOT NULL, ply INTEGER NOT NULL, due REAL, card TEXT NOT NULL,
        record BLOB NOT NULL, analysis BLOB NOT NULL, PRIMARY KEY (key, ply)
    );
    CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL)
    """,
)


def library_database(path: Path) -> Database:
    return Database(path, "library", _MIGRATIONS)
