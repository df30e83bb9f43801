"""Where more search is most likely to change the review. `docs/engine.md` says how it was tuned."""

import numpy as np

from accuracy.engine.reconcile import Evidence, following, lead
from accuracy.metric.batch import Floats, is_mate, previous
from accuracy.metric.formula import LICHESS
from accuracy.metric.winning import logistic

# What hangs on a move, where a typical one at the threshold of a flag counts 1.
_NEARLY_A_BLUNDER, _BAD_MOVE, _ANY_MOVE, _BESIDE_A_MATE = 0.75, 0.1, 0.02, 0.75
_AFTER_THE_BEST_MOVE, _IN_A_MATE = 0.7, 0.1
_TYPICAL_DOUBT = 3


def priorities(evidence: Evidence, cp: Floats) -> Floats:
    """What hangs on the moves to and from each position. `cp` is the estimate so far.

    Stakes belong to moves, so that both ends of one are searched alike and their errors cancel.
    """
    error = _likely_error(evidence)
    own = logistic(cp, LICHESS.slope) - 50
    drop = previous(own) + own  # of the move that led to each position
    steepness = (1 - (np.minimum(np.abs(own), np.abs(previous(own))) / 50) ** 2) ** 0.35
    doubt = np.hypot(error, previous(error)) * np.maximum(steepness, 0.1)
    stake = np.exp(-1.95 * np.abs(drop - LICHESS.inaccuracy) / doubt)
    stake += _NEARLY_A_BLUNDER * np.exp(-1.25 * np.abs(drop - LICHESS.blunder) / doubt)
    stake *= (_TYPICAL_DOUBT / doubt) ** 0.23  # a large doubt takes more nodes to settle
    stake *= np.where(previous(evidence.played_best), _AFTER_THE_BEST_MOVE, 1)
    # The worst moves dominate the harmonic mean.
    stake += doubt * (_ANY_MOVE + _BAD_MOVE * (drop / 30).clip(0, 1.5) ** 2)
    stake[0] = 0
    # Flags for allowing and missing a mate depend on where exactly it begins.
    mate = is_mate(cp)
    beside_a_mate = ~mate & (previous(mate) | np.append(mate[1:], False))
    priority = (stake + following(stake, 0)) * np.where(mate, _IN_A_MATE, 1)
    return np.where(evidence.settled, 0, priority + _BESIDE_A_MATE * beside_a_mate)


def _likely_error(evidence: Evidence) -> Floats:
    """In Win%. It grows with the change between depths, with swings, and as the game goes on."""
    leads = lead(evidence.cp)
    swing = np.abs(leads[:, 0] + following(leads[:, 0], -leads[-1, 0]))
    plies = np.minimum(np.arange(len(leads)) + evidence.first_ply, 20)
    error: Floats = 1.6 * (0.5 + leads.std(axis=1)) ** 0.3 * (1 + plies) ** 0.16
    error *= (1 + swing + np.append(0, swing[:-1])) ** 0.07 * np.exp(-evidence.material / 200)
    return error
