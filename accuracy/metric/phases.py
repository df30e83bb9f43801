"""Opening, middlegame and endgame, divided as Lichess divides them."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from accuracy.metric.accuracy import means, weights
from accuracy.metric.batch import Bools, Floats, Ints, Layout
from accuracy.metric.formula import Formula

Bitboards = NDArray[np.uint64]


class Phase(IntEnum):
    OPENING = 0
    MIDDLEGAME = 1
    ENDGAME = 2

    @property
    def label(self) -> str:
        return self.name.lower()


class Division(NamedTuple):
    """The plies that reach the middlegame and the endgame."""

    middle: int | None = None
    end: int | None = None

    def phases(self, plies: int) -> Ints:
        """The phase of each position. Without a middlegame, all is opening."""
        phase = np.zeros(plies + 1, np.int8)
        if self.middle is not None:
            phase[self.middle :] = Phase.MIDDLEGAME
            phase[plies + 1 if self.end is None else self.end :] = Phase.ENDGAME
        return phase


def _block_scores(y: int) -> list[list[int]]:
    """How mixed a 2×2 block on ranks y and y + 1 is, by its White (row) and Black men."""
    crowd_of_black, crowd_of_white = (10 - y) * (y <= 6), (2 + y) * (y >= 2)
    return [
        [0, 1 + y, (8 - y) * (y <= 5), crowd_of_black, crowd_of_black],
        [9 - y, 5 + abs(4 - y), 11 - y, 12 - y, 0],
        [y * (y >= 3), 3 + y, 7, 0, 0],
        [crowd_of_white, 4 + y, 0, 0, 0],
        [crowd_of_white, 0, 0, 0, 0],
    ]


_BLOCKS = np.array([0x303 << (8 * y + x) for y in range(7) for x in range(7)], np.uint64)
_SCORES = np.array([_block_scores(y) for y in range(1, 8) for _ in range(7)])
_MIDDLEGAME_PIECES, _ENDGAME_PIECES, _BACK_RANK_MEN, _MIXED = 10, 6, 4, 150


def divide(white: Bitboards, black: Bitboards, pieces: Bitboards) -> Division:
    """Divides one game. `pieces` are the queens, rooks, bishops and knights of both sides."""
    count = np.bitwise_count(pieces)
    home = np.minimum(np.bitwise_count(white & 0xFF), np.bitwise_count(black >> 56))
    middle = _first((count <= _MIDDLEGAME_PIECES) | (home < _BACK_RANK_MEN))
    men = [np.bitwise_count(side[:middle, None] & _BLOCKS) for side in (white, black)]
    mixed = _first(_SCORES[np.arange(len(_BLOCKS)), men[0], men[1]].sum(axis=1) > _MIXED)
    middle = middle if mixed is None else mixed
    end = _first(count <= _ENDGAME_PIECES)
    return Division(None if middle == end else middle, end)


def _first(condition: Bools) -> int | None:
    return int(condition.argmax()) if condition.any() else None


def phase_accuracy(
    win: Floats, accuracy: Floats, layout: Layout, divisions: list[Division], formula: Formula
) -> Floats:
    """Accuracy by game, phase and colour. Each phase is scored as a game of its own."""
    edges = np.zeros((len(layout), len(Phase) + 1), int)
    for game, (middle, end) in enumerate(divisions):
        if middle is not None:
            last = layout.evaluated[game]
            edges[game, 1:] = middle - 1, last if end is None else max(end, middle) - 1, last
    edges = edges.clip(0, layout.evaluated[:, None])
    first, plies = edges[:, :-1].ravel(), np.diff(edges).ravel()
    white_first = np.repeat(layout.white_first, len(Phase)) ^ (first % 2 == 1)
    parts = Layout.of(plies + 1, white_first, plies)
    source = (np.repeat(layout.starts, len(Phase)) + first)[parts.game] + parts.ply
    accuracy = np.where(parts.ply > 0, accuracy[source], np.nan)
    result = means(accuracy, weights(win[source], parts, formula), parts, formula)
    return result.accuracy.reshape(-1, len(Phase), 2)
