"""Fits the weights of `engine/reconcile.py` and `engine/priority.py` to Lichess's own scores.

.venv/bin/python scripts/fit_search.py GAMES_WITH_LICHESS_EVALS [COUNT]
"""

import random
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from accuracy import AccuracyError, Analyser, read_games
from accuracy.engine import priority, reconcile
from accuracy.engine.plan import cut_into_runs
from accuracy.engine.pool import Priority
from accuracy.engine.survey import Survey
from accuracy.games.analysis import encode
from accuracy.metric.scale import SCALES
from accuracy.progress import Progress

LEVELS = (4_000, 20_000, 60_000)
# One month of 2026 is half of the games at hand, and would otherwise decide the fit.
WEIGHT_OF_2026 = 0.4


def tuning_games(path):
    games = []
    for entry in read_games(Path(path)):
        with suppress(AccuracyError):
            if entry.tags.date >= "2023" and (game := entry.game()).analysis:
                games += [game] * (game.has_standard_start and 40 <= game.plies <= 111)
    random.Random(1).shuffle(games)
    return games


def searched(game, analyser):
    """The engine's line for each level and position."""
    survey, lines = Survey(game, analyser.engine_name()), {}
    for nodes in LEVELS:
        runs = cut_into_runs(np.flatnonzero(survey.searchable).tolist(), nodes)
        results = analyser.search([survey.task(run) for run in runs], Progress(), Priority.BULK)
        for run, found in zip(runs, results, strict=True):
            lines |= {(n, at): result[0] for (at, n), result in zip(run, found, strict=True)}
    return lines


def samples(game, engine, lines):
    """The game at each level, and at a random mixture, as the search plan leaves it."""
    target = np.array([*map(encode, game.analysis.on_scale(SCALES[18]).scores)], float)
    for levels in (LEVELS[1:2], LEVELS[2:], LEVELS):
        survey = Survey(game, engine)
        for position in np.flatnonzero(survey.searchable):
            nodes = random.choice(levels)
            survey.record(position, nodes, lines[nodes, position])
        evidence = survey.evidence()
        wanted = reconcile.lead(evidence.sign * target[: survey.size])
        used = reconcile.is_correctable(evidence) & ~np.isnan(wanted)
        weight = (evidence.nodes / LEVELS[-1]) ** 0.4 * used
        yield (
            evidence,
            np.nan_to_num(wanted),
            weight * (WEIGHT_OF_2026 if game.tags.date >= "2026" else 1),
        )


def table(terms):
    return list(terms[0]), np.concatenate([np.column_stack([*t.values()]) for t in terms])


def fit(found):
    evidences, wanted, weights = zip(*found, strict=True)
    wanted, root = np.concatenate(wanted), np.sqrt(np.concatenate(weights))
    names, x = table([reconcile.terms(evidence) for evidence in evidences])
    miss = wanted - np.concatenate([reconcile.lead(evidence.cp[:, 0]) for evidence in evidences])
    best = np.linalg.lstsq(x * root[:, None], miss * root, rcond=None)[0]
    print("reconcile:", dict(zip(names, best.round(2).tolist(), strict=True)))

    error = np.abs(miss - x @ best)[root > 0]
    names, x = table([priority.error_terms(evidence) for evidence in evidences])
    x = x[root > 0]
    best = minimize(lambda w: np.mean(x @ w + error * np.exp(-x @ w)), np.zeros(len(names))).x
    print("priority:", dict(zip(names, best.round(2).tolist(), strict=True)))


def main(path, count=480):
    random.seed(1)
    with Analyser() as analyser:
        engine = analyser.engine_name()
        games = tuning_games(path)[: int(count)]
        fit([sample for g in games for sample in samples(g, engine, searched(g, analyser))])


if __name__ == "__main__":
    main(*sys.argv[1:])
