"""From centipawns to Win%."""

import numpy as np

from accuracy.metric.batch import Floats, is_mate
from accuracy.metric.formula import Formula

PIVOT_RATING = 1500  # where `Formula.slope` applies unchanged
RATING_RANGE = (800, 2600)  # the slope is not extrapolated beyond the games it was fitted to


def slope_at(rating: Floats, formula: Formula) -> Floats:
    """The slope for each game. NaN stands for a game without Lichess ratings."""
    rating = np.where(np.isnan(rating), formula.assumed_rating, rating).clip(*RATING_RANGE)
    return formula.slope * np.exp(formula.rating_effect * (rating - PIVOT_RATING) / 1000)


def capped(cp: Floats, formula: Formula) -> Floats:
    """Centipawns within the ceiling, with mates at their fixed value."""
    within = cp.clip(-formula.ceiling_cp, formula.ceiling_cp)
    return np.where(is_mate(cp), np.copysign(formula.mate_cp, cp), within)


def logistic(cp: Floats, slope: Floats | float) -> Floats:
    """Win% without a ceiling: `tanh` gives Lichess's curve and cannot overflow."""
    return 50 + 50 * np.tanh(slope * cp / 2)


def win_percent(cp: Floats, formula: Formula, rating: float = np.nan) -> Floats:
    """Win% for scores of one game."""
    return logistic(capped(cp, formula), slope_at(np.array(rating), formula))
