"""From centipawns to Win%."""

import numpy as np

from accuracy.metric.batch import Batch, Floats, is_mate
from accuracy.metric.formula import Formula

PIVOT_RATING = 1500  # where `Formula.slope` applies unchanged
RATING_RANGE = (800, 2600)  # the slope is not extrapolated beyond the games it was fitted to


def slope_at(formula: Formula, rating: Floats | float, scale: Floats | float = 1.0) -> Floats:
    """The slope for games of these ratings and centipawn scales. NaN is no Lichess rating."""
    known = np.where(np.isnan(rating), formula.assumed_rating, rating).clip(*RATING_RANGE)
    growth = np.exp(formula.rating_effect * (known - PIVOT_RATING) / 1000)
    slope: Floats = formula.slope * growth / np.power(scale, formula.scale_correction)
    return slope


def slopes(batch: Batch, formula: Formula) -> Floats:
    """The slope at each position."""
    return slope_at(formula, batch.rating, batch.scale)[batch.layout.game]


def capped(cp: Floats, formula: Formula) -> Floats:
    """Centipawns within the ceiling, with mates at their fixed value."""
    within = cp.clip(-formula.ceiling_cp, formula.ceiling_cp)
    return np.where(is_mate(cp), np.copysign(formula.mate_cp, cp), within)


def logistic(cp: Floats, slope: Floats | float) -> Floats:
    """Win% without a ceiling: `tanh` gives Lichess's curve and cannot overflow."""
    win: Floats = 50 + 50 * np.tanh(slope * cp / 2)
    return win


def win_percent(cp: Floats, formula: Formula, slope: Floats | float | None = None) -> Floats:
    return logistic(capped(cp, formula), slope_at(formula, np.nan) if slope is None else slope)
