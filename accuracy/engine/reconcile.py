"""From shallow searches to the scores that a deep one would probably give.

Neighbouring positions check one another. If the engine's move was played, the next position's
score is a second opinion on this one. If a move seems to gain, one of the two scores is wrong,
since no move improves on the best. The weights are a robust fit to Lichess's scores, by
`scripts/fit_search.py`.
"""

from typing import NamedTuple

import numpy as np

from accuracy.metric.batch import Bools, Floats, Ints, previous
from accuracy.metric.formula import LICHESS
from accuracy.metric.winning import win_percent

DECIDED_CP = 900  # beyond it, Win% is too flat to correct a score by
# Lichess's scores are noisier than an estimate of them, and noise costs both players accuracy. This
# many points of Win% for the side to move remove the bias in accuracy on the tuning games.
FOR_THE_MOVER = 0.11

WEIGHTS = {
    "earlier depths": 0.28,
    "next, after the best move": 0.28,
    "next, after a gain": 0.34,
    "second next, after two best moves": 0.12,
    "previous, before the best move": 0.35,
    "previous, before a gain": 0.36,
}
# Debian's Stockfish judges advantages differently from the versions that Lichess has run. The
# difference is a curve through these leads, and it changes as the pieces come off.
_KNOTS = (5, 12, 20, 30, 38, 46)
_FULL_SET = 78  # set-up positions may hold more material than any that was fitted
WEIGHTS_BY_ENGINE = {
    "Stockfish 15.1": {
        "lead of 5": -1.00,
        "lead of 5, with many pieces": 0.71,
        "lead of 12": 0.18,
        "lead of 12, with many pieces": -0.02,
        "lead of 20": 0.89,
        "lead of 20, with many pieces": -0.56,
        "lead of 30": -0.24,
        "lead of 30, with many pieces": -1.40,
        "lead of 38": -1.16,
        "lead of 38, with many pieces": -1.45,
        "lead of 46": -1.00,
        "lead of 46, with many pieces": -0.98,
        "more than a rook up": 1.68,
        "small lead in the opening": -0.65,
        "being White": -0.06,
        "being White in the first moves": 0.63,
    }
}


class Evidence(NamedTuple):
    """One element per position."""

    cp: Floats  # for the side to move, on Stockfish 18's scale; a column per depth, deepest first
    sign: Ints  # 1 where White is to move
    played_best: Bools  # the game went on with the engine's move
    settled: Bools  # the score needs no search
    material: Ints  # of both sides, in pawns
    material_lead: Ints  # of the side to move
    men: Ints  # of both sides; a column for each kind, from pawns to kings
    men_lead: Ints  # of the side to move, likewise
    nodes: Ints
    first_ply: int  # how far into a game the first position is


def lead(cp: Floats) -> Floats:
    """Win% above 50."""
    return win_percent(cp, LICHESS) - 50


def centipawns(leads: Floats) -> Floats:
    most = lead(np.array(LICHESS.ceiling_cp))
    cp: Floats = 2 * np.arctanh(leads.clip(-most, most) / 50) / LICHESS.slope
    return cp


def following(values: Floats, last: float) -> Floats:
    return np.append(values[1:], last)


def terms(evidence: Evidence) -> dict[str, Floats]:
    """Each is a change to the lead of the side to move, to be taken at its weight."""
    return _second_opinions(evidence) | _engine_habits(evidence)


def _second_opinions(evidence: Evidence) -> dict[str, Floats]:
    leads, best = lead(evidence.cp), evidence.played_best
    own = leads[:, 0]
    ahead = following(-own, own[-1]) - own  # what the move played seems to gain
    behind = np.append(0, ahead[:-1])  # the previous score's view, less this one
    was_best = np.append(False, best[:-1])
    # Of two neighbours, the one that was searched less gives way.
    variance = np.maximum(evidence.nodes, 1) ** -0.4
    to_next = 2 * variance / (variance + following(variance, variance[-1]))
    to_previous = 2 * variance / (variance + previous(variance))
    return {
        "earlier depths": leads[:, 1:].mean(axis=1) - own,
        "next, after the best move": to_next * best * ahead,
        "next, after a gain": to_next * ~best * np.maximum(ahead, 0),
        "second next, after two best moves": to_next * best * following(-ahead * best, 0),
        "previous, before the best move": to_previous * was_best * behind,
        "previous, before a gain": to_previous * ~was_best * np.maximum(behind, 0),
    }


def _engine_habits(evidence: Evidence) -> dict[str, Floats]:
    own = lead(evidence.cp[:, 0])
    leader, near_level = np.sign(own), np.exp(-np.abs(own) / 8)
    ply = np.arange(len(own)) + evidence.first_ply
    many_pieces = (np.minimum(evidence.material, _FULL_SET) - 50) / 25
    curve = {}
    for knot in _KNOTS:
        share = leader * np.interp(np.abs(own), (0, *_KNOTS), np.equal((0, *_KNOTS), knot))
        curve[f"lead of {knot}"] = share
        curve[f"lead of {knot}, with many pieces"] = share * many_pieces
    return curve | {
        "more than a rook up": leader * (leader * evidence.material_lead - 5).clip(0, 10) / 5,
        "small lead in the opening": own * near_level * np.exp(-ply / 12),
        "being White": evidence.sign * near_level,
        "being White in the first moves": evidence.sign * np.exp(-ply / 3),
    }


def is_correctable(evidence: Evidence) -> Bools:
    """A score of 0 at every depth is a draw that the engine has seen, and stays 0."""
    return ~evidence.settled & (np.abs(evidence.cp[:, 0]) < DECIDED_CP) & evidence.cp.any(axis=1)


def reconcile(evidence: Evidence, engine: str) -> Floats:
    """Centipawns for the side to move."""
    cp, changes = evidence.cp[:, 0], terms(evidence)
    weights = WEIGHTS | WEIGHTS_BY_ENGINE.get(engine, {})
    corrected = lead(cp) + sum(weight * changes[name] for name, weight in weights.items())
    return np.where(is_correctable(evidence), centipawns(corrected + FOR_THE_MOVER), cp)
