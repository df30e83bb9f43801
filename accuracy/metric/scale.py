"""Centipawn scales. A scale is how many centipawns it prints for one of Stockfish 18's."""

from dataclasses import replace
from typing import Literal

import numpy as np

from accuracy.metric.batch import UNPUBLISHED, Batch, Floats, is_mate
from accuracy.metric.formula import LICHESS
from accuracy.metric.judgement import by_scores, choices

ScaleName = Literal[18, 19]
SCALES: dict[int, float] = {18: 1.0, 19: 1.27}
DEFAULT_SCALE: ScaleName = 19

# When Lichess's analyses changed scale, newest first. See docs/engine.md.
_LICHESS_ERAS = (("2026.10", SCALES[19]), ("0", SCALES[18]))


def lichess_scale(date: str) -> float:
    """The scale of Lichess's analysis of a game of this PGN date. Undated games count as new."""
    return next((scale for since, scale in _LICHESS_ERAS if date >= since), SCALES[19])


def rescale(batch: Batch, factor: Floats) -> Batch:
    """Multiplies each game's centipawns. Published labels lapse with the scores behind them."""
    if (factor == 1).all():
        return batch
    factor = factor[batch.layout.game]
    return replace(
        batch,
        cp=np.where(is_mate(batch.cp), batch.cp, np.round(batch.cp * factor)),
        choice=choices(batch, by_scores(batch, LICHESS)),
        published=np.where(factor == 1, batch.published, UNPUBLISHED),
    )
