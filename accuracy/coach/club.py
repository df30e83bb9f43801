"""Comparing the players of a club, a file or a tournament."""

import numpy as np
import pandas as pd

from accuracy.library.gameset import GameSet
from accuracy.metric.figures import Figures
from accuracy.metric.judgement import Judgement


def club_table(source: GameSet, figures: Figures, within: str | None = None) -> pd.DataFrame:
    """A row for each player, those with most games first. `within` is an origin or an event."""
    layout, games = source.batch.layout, source.games
    sides = pd.DataFrame(
        {
            "Player": games[["white", "black"]].to_numpy().ravel(),
            "rating": games[["white_rating", "black_rating"]].to_numpy().ravel(),
            "points": 100 * np.column_stack([source.points, 1 - source.points]).ravel(),
            "accuracy": figures.means.accuracy.ravel(),
            "acpl": figures.acpl.ravel(),
            "mistakes": layout.total(figures.judgement == Judgement.MISTAKE).ravel(),
            "blunders": layout.total(figures.judgement == Judgement.BLUNDER).ravel(),
        }
    )
    if within is not None:
        sides = sides[np.repeat((games[["origin", "event"]] == within).any(axis=1).to_numpy(), 2)]
    table = sides.groupby("Player").agg(
        **{
            "Games": ("accuracy", "size"),
            "Rating": ("rating", "mean"),
            "Score %": ("points", "mean"),
            "Accuracy": ("accuracy", "mean"),
            "Standard error": ("accuracy", "sem"),
            "Centipawn loss": ("acpl", "mean"),
            "Mistakes a game": ("mistakes", "mean"),
            "Blunders a game": ("blunders", "mean"),
        }
    )
    table = table.round(1).round({"Rating": 0})
    return table.sort_values(["Games", "Accuracy"], ascending=False).reset_index()
