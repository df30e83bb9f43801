"""Where more search is most likely to change the review."""

import numpy as np

from accuracy.engine.reconcile import Evidence, following, lead
from accuracy.metric.batch import Floats, is_mate, previous
from accuracy.metric.formula import LICHESS
from accuracy.metric.winning import logistic

# The logarithm of a score's expected error in Win%, fitted by `scripts/fit_search.py`.
ERROR_WEIGHTS = {
    "constant": -0.39,
    "nodes": -0.06,
    "change between depths": 0.16,
    "out of the opening": 0.37,
    "swing": 0.11,
    "material": -0.30,
}
_NEAR_A_FLAG, _BAD_MOVE, _DECIDED, _BESIDE_A_MATE = 10, 2, 0.1, 20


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
    """A score's likely error, times what hangs on it. `cp` is the estimate so far."""
    changes = error_terms(evidence)
    error = 1.25 * np.exp(sum(weight * changes[name] for name, weight in ERROR_WEIGHTS.items()))
    win = logistic(cp, LICHESS.slope)
    drop = previous(win) + win - 100  # of the move that led to each position
    doubt = 1.5 * np.hypot(error, previous(error))
    thresholds = LICHESS.inaccuracy, LICHESS.blunder
    near_a_flag = sum(np.exp(-(((drop - t) / doubt) ** 2) / 2) / doubt for t in thresholds)
    # The worst moves dominate the harmonic mean.
    stake = _NEAR_A_FLAG * near_a_flag + _BAD_MOVE * (drop / 30).clip(0, 1.5) ** 2
    stake[0] = 0
    priority = error**1.5 * (1 + stake + following(stake, 0))
    priority *= np.where(np.abs(cp) > 1.1 * LICHESS.ceiling_cp, _DECIDED, 1)
    # Flags for allowing and missing a mate depend on where exactly it begins.
    mate = is_mate(cp)
    beside_a_mate = ~mate & (previous(mate) | np.append(mate[1:], False))
    return np.where(evidence.settled, 0, priority + _BESIDE_A_MATE * beside_a_mate)
