"""A review for reading in a terminal. It is built of `Text`, so names are never markup."""

import chess
from rich.console import Console
from rich.table import Table
from rich.text import Text

from accuracy.charts.style import COLORS
from accuracy.coach.coaching import Coaching
from accuracy.coach.story import tell
from accuracy.metric.judgement import Judgement
from accuracy.metric.phases import Phase
from accuracy.review import CHESSCOM_NOTE, Review
from accuracy.text import shorten, whole


def print_review(review: Review, coaching: Coaching) -> None:
    game, console = review.game, Console(highlight=False)
    console.print(Text(f"{game.tags.title}  {game.tags.result}", "bold"))
    if details := [
        part for part in (game.tags.known("Event"), game.tags.date, game.opening) if part
    ]:
        console.print(Text(" · ".join(shorten(part, 80) for part in details)))
    console.print(_figures(review), "")
    if review.flagged():
        console.print(_flagged(review, coaching), "")
    for remark in tell(review):
        console.print(Text(remark.text))
    has_theirs = any(map(game.tags.chesscom_accuracy, chess.COLORS))
    console.print(Text(review.provenance + f" {CHESSCOM_NOTE}" * has_theirs + "\n", "dim"))


def _figures(review: Review) -> Table:
    table = Table("", box=None)
    players = [review.player(color) for color in chess.COLORS]
    for player in players:
        table.add_column(Text(shorten(player.name, 28)), justify="right")
    table.add_row("Accuracy", *(whole(player.accuracy, "%") for player in players), style="bold")
    if any(theirs := [review.game.tags.chesscom_accuracy(color) for color in chess.COLORS]):
        table.add_row("Chess.com's accuracy", *map(str, theirs))
    for phase in Phase:
        if phase in review.white.phases:
            table.add_row(f"  {phase.label}", *(whole(p.phases[phase], "%") for p in players))
    table.add_row("Average centipawn loss", *(whole(player.acpl) for player in players))
    for judgement in Judgement:
        counts = (sum(m.judgement == judgement for m in review.flagged(c)) for c in chess.COLORS)
        table.add_row(
            Text(f"{judgement.label.title()} {judgement.suffix}", COLORS[judgement]),
            *map(str, counts),
        )
    return table


def _flagged(review: Review, coaching: Coaching) -> Table:
    table = Table("Move", "Better", "Win% lost", *["Why"] * bool(coaching.reasons), box=None)
    for move in review.flagged():
        assert move.judgement
        label = Text(review.label(move), COLORS[move.judgement])
        why = [Text(coaching.reasons[move.ply].text)] if coaching.reasons else []
        table.add_row(label, coaching.best_move(review, move), whole(max(move.drop or 0, 0)), *why)
    return table
