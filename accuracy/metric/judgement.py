"""Inaccuracies, mistakes and blunders."""

from enum import IntEnum

import numpy as np

from accuracy.metric.batch import UNPUBLISHED, Batch, Choice, Floats, Ints, is_mate, previous
from accuracy.metric.formula import LICHESS, Formula
from accuracy.metric.winning import logistic, slopes


class Judgement(IntEnum):
    """Arrays hold these values, and 0 for a move that is not flagged."""

    INACCURACY = 1
    MISTAKE = 2
    BLUNDER = 3

    @property
    def label(self) -> str:
        return self.name.lower()

    @property
    def suffix(self) -> str:
        return ("?!", "?", "??")[self - 1]


def scores(batch: Batch, formula: Formula) -> Floats:
    """The batch's scores, with assumed start positions filled in."""
    cp = batch.cp.copy()
    cp[batch.layout.starts[batch.assumed_start]] = formula.start_cp
    return cp


def uncapped_drop(batch: Batch, formula: Formula) -> Floats:
    """The fall in Win% that the thresholds apply to. NaN where a mate is involved."""
    cp, layout = scores(batch, formula), batch.layout
    slope = slopes(batch, formula)
    return layout.drop(logistic(np.where(is_mate(cp), np.nan, cp), slope))


def by_scores(batch: Batch, formula: Formula) -> Ints:
    """What the scores alone say, whatever move was played."""
    drop = uncapped_drop(batch, formula)
    label = np.zeros(len(drop), np.int8)
    label[drop >= formula.inaccuracy] = Judgement.INACCURACY
    label[drop >= formula.mistake] = Judgement.MISTAKE
    label[drop >= formula.blunder] = Judgement.BLUNDER

    cp, sign = scores(batch, formula), batch.layout.sign
    before, after = sign * previous(cp), sign * cp
    mate_before, mate_after = is_mate(before), is_mate(after)
    created = mate_after & (after < 0) & ~mate_before
    lost = mate_before & (before > 0) & ~(mate_after & (after > 0))
    # The more the game was, or stays, decided without the mate, the milder the label.
    margin = np.where(created, -before, after)
    at = np.flatnonzero((created | lost) & ~np.isnan(margin))
    label[at] = Judgement.BLUNDER
    label[at[margin[at] > formula.mate_mistake_cp]] = Judgement.MISTAKE
    label[at[margin[at] > formula.mate_inaccuracy_cp]] = Judgement.INACCURACY
    return label


def choices(batch: Batch, standard: Ints) -> Ints:
    """What is known of each move, given `standard`, the scores' labels by Lichess's formula.

    A source that judged its moves, and spared one whose score fell, saw the best move played.
    """
    choice = np.where((batch.published == 0) & (standard > 0), Choice.BEST, batch.choice)
    return np.where(batch.published > 0, Choice.OTHER, choice)


def judge(batch: Batch, formula: Formula) -> tuple[Ints, Ints]:
    """Each move's label, and its `Choice`.

    The source's own label stands wherever the formula reads the scores as Lichess does.
    """
    standard = by_scores(batch, LICHESS)
    label = standard if formula == LICHESS else by_scores(batch, formula)
    choice = choices(batch, standard)
    stands = (batch.published != UNPUBLISHED) & (label == standard)
    return np.where(stands, batch.published, label * (choice != Choice.BEST)), choice
