"""Fits the weights of `engine/reconcile.py` to Lichess's own scores.

.venv/bin/python scripts/fit_search.py GAMES_WITH_LICHESS_EVALS
"""

import random
import sys
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from accuracy import AccuracyError, Analyser, Effort, read_games
from accuracy.engine import reconcile
from accuracy.engine.pool import Priority
from accuracy.engine.search import survey_game
from accuracy.games.analysis import encode
from accuracy.metric.batch import previous
from accuracy.metric.scale import SCALES
from accuracy.progress import Progress

EFFORTS = (Effort.FAST, Effort.FAST, Effort.FAST, Effort.STANDARD)  # about equal time for each
# One month of 2026 is half of the games at hand, and would otherwise decide the fit.
WEIGHT_OF_2026 = 0.5
# Flags and accuracy rest on the losses. The scores count too, to hold the curve in place.
WEIGHT_OF_SCORES = 0.3
OUTLIER = 1.5  # points of Win%
HELD_OUT = 151


def split_games(path):
    """The games from 2023 on: those to tune on, and those held out for `benchmarks/peers.py`."""
    typical, others = [], []
    for entry in read_games(Path(path)):
        with suppress(AccuracyError):
            game = entry.game() if entry.tags.date >= "2023" else None
            if game and game.analysis and game.has_standard_start:
                (typical if 40 <= game.plies <= 111 else others).append(game)
    random.Random(1).shuffle(typical)
    return typical[:-HELD_OUT] + others, typical[-HELD_OUT:]


def survey_all(games_and_efforts):
    with Analyser(cache=False) as analyser:
        return [
            survey_game(game, effort, analyser.pool(), Progress(), Priority.BULK)
            for game, effort in games_and_efforts
        ]


def lichess_leads(survey):
    """For the side to move."""
    scores = np.array([*map(encode, survey.game.analysis.on_scale(SCALES[18]).scores)], float)
    return reconcile.lead(survey.sign * scores[: survey.size])


def weight_of(game):
    return WEIGHT_OF_2026 if game.tags.date >= "2026" else 1


def sample(survey):
    """Per position: the terms, our lead before them, Lichess's, and the weight in the fit."""
    evidence, wanted = survey.evidence(), lichess_leads(survey)
    used = reconcile.is_correctable(evidence) & ~np.isnan(wanted)
    return (
        np.column_stack([*reconcile.terms(evidence).values()]),
        reconcile.lead(evidence.cp[:, 0]),
        np.nan_to_num(wanted),
        used * weight_of(survey.game),
    )


def fit(surveys):
    terms, own, wanted, weight = map(np.concatenate, zip(*map(sample, surveys), strict=True))

    def losses(leads):
        return np.maximum(leads + previous(leads), 0)

    def misses(weights):
        leads = own + terms @ weights
        of_moves = np.sqrt(np.minimum(weight, previous(weight))) * (losses(leads) - losses(wanted))
        return np.append(of_moves, np.sqrt(WEIGHT_OF_SCORES * weight) * (leads - wanted))

    best = least_squares(misses, np.zeros(terms.shape[1]), loss="soft_l1", f_scale=OUTLIER).x
    return dict(zip(reconcile.terms(surveys[0].evidence()), best.round(2).tolist(), strict=True))


def main(path):
    games, _ = split_games(path)
    print(fit(survey_all(zip(games, cycle(EFFORTS)))))


if __name__ == "__main__":
    main(*sys.argv[1:])
