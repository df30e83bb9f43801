"""Where more search is most likely to change the review."""

import numpy as np

from accuracy.engine.reconcile import Evidence, following, lead
from accuracy.metric.batch import Floats, is_mate, previous
from accuracy.metric.formula import LICHESS
from accuracy.metric.winning import logistic

# The logarithm of a score's expected error in Win%, fitted by `scripts/fit_search.py`.
ERROR_WEIGHTS = {
    "constant": -0.59,
    "nodes": -0.06,
    "change between depths": 0.16,
    "out of the opening": 0.43,
    "swing": 0.11,
    "material": -0.32,
}
# What hangs on a move, where one at the threshold of a flag or a blunder counts 1.
_BAD_MOVE, _ANY_MOVE, _BESIDE_A_MATE = 0.25, 0.04, 1
_AFTER_THE_BEST_MOVE, _IN_A_MATE = 0.4, 0.1


def error_terms(evidence: Evidence) -> dict[str, Floats]:
    leads = lead(evidence.cp)
    swing = np.abs(leads[:, 0] + following(leads[:, 0], -leads[-1, 0]))
    return {
        "constant": np.ones(len(leads)),
        "nodes": np.log(np.maximum(evidence.nodes, 1000) / 60_000),
        "change between depths": np.log(0.5 + leads.std(axis=1)),
        "out of the opening": np.log1p(np.minimum(np.arange(len(leads)) + evidence.first_ply, 20)),
        "swing": np.log1p(swing + np.append(0, swing[:-1])),
        "material": evidence.material / 50,
    }


def priorities(evidence: Evidence, cp: Floats) -> Floats:
    """What hangs on the moves to and from each position. `cp` is the estimate so far.

    Stakes belong to moves, so that both ends of one are searched alike and their errors cancel.
    """
    changes = error_terms(evidence)
    error = 1.25 * np.exp(sum(weight * changes[name] for name, weight in ERROR_WEIGHTS.items()))
    own = logistic(cp, LICHESS.slope) - 50
    drop = previous(own) + own  # of the move that led to each position
    steepness = np.sqrt(1 - (np.minimum(np.abs(own), np.abs(previous(own))) / 50) ** 2)
    doubt = np.hypot(error, previous(error)) * np.maximum(steepness, 0.1)
    near_a_flag = np.exp(-1.2 * np.abs(drop - LICHESS.inaccuracy) / doubt)
    near_a_flag += np.exp(-0.75 * np.abs(drop - LICHESS.blunder) / doubt)
    stake = near_a_flag * np.where(previous(evidence.played_best), _AFTER_THE_BEST_MOVE, 1)
    # The worst moves dominate the harmonic mean.
    stake += doubt * (_ANY_MOVE + _BAD_MOVE * (drop / 30).clip(0, 1.5) ** 2)
    stake[0] = 0
    # Flags for allowing and missing a mate depend on where exactly it begins.
    mate = is_mate(cp)
    beside_a_mate = ~mate & (previous(mate) | np.append(mate[1:], False))
    priority = (stake + following(stake, 0)) * np.where(mate, _IN_A_MATE, 1)
    return np.where(evidence.settled, 0, priority + _BESIDE_A_MATE * beside_a_mate)
