"""The whole metric: a batch and a formula in, every figure out."""

from dataclasses import dataclass

import numpy as np

from accuracy.metric.accuracy import Means, means, move_accuracy, weights
from accuracy.metric.batch import Batch, Bools, Choice, Floats, Ints
from accuracy.metric.formula import Formula
from accuracy.metric.judgement import judge, scores
from accuracy.metric.winning import capped, logistic, slopes


@dataclass(frozen=True, eq=False)
class Figures:
    """Arrays laid out as the batch's. NaN stands for a figure that is undefined."""

    cp: Floats  # capped, from White's side
    win: Floats  # from White's side
    drop: Floats  # in the mover's Win%; negative where it rose
    accuracy: Floats
    weight: Floats  # NaN where the move stays out of the means
    cp_loss: Floats
    judgement: Ints
    unconfirmed: Bools  # flagged, though it may have been the engine's own choice
    means: Means
    acpl: Floats  # per game and colour


def score(batch: Batch, formula: Formula) -> Figures:
    layout = batch.layout
    cp = capped(scores(batch, formula), formula)
    slope = slopes(batch, formula)
    win = logistic(cp, slope)
    drop = layout.drop(win)
    accuracy = move_accuracy(drop, formula)
    weight = np.where(np.isnan(drop), np.nan, weights(win, layout, formula))

    cp_loss = np.maximum(layout.drop(cp), 0)
    has_loss = ~np.isnan(cp_loss)
    with np.errstate(invalid="ignore"):
        acpl = layout.total(np.where(has_loss, cp_loss, 0)) / layout.total(has_loss)

    # A mating move without an evaluation scores 100. It has no weight, so it counts in no mean.
    mates = layout.offsets[1:][batch.checkmate] - 1
    mates = mates[np.isnan(cp[mates])]
    cp[mates] = layout.sign[mates] * formula.mate_cp
    win[mates], drop[mates], accuracy[mates] = logistic(cp[mates], slope[mates]), 0, 100

    judgement, choice = judge(batch, formula)
    unconfirmed = (judgement > 0) & (choice == Choice.UNKNOWN)
    blend = means(accuracy, weight, layout, formula)
    return Figures(cp, win, drop, accuracy, weight, cp_loss, judgement, unconfirmed, blend, acpl)
