"""One player's moves across many games, with the dimensions that Insights groups them by."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import chess
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from accuracy.library.gameset import GameSet
from accuracy.metric.batch import Bools, Floats, Ints
from accuracy.metric.figures import Figures
from accuracy.metric.judgement import Judgement
from accuracy.metric.phases import Phase


class Buckets(NamedTuple):
    codes: Ints  # for each move; -1 where the value is unknown
    labels: list[str]


@dataclass(frozen=True, eq=False)
class Moves:
    source: GameSet
    figures: Figures
    # A row for each of the player's games, from their side. The index is the game's in `source`.
    games: pd.DataFrame
    at: Ints  # each move's place in the batch

    @classmethod
    def of(cls, source: GameSet, figures: Figures, names: Collection[str]) -> "Moves":
        table, wanted = source.games, {name.lower() for name in names}
        is_white, is_black = (
            table[c].str.lower().isin(wanted).to_numpy(bool) for c in ("white", "black")
        )
        side = np.where(is_white, 0, 1)
        games = table[["id", "date", "speed", "source"]].assign(
            side=side,
            colour=np.where(is_white, "White", "Black"),
            opponent=table["black"].where(is_white, table["white"]),
            opening=_families(table["opening"]),
            gap=(table["black_rating"] - table["white_rating"]) * (1 - 2 * side),
            points=np.where(is_white, source.points, 1 - source.points),
            accuracy=figures.means.accuracy[np.arange(len(table)), side],
        )
        layout = source.batch.layout
        is_own = (layout.ply > 0) & (layout.mover == side[layout.game])
        return cls(source, figures, games, np.flatnonzero(is_own)).only(is_white | is_black)

    def only(self, games: Bools) -> "Moves":
        """Keeps the games of `self.games` that are true."""
        kept = np.zeros(len(self.source), bool)
        kept[self.games.index[games]] = True
        return replace(self, games=self.games[games], at=self.at[kept[self.game]])

    @cached_property
    def game(self) -> Ints:
        """Each move's game in `source`."""
        return self.source.batch.layout.game[self.at]

    @cached_property
    def row(self) -> Ints:
        """Each move's row in `games`."""
        return np.searchsorted(self.games.index, self.game)

    @cached_property
    def sign(self) -> Floats:
        return self.source.batch.layout.sign[self.at]

    @cached_property
    def win_before(self) -> Floats:
        return 50 + self.sign * (self.figures.win[self.at - 1] - 50)

    def fact(self, name: str) -> NDArray[Any]:
        return self.source.facts[name][self.at]

    def of_game(self, column: str) -> NDArray[Any]:
        return self.games[column].to_numpy()[self.row]

    def is_error(self, plies_later: int = 0) -> Bools:
        """A mistake or a blunder. A game's first position has no label, so none leaks across."""
        return self.figures.judgement.take(self.at + plies_later, mode="wrap") >= Judgement.MISTAKE


def _families(openings: "pd.Series[str]") -> NDArray[Any]:
    codes, names = pd.factorize(openings)
    return np.array([name.partition(":")[0] or "Unknown" for name in names], object)[codes]


def _bands(values: Floats, edges: list[float], labels: list[str], upper: bool = False) -> Buckets:
    """A value on an edge belongs to the band above it, or with `upper` to the one below."""
    return Buckets(np.where(np.isnan(values), -1, np.digitize(values, edges, upper)), labels)


def _tenths(values: Floats) -> Buckets:
    return _bands(values, list(range(10, 100, 10)), [f"{n}–{n + 10}%" for n in range(0, 100, 10)])


def _by_game(moves: Moves, values: "pd.Series[str]", most: int | None = None) -> Buckets:
    """In order, or with `most`, only the commonest values."""
    counts = values[values != ""].value_counts()
    labels = list(counts.index[:most]) if most else sorted(counts.index)
    return Buckets(pd.Index(labels).get_indexer(pd.Index(values))[moves.row], labels)


def _months(moves: Moves) -> Buckets:
    dates = moves.games["date"]
    return _by_game(moves, dates.str[:7].where(dates.str.len() >= 7, ""))


def _evaluation(moves: Moves) -> Buckets:
    edges = [-600, -350, -175, -80, -25, 25, 80, 175, 350, 600]
    inner = [f"{a / 100:+g} to {b / 100:+g}" for a, b in pairwise(edges)]
    cp = moves.sign * moves.figures.cp[moves.at - 1]
    return _bands(cp, [*map(float, edges)], ["Below -6", *inner, "+6 or more"])


def _material(moves: Moves) -> Buckets:
    labels = ["Down 6+", "Down 3–5", "Down 1–2", "Equal", "Up 1–2", "Up 3–5", "Up 6+"]
    return _bands(moves.sign * moves.fact("material"), [-5, -2, 0, 1, 3, 6], labels)


_LOSSES = ["0", "1–10", "11–25", "26–50", "51–100", "101–200", "201–500", "Over 500"]
_CLOCKS = ["Under 3%", "3–10%", "10–25%", "25–50%", "50% or more"]
_TIMES = ["Under 1 s", "1–3 s", "3–5 s", "5–10 s", "10–30 s", "30 s or more"]
_STRENGTHS = ["Much weaker", "Weaker", "Similar", "Stronger", "Much stronger"]

DIMENSIONS: dict[str, Callable[[Moves], Buckets]] = {
    "Phase": lambda m: Buckets(m.fact("phase"), [phase.label.title() for phase in Phase]),
    "Month": _months,
    "Time pressure": lambda m: _bands(m.fact("clock"), [3, 10, 25, 50], _CLOCKS),
    "Move time": lambda m: _bands(m.fact("seconds"), [1, 3, 5, 10, 30], _TIMES),
    "Winning chances": lambda m: _tenths(m.win_before),
    "Evaluation": _evaluation,
    "Accuracy": lambda m: _tenths(m.figures.accuracy[m.at]),
    "Centipawn loss": lambda m: _bands(
        m.figures.cp_loss[m.at], [0, 10, 25, 50, 100, 200, 500], _LOSSES, upper=True
    ),
    "Piece moved": lambda m: Buckets(
        m.fact("piece") - 1, [chess.piece_name(piece).title() for piece in chess.PIECE_TYPES]
    ),
    "Material balance": _material,
    "Colour": lambda m: Buckets(m.of_game("side"), ["White", "Black"]),
    "Result": lambda m: _bands(m.of_game("points"), [0.5, 1], ["Loss", "Draw", "Win"]),
    "Opening": lambda m: _by_game(m, m.games["opening"], most=12),
    "Opponent strength": lambda m: _bands(m.of_game("gap"), [-200, -100, 100, 200], _STRENGTHS),
    "Speed": lambda m: _by_game(m, m.games["speed"], most=12),
}
