"""What `reconcile` leaves of Stockfish 15.1's distance from Lichess, as small decision trees.

That version misjudges a lead according to which men are left, in ways that no short sum captures.
`scripts/fit_trees.py` grows the trees, and must be run again after any change to the clues.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from accuracy.engine.reconcile import Evidence, centipawns, following, is_correctable, lead
from accuracy.metric.batch import Bools, Floats, is_mate, previous

ENGINE = "Stockfish 15.1"
TREES = Path(__file__).with_name("stockfish-15.1-trees.npy")
DEPTH = 7
# The file has a row of these for each tree, root first. Both of a leaf's branches lead to itself.
NODE = np.dtype(
    [("clue", "u1"), ("limit", "<f4"), ("below", "u1"), ("above", "u1"), ("change", "<f4")]
)


def leader(cp: Floats) -> Floats:
    """1 where the side to move is ahead or level, and otherwise -1."""
    return np.where(cp < 0, -1.0, 1.0)


def clues(evidence: Evidence, cp: Floats) -> NDArray[np.float32]:
    """A row for each position, as the side that is ahead sees it."""
    own, depths = lead(cp), lead(evidence.cp)
    pawn_lead, _, _, rook_lead, queen_lead, _ = evidence.men_lead.T
    pawns, _, _, rooks, queens, _ = evidence.men.T
    for_the_mover = [
        own,
        np.ones_like(own),  # whose turn it is
        evidence.sign,
        depths[:, 0] - own,
        depths[:, 1] - depths[:, 0],
        depths[:, -1] - depths[:, 0],
        -previous(own) - own,
        following(-own, own[-1]) - own,
        evidence.material_lead,
        evidence.material_lead - centipawns(own) / 100,
        pawn_lead,
        rook_lead,
        queen_lead,
    ]
    for_both = [
        evidence.material,
        pawns,
        rooks,
        queens,
        np.arange(len(own)) + evidence.first_ply,
        evidence.nodes,
        evidence.played_best,
        previous(evidence.played_best),
    ]
    return np.vstack([leader(cp) * np.array(for_the_mover), for_both]).T.astype(np.float32)


def is_refinable(evidence: Evidence, cp: Floats) -> Bools:
    return is_correctable(evidence) & ~is_mate(cp)


def predict(trees: NDArray[np.void], rows: NDArray[np.float32]) -> Floats:
    """Walks every row of clues down every tree at once, and adds up the leaves."""
    nodes, roots = trees.ravel(), np.arange(len(trees)) * trees.shape[1]
    at = np.tile(roots, (len(rows), 1))
    for _ in range(DEPTH):
        is_above = np.take_along_axis(rows, nodes["clue"][at], axis=1) > nodes["limit"][at]
        at = roots + np.where(is_above, nodes["above"][at], nodes["below"][at])
    change: Floats = nodes["change"][at].sum(axis=1, dtype=float)
    return change


def refine(evidence: Evidence, cp: Floats, engine: str) -> Floats:
    """Takes and gives centipawns for the side to move."""
    if engine != ENGINE:
        return cp
    refined = lead(cp) + leader(cp) * predict(_trees(), clues(evidence, cp))
    return np.where(is_refinable(evidence, cp), centipawns(refined), cp)


@cache
def _trees() -> NDArray[np.void]:
    trees: NDArray[np.void] = np.load(TREES)
    return trees
