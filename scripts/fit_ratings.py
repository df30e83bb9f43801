"""Fits the `rating` preset, checks it on games it has not seen, and prints the quantile table.

.venv/bin/python scripts/fit_ratings.py RAPID_GAMES LATER_GAMES
"""

import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from accuracy import PRESETS, AccuracyError, read_games
from accuracy.library.gameset import GameSet
from accuracy.metric.calibration import Outcomes, log_loss
from accuracy.metric.formula import LICHESS
from accuracy.metric.ratings import BAND_WIDTH, PERCENTILES
from accuracy.metric.scale import SCALES
from accuracy.metric.winning import slope_at
from accuracy.review import batch_of, game_rating

BANDS = range(800, 2401, BAND_WIDTH)


def load(path):
    games = []
    for entry in read_games(Path(path)):
        with suppress(AccuracyError):
            game = entry.game()
            if game.analysis and game_rating(game.tags):
                games.append(game)
    return games


def band(ratings):
    return np.clip(ratings // BAND_WIDTH * BAND_WIDTH, BANDS[0], BANDS[-1])


class Sample:
    """Scores as Lichess gave them: the formula itself allows for their scale."""

    def __init__(self, games):
        self.games = games
        self.batch = batch_of([(game, game.analysis) for game in games])
        points = np.array([game.tags.points for game in games], float)
        self.outcomes = Outcomes.of(self.batch, points, LICHESS)

    def loss(self, formula):
        slope = slope_at(formula, self.batch.rating, self.batch.scale)
        return log_loss(self.outcomes, slope[self.outcomes.game])


def compare(title, games, formula):
    print(f"\n{title}: band, games, Lichess's log loss, ours, change")
    ratings = np.array([game_rating(game.tags) for game in games])
    groups = {low: band(ratings) == low for low in BANDS} | {"<1400": ratings < 1400}
    for name, chosen in groups.items():
        if chosen.sum() >= 30:
            sample = Sample([games[i] for i in np.flatnonzero(chosen)])
            theirs, ours = sample.loss(LICHESS), sample.loss(formula)
            print(f"{name:>6} {chosen.sum():5} {theirs:.4f} {ours:.4f} {ours / theirs - 1:+.1%}")


def main(rapid_path, later_path):
    rapid = load(rapid_path)
    training = Sample(rapid[::2])

    def formula(x):
        return replace(LICHESS, slope=x[0] / 1000, rating_effect=x[1], scale_correction=1)

    bounds = [(0.5, 8), (0, 2)]
    best = minimize(
        lambda x: training.loss(formula(x)), [2, 0.5], bounds=bounds, method="Nelder-Mead"
    ).x
    print(f"slope={best[0] / 1000:.5f}, rating_effect={best[1]:.2f}, scale_correction=1")
    compare("The committed preset on held-out games", rapid[1::2], PRESETS["rating"])
    later = [game for game in load(later_path) if game.tags.date >= "2023"]
    compare("On games from 2023 on", later, PRESETS["rating"])

    scored = GameSet.of(enumerate(rapid), SCALES[18])
    ratings = scored.games[["white_rating", "black_rating"]].to_numpy()
    print("\nQUANTILES = {")
    for low in BANDS:
        accuracies = scored.figures.means.accuracy[band(ratings) == low]
        row = tuple(np.nanpercentile(accuracies, PERCENTILES).round(1).tolist())
        print(f"    {low}: {row},  # {len(accuracies):,} players' games")
    print("}")


if __name__ == "__main__":
    main(*sys.argv[1:])
