"""Exports by file extension, written whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from accuracy.coach.coaching import Coaching
from accuracy.errors import ExportError
from accuracy.export.csv import BOM, MOVE_COLUMNS, move_rows, to_csv
from accuracy.export.pgn import to_pgn
from accuracy.review import Review

FORMATS = {".pgn": "application/x-chess-pgn", ".html": "text/html", ".csv": "text/csv"}
MOST_GAMES_IN_HTML = 200


def export(reviews: Iterable[tuple[Review, Coaching]], suffix: str) -> Iterator[str]:
    """The text of an export, in pieces."""
    if suffix == ".pgn":
        yield from (to_pgn(review.game, review, coaching) for review, coaching in reviews)
    elif suffix == ".csv":
        yield BOM + to_csv([MOVE_COLUMNS])
        for number, (review, coaching) in enumerate(reviews, 1):
            yield to_csv(move_rows(review, number, coaching))
    else:
        from accuracy.export.html import to_html

        listed = list(islice(reviews, MOST_GAMES_IN_HTML + 1))
        if len(listed) > MOST_GAMES_IN_HTML:
            raise ExportError(
                f"A report holds at most {MOST_GAMES_IN_HTML} games. Use .pgn or .csv."
            )
        yield to_html(listed)


def write_whole(path: Path, pieces: Iterable[str]) -> None:
    """Replaces the file only once all of the text is on disk."""
    draft = path.with_name(f".{path.name[:100]}.{os.getpid()}.part")
    try:
        try:
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ExportError(f"{path.name} could not be written: {error.strerror}.") from None
