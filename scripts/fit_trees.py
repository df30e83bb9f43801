"""Grows the trees of `engine/refine.py` on Lichess's own scores, and overwrites their file.

.venv/bin/pip install scikit-learn==1.9.1
.venv/bin/python scripts/fit_trees.py GAMES_WITH_LICHESS_EVALS
"""

import sys
from itertools import product

import numpy as np
from fit_search import lichess_leads, split_games, survey_all, weight_of
from sklearn.ensemble import GradientBoostingRegressor

from accuracy import Effort
from accuracy.engine import refine
from accuracy.engine.reconcile import FOR_THE_MOVER, lead

LEAVES = 16


def sample(survey):
    """Per position: the clues, what the leader's score still lacks, and the weight in the fit."""
    evidence, cp = survey.evidence(), survey.estimate()
    lack = refine.leader(cp) * (lichess_leads(survey) + FOR_THE_MOVER - lead(cp))
    used = refine.is_refinable(evidence, cp) & ~np.isnan(lack)
    return refine.clues(evidence, cp)[used], lack[used], np.full(used.sum(), weight_of(survey.game))


def fit(surveys):
    clues, lack, weight = map(np.concatenate, zip(*map(sample, surveys), strict=True))
    model = GradientBoostingRegressor(
        loss="huber",
        alpha=0.85,
        n_estimators=250,
        learning_rate=0.05,
        max_depth=refine.DEPTH,
        max_leaf_nodes=LEAVES,
        min_samples_leaf=400,
        max_features=0.4,
        subsample=0.5,
        init="zero",
        random_state=0,
    ).fit(clues, lack, weight)
    trees = np.zeros((model.n_estimators, 2 * LEAVES - 1), refine.NODE)
    for row, [grown] in zip(trees, model.estimators_, strict=True):
        tree = grown.tree_
        nodes, is_leaf = row[: tree.node_count], tree.children_left < 0
        nodes["clue"], nodes["limit"] = np.where(is_leaf, 0, tree.feature), tree.threshold
        nodes["below"] = np.where(is_leaf, np.arange(len(nodes)), tree.children_left)
        nodes["above"] = np.where(is_leaf, np.arange(len(nodes)), tree.children_right)
        nodes["change"] = model.learning_rate * tree.value.ravel()
    some = clues[::100]
    np.testing.assert_allclose(refine.predict(trees, some), model.predict(some), atol=0.01)
    return trees


def main(path):
    games, _ = split_games(path)
    np.save(refine.TREES, fit(survey_all(product(games, (Effort.FAST, Effort.STANDARD)))))


if __name__ == "__main__":
    main(*sys.argv[1:])
