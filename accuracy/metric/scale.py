"""Centipawn scales. A scale is how many centipawns it prints for one of Stockfish 18's."""

from dataclasses import replace
from typing import Literal

import numpy as np

from accuracy.metric.batch import UNPUBLISHED, Batch, Bools, is_mate
from accuracy.metric.formula import LICHESS
from accuracy.metric.judgement import by_scores, choices

ScaleName = Literal[18, 19]
SCALES: dict[int, float] = {18: 1.0, 19: 1.27}
DEFAULT_SCALE: ScaleName = 19

# Lichess's analyses from each date on, newest first: see benchmarks/scales.py.
_LICHESS_ERAS = (("2026.10", 1.27), ("2022.12", 1.0), ("2021.07", 1.41), ("2021", 1.26), ("0", 1.0))
STOCKFISH_BY_SCALE = {1.27: "19", 1.0: "16 to 18", 1.41: "14 and 15", 1.26: "13"}


def lichess_scale(date: str) -> float:
    """The scale of Lichess's analysis of a game of this PGN date. Undated games count as new."""
    return next((scale for since, scale in _LICHESS_ERAS if date >= since), SCALES[19])


def rescale(batch: Batch, scale: float, known: Bools) -> Batch:
    """Converts the games whose scale is known. Published labels lapse with their scores."""
    new = np.where(known, scale, batch.scale)
    if (new == batch.scale).all():
        return batch
    factor = (new / batch.scale)[batch.layout.game]
    return replace(
        batch,
        scale=new,
        cp=np.where(is_mate(batch.cp), batch.cp, np.round(batch.cp * factor)),
        choice=choices(batch, by_scores(batch, LICHESS)),
        published=np.where(factor == 1, batch.published, UNPUBLISHED),
    )
