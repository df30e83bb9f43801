"""Putting an accuracy in context: "is it good?", "was it inflated?" and "what cost most?"."""

from typing import NamedTuple

import chess
import numpy as np

from accuracy.metric.accuracy import means
from accuracy.metric.figures import score
from accuracy.metric.formula import LICHESS
from accuracy.metric.ratings import band_name, percentile
from accuracy.metric.scale import SCALES, rescale
from accuracy.review import MoveReview, Review

BALANCE = (25, 75)  # Win%


class Standing(NamedTuple):
    percentile: int
    band: str

    def __str__(self) -> str:
        if not 1 < self.percentile < 99:
            return f"In the {'top' if self.percentile > 50 else 'bottom'} 1% at {self.band}"
        return f"Beats {self.percentile}% of games at {self.band}"


def standings(review: Review, rating: int | None = None) -> dict[chess.Color, Standing]:
    """By Lichess's formula, on the table's scale. `rating` stands in for a Lichess one."""
    accuracies = score(rescale(review.batch, SCALES[18], np.array([True])), LICHESS).means.accuracy[
        0
    ]
    return {
        color: Standing(percentile(accuracy, own), band_name(own))
        for color, accuracy in zip(chess.COLORS, accuracies, strict=True)
        if (own := review.game.tags.lichess_rating(color) or rating) and not np.isnan(accuracy)
    }


def balanced_accuracy(review: Review) -> dict[chess.Color, tuple[float, int]]:
    """The accuracy and number of the moves played while the game was in the balance."""
    figures, layout = review.figures, review.batch.layout
    before = np.roll(figures.win, 1)
    weight = np.where((BALANCE[0] <= before) & (before <= BALANCE[1]), figures.weight, np.nan)
    accuracy = means(figures.accuracy, weight, layout, review.formula).accuracy[0]
    moves = layout.total(~np.isnan(weight))[0]
    return {color: (float(accuracy[i]), int(moves[i])) for i, color in enumerate(chess.COLORS)}


def costliest(review: Review, color: chess.Color, most: int = 5) -> list[tuple[MoveReview, float]]:
    """The moves that cost most accuracy, each with the accuracy of the game without it."""
    figures, layout, side = review.figures, review.batch.layout, int(not color)
    own = [m for m in review.moves if m.color == color and not np.isnan(figures.weight[m.ply])]
    results = []
    for move in sorted(own, key=lambda move: move.accuracy or 0)[: 3 * most]:
        weight = figures.weight.copy()
        weight[move.ply] = np.nan
        without = float(means(figures.accuracy, weight, layout, review.formula).accuracy[0, side])
        if without > figures.means.accuracy[0, side]:
            results.append((move, without))
    return sorted(results, key=lambda result: -result[1])[:most]
