"""Many analysed games in memory, on one centipawn scale, ready to be scored as a batch."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from accuracy.games.game import Game
from accuracy.games.tags import POINTS
from accuracy.library.rows import FACTS, Scored, Summary, score_row, summarise
from accuracy.metric.batch import Batch, Floats, Layout
from accuracy.metric.figures import Figures, score
from accuracy.metric.formula import LICHESS
from accuracy.metric.scale import DEFAULT_SCALE, SCALES, STOCKFISH_BY_SCALE, rescale


@dataclass(frozen=True, eq=False)
class GameSet:
    games: pd.DataFrame  # an id and a `Summary` for each game of the batch
    facts: NDArray[np.void]
    batch: Batch
    scale: float
    converted: int  # how many games were on another

    def __len__(self) -> int:
        return len(self.games)

    @classmethod
    def of(cls, games: Iterable[tuple[int, Game]], scale: float | None = None) -> "GameSet":
        """From games with their ids. Those without an analysis are left out."""
        return cls.of_rows(
            [(i, *summarise(g), *score_row(g, g.analysis)) for i, g in games if g.analysis], scale
        )

    @classmethod
    def of_rows(cls, rows: list[tuple[Any, ...]], scale: float | None = None) -> "GameSet":
        """Unless given, the scale is the one that most of the games show in their own review."""
        facts = np.frombuffer(b"".join(row[-1] for row in rows), FACTS)
        columns = ["id", *Summary._fields, *Scored._fields[:-1]]
        games = pd.DataFrame([row[:-1] for row in rows], columns=columns)
        numbers = ["white_rating", "black_rating", "rating", "scale"]
        games[numbers] = games[numbers].astype(float)
        own = games["scale"].to_numpy(float)
        shown = np.where(games["is_local"].to_numpy(bool), SCALES[DEFAULT_SCALE], own)
        scale = scale or max(STOCKFISH_BY_SCALE, key=lambda known: np.sum(shown == known))
        batch = Batch(
            layout=Layout.of(
                games["plies"] + 1,
                games["white_first"].to_numpy(bool),
                games["evaluated"].to_numpy(int),
            ),
            cp=facts["cp"].astype(float),
            choice=facts["choice"],
            published=facts["published"],
            assumed_start=games["assumed_start"].to_numpy(bool),
            checkmate=games["checkmate"].to_numpy(bool),
            rating=games["rating"].to_numpy(float),
            scale=np.nan_to_num(own, nan=1),
        )
        converted = int(np.sum(~np.isnan(own) & (shown != scale)))
        return cls(
            games,
            facts,
            rescale(batch, scale, ~np.isnan(own)),
            scale,
            converted,
        )

    @cached_property
    def figures(self) -> Figures:
        """By Lichess's formula."""
        return score(self.batch, LICHESS)

    @cached_property
    def points(self) -> Floats:
        """White's score in each game, or NaN."""
        return np.array(self.games["result"].map(POINTS), float)

    @cached_property
    def players(self) -> list[str]:
        """Everyone, those with most games first."""
        return list(pd.concat([self.games["white"], self.games["black"]]).value_counts().index)

    @property
    def scale_note(self) -> str:
        version = STOCKFISH_BY_SCALE[self.scale]
        note = f"Games are compared on the centipawn scale of Stockfish {version}"
        if self.converted:
            note += f"; {self.converted:,} were converted to it, and differ from their own review"
        if unknown := int(self.games["scale"].isna().sum()):
            note += f"; {unknown:,} have scores of unknown scale, used as they are"
        return note + "."
