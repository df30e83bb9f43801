"""Which puzzles have been tried, and when the missed ones return."""

from datetime import UTC, datetime
from typing import NamedTuple

import fsrs

from accuracy.games.game import Game
from accuracy.games.records import dump_analysis, dump_game
from accuracy.library.rows import game_key
from accuracy.library.store import Library


class Tally(NamedTuple):
    solved: int  # at the first try, so they do not return
    scheduled: int
    due: int


def record_attempt(
    library: Library, game: Game, ply: int, rating: fsrs.Rating, now: datetime | None = None
) -> datetime | None:
    """Stores how a puzzle went, and says when it will return.

    The game is stored with it, since it need not be in the library.
    """
    assert game.analysis
    key = game_key(game)
    with library.database.writing() as connection:
        query = "SELECT card FROM puzzles WHERE key = ? AND ply = ?"
        known = connection.execute(query, (key, ply)).fetchone()
        card = fsrs.Card.from_json(known[0]) if known else fsrs.Card(card_id=ply)
        card, _ = fsrs.Scheduler().review_card(card, rating, now or datetime.now(UTC))
        due = card.due if known or rating < fsrs.Rating.Good else None
        row = due and due.timestamp(), card.to_json(), dump_game(game), dump_analysis(game.analysis)
        connection.execute("REPLACE INTO puzzles VALUES (?, ?, ?, ?, ?, ?)", (key, ply, *row))
    return due


def due_puzzles(
    library: Library, now: datetime | None = None, most: int = 20
) -> list[tuple[Game, int]]:
    """Games and plies, the longest overdue first."""
    query = "SELECT record, analysis, ply FROM puzzles WHERE due <= ? ORDER BY due LIMIT ?"
    with library.database.reading() as connection:
        rows = connection.execute(query, ((now or datetime.now(UTC)).timestamp(), most)).fetchall()
    return [(library.load(record, analysis), ply) for record, analysis, ply in rows]


def tried_plies(library: Library, game: Game) -> set[int]:
    with library.database.reading() as connection:
        rows = connection.execute("SELECT ply FROM puzzles WHERE key = ?", (game_key(game),))
        return {ply for (ply,) in rows}


def tally(library: Library) -> Tally:
    query = "SELECT count(*) - count(due), count(due), count(nullif(due <= ?, 0)) FROM puzzles"
    with library.database.reading() as connection:
        return Tally(*connection.execute(query, (datetime.now(UTC).timestamp(),)).fetchone())
