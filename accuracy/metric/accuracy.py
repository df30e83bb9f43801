"""From Win% to the accuracy of moves and games."""

from dataclasses import dataclass

import numpy as np

from accuracy.metric.batch import Floats, Ints, Layout
from accuracy.metric.formula import Formula


@dataclass(frozen=True, eq=False)
class Means:
    """One row per game, White then Black. NaN unless both sides have a counted move."""

    weighted: Floats
    harmonic: Floats
    accuracy: Floats


def move_accuracy(drop: Floats, formula: Formula) -> Floats:
    """The accuracy of moves that lower the mover's Win% by `drop`."""
    curve = formula.curve_height * np.exp(-formula.curve_decay * drop) - formula.curve_offset
    return np.where(drop <= 0, 100.0, (curve + formula.bonus).clip(0, 100))


def windows(layout: Layout, formula: Formula) -> tuple[Ints, Ints]:
    """Each move's window: its size, and the index of its last position."""
    size = np.maximum(layout.evaluated // formula.plies_per_window, formula.window_min)
    size = np.minimum(np.minimum(size, formula.window_max), layout.evaluated + 1)[layout.game]
    return size, np.arange(len(size)) + np.maximum(size - 1 - layout.ply, 0)


def weights(win: Floats, layout: Layout, formula: Formula) -> Floats:
    """The deviation of Win% over each move's window. NaN where the window has a gap."""
    size, last = windows(layout, formula)
    total, squares = np.zeros((2, len(win)))
    # Measured from the window's last value, so that a flat window gives exactly zero.
    for back in range(1, int(size.max(initial=0))):
        gap = np.where(size[back:] > back, win[:-back] - win[back:], 0)
        total[back:] += gap
        squares[back:] += gap * gap
    deviation = np.sqrt(np.maximum(squares / size - (total / size) ** 2, 0))
    weight: Floats = deviation[last].clip(formula.weight_min, formula.weight_max)
    return weight


def means(accuracy: Floats, weight: Floats, layout: Layout, formula: Formula) -> Means:
    """Blends each side's move accuracies. A move counts if it has an accuracy and a weight."""
    counts = ~np.isnan(accuracy + weight)
    accuracy, weight = np.where(counts, accuracy, np.inf), np.where(counts, weight, 0)
    moves = layout.total(counts)
    moves[moves.min(axis=1) == 0] = np.nan
    with np.errstate(divide="ignore", invalid="ignore"):
        harmonic = moves / layout.total(1 / np.maximum(accuracy, formula.harmonic_floor))
        weighted = layout.total(np.minimum(accuracy, 100) * weight) / layout.total(weight)
    weighted[np.isnan(moves)] = np.nan
    weighted, harmonic = np.minimum(weighted, 100), np.minimum(harmonic, 100)  # rounding
    return Means(weighted, harmonic, weighted + formula.harmonic_share * (harmonic - weighted))
