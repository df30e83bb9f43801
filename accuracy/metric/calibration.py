"""Fitting the Win% slope to how games really ended."""

from typing import NamedTuple

import numpy as np

from accuracy.metric.batch import Batch, Floats, Ints
from accuracy.metric.formula import PARAMETERS, Formula
from accuracy.metric.winning import capped, logistic

FEWEST_GAMES = 30


class Outcomes(NamedTuple):
    """Evaluated positions, each with the points that White went on to score."""

    cp: Floats
    points: Floats
    game: Ints

    @classmethod
    def of(cls, batch: Batch, points: Floats, formula: Formula) -> "Outcomes":
        """`points` is per game. NaN leaves a game out."""
        game = batch.layout.game
        known = ~np.isnan(batch.cp + points[game]) & (batch.layout.ply > 0)
        return cls(capped(batch.cp[known], formula), points[game[known]], game[known])

    @property
    def games(self) -> int:
        return int(np.count_nonzero(np.bincount(self.game)))


class Fit(NamedTuple):
    slope: float
    low: float  # a 95% interval
    high: float


def log_loss(outcomes: Outcomes, slope: Floats | float) -> float:
    odds = slope * outcomes.cp
    return float(np.mean(np.logaddexp(0, odds) - outcomes.points * odds))


def fit_slope(outcomes: Outcomes) -> Fit | None:
    """By maximum likelihood. None if the games are too few, or no usable slope fits them.

    A game's positions share one result, so the interval is a sandwich estimate over games.
    """
    from scipy import optimize, stats

    def residuals(slope: float) -> Floats:
        return (outcomes.points - logistic(outcomes.cp, slope) / 100) * outcomes.cp

    games, limits = outcomes.games, PARAMETERS["slope"]
    if games < FEWEST_GAMES or not residuals(limits.low).sum() > 0 > residuals(limits.high).sum():
        return None
    slope = optimize.brentq(lambda s: residuals(s).sum(), limits.low, limits.high, xtol=1e-8)
    chance = logistic(outcomes.cp, slope) / 100
    information = np.sum(chance * (1 - chance) * outcomes.cp**2)
    spread = np.sum(np.bincount(outcomes.game, residuals(slope)) ** 2) * games / (games - 1)
    margin = float(stats.t.ppf(0.975, games - 1) * np.sqrt(spread) / information)
    return Fit(slope, slope - margin, slope + margin)


def actual_scores(outcomes: Outcomes, bins: int = 10) -> tuple[Floats, Floats]:
    """The mean advantage in each band of centipawns, and the percentage it really scored."""
    lead = np.abs(outcomes.cp)
    points = np.where(outcomes.cp > 0, outcomes.points, 1 - outcomes.points)[lead > 0]
    lead = lead[lead > 0]
    band = (lead * bins / lead.max(initial=1)).astype(int)
    count = np.bincount(band)
    used = count > 0
    return np.bincount(band, lead)[used] / count[used], 100 * np.bincount(band, points)[
        used
    ] / count[used]
