"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

import chess

from accuracy.coach.coaching import Coaching
from accuracy.metric.phases import Phase
from accuracy.review import Review

BOM = "\ufeff"  # without it, Excel misreads accented names
MOVE_COLUMNS = ["game", "white", "black", "date", "ply", "move", "color", "san", "cp", "mate"]
MOVE_COLUMNS += ["win", "win_lost", "accuracy", "judgement", "best", "phase", "seconds", "reason"]


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def move_rows(review: Review, number: int, coaching: Coaching) -> Iterable[tuple[object, ...]]:
    game = review.game
    phases, seconds = game.division.phases(game.plies), dict(enumerate(game.seconds_spent, 1))
    for move in review.moves:
        reason = coaching.reasons.get(move.ply)
        yield (
            *(number, review.white.name, review.black.name, game.tags.date),
            *(move.ply, (game.start.ply() + move.ply + 1) // 2, chess.COLOR_NAMES[move.color]),
            *(move.san, move.score and move.score.score(), move.score and move.score.mate()),
            *(move.win, move.drop and max(move.drop, 0.0), move.accuracy),
            move.judgement and move.judgement.label,
            coaching.best_move(review, move),
            *(Phase(phases[move.ply]).label, seconds.get(move.ply), reason and reason.text),
        )


def _cell(value: object) -> object:
    if isinstance(value, float):
        return None if value != value else round(value, 2)
    # A leading apostrophe keeps a spreadsheet from running the text as a formula.
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value
    return value
