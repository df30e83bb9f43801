"""Many games as flat arrays.

Arrays have one element per position, game after game. What describes a move stands at the
position that the move reaches, so it is unused at each game's first position.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]

MATE = 1_000_000  # White's mate in n is MATE - n
UNPUBLISHED = -1


def is_mate(cp: Floats) -> Bools:
    return np.abs(cp) > MATE / 2


def previous(values: NDArray[Any]) -> NDArray[Any]:
    """The value one position earlier. It is meaningless at a game's first position."""
    return np.concatenate((values[:1], values[:-1]))


class Choice(IntEnum):
    """Whether the move played was the engine's first choice (or the only legal move)."""

    UNKNOWN = 0
    BEST = 1
    OTHER = 2


@dataclass(frozen=True, eq=False)
class Layout:
    """Where each game lies in the flat arrays."""

    offsets: Ints  # each game's first position, then the total
    white_first: Bools
    evaluated: Ints  # plies with a stored evaluation; later positions hold NaN

    @classmethod
    def of(cls, lengths: Iterable[int], white_first: Bools, evaluated: Ints) -> "Layout":
        return cls(np.cumsum([0, *lengths]), white_first, evaluated)

    def __len__(self) -> int:
        return len(self.white_first)

    @cached_property
    def starts(self) -> Ints:
        return self.offsets[:-1]

    @cached_property
    def game(self) -> Ints:
        return np.repeat(np.arange(len(self)), self.offsets[1:] - self.starts)

    @cached_property
    def ply(self) -> Ints:
        return np.arange(self.offsets[-1]) - self.starts[self.game]

    @cached_property
    def mover(self) -> Ints:
        """0 where White made the move, 1 where Black did."""
        return (self.ply + self.white_first[self.game]) & 1

    @cached_property
    def sign(self) -> Floats:
        """Turns White's view into the mover's. NaN where there is no move."""
        sign = 1.0 - 2.0 * self.mover
        sign[self.starts] = np.nan
        return sign

    @cached_property
    def side(self) -> Ints:
        """The index of the mover among all games' players."""
        return 2 * self.game + self.mover

    def drop(self, values: Floats) -> Floats:
        """How far a value, given from White's side, fell for the mover."""
        fall: Floats = self.sign * (previous(values) - values)
        return fall

    def total(self, values: Floats | Bools) -> Floats:
        """Sums per game and colour, White first."""
        return np.bincount(self.side, values, 2 * len(self)).astype(float).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Batch:
    """All that the metric needs to know about some games."""

    layout: Layout
    cp: Floats  # from White's side; NaN where missing
    choice: Ints
    published: Ints  # the source's own judgement, or UNPUBLISHED
    assumed_start: Bools  # per game: position 0 takes the formula's value
    checkmate: Bools  # per game
    rating: Floats  # per game; NaN unless it is a Lichess rating
    scale: Floats  # per game, as in `metric.scale`; 1 where unknown
