"""Any metric by any dimension, with intervals that treat the game as the unit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from accuracy.coach.context import BALANCE
from accuracy.coach.moves import Buckets, Moves
from accuracy.metric.batch import Bools, Floats
from accuracy.metric.judgement import Judgement


class Metric(NamedTuple):
    """A mean of one value per move. NaN leaves a move out."""

    meaning: str
    values: Callable[[Moves], Floats]
    unit: str = ""
    # A game counts once: with the sum of its values, or with the value that they share.
    per_game: str | None = None
    harmonic: bool = False


def _share(condition: Bools, among: Bools) -> Floats:
    return np.where(among, 100.0 * condition, np.nan)


def _scored(moves: Moves) -> Bools:
    return ~np.isnan(moves.figures.accuracy[moves.at])


def _result_from(moves: Moves, positions: Bools, at_least: float) -> Floats:
    points = moves.of_game("points")
    return _share(points >= at_least, positions & ~np.isnan(points))


METRICS = {
    "Accuracy": Metric(
        "The harmonic mean of your moves' accuracies, as in Lichess Insights. It is lower than "
        "game accuracy, since the worst moves dominate it.",
        lambda m: np.maximum(m.figures.accuracy[m.at], 1),
        "%",
        harmonic=True,
    ),
    "Game accuracy": Metric(
        "The mean of the accuracies that your games' reviews show.",
        lambda m: m.of_game("accuracy"),
        "%",
        per_game="shared",
    ),
    "Win% lost per move": Metric(
        "How far a move lowers your winning chances, on average.",
        lambda m: np.maximum(m.figures.drop[m.at], 0),
    ),
    "Average centipawn loss": Metric(
        "How far a move lowers the evaluation, on average.", lambda m: m.figures.cp_loss[m.at]
    ),
    "Errors per game": Metric(
        "Mistakes and blunders. Inaccuracies do not count.",
        lambda m: np.where(_scored(m), m.is_error(), np.nan),
        per_game="sum",
    ),
    "Tactical awareness": Metric(
        "How often you answer an opponent's error without making one yourself.",
        lambda m: _share(~m.is_error(), m.is_error(-1)),
        "%",
    ),
    "Luck": Metric(
        "How often your error is answered at once by an opponent's error.",
        lambda m: _share(m.is_error(1), m.is_error()),
        "%",
    ),
    "Time pressure": Metric(
        "The share of your clock that is left after a move.",
        lambda m: m.fact("clock").astype(float),
        "%",
    ),
    "Conversion": Metric(
        f"How often you win a game in which your chances reached {BALANCE[1]}%.",
        lambda m: _result_from(m, m.win_before >= BALANCE[1], 1),
        "%",
        per_game="shared",
    ),
    "Saves": Metric(
        f"How often you draw or win a game in which your chances fell to {BALANCE[0]}%.",
        lambda m: _result_from(m, m.win_before <= BALANCE[0], 0.5),
        "%",
        per_game="shared",
    ),
}


def totals(moves: Moves, values: Floats, buckets: Buckets) -> tuple[Floats, Floats]:
    """The sum and the count of the values, for each game (row) and bucket (column)."""
    counted = ~np.isnan(values) & (buckets.codes >= 0)
    shape = len(moves.games), len(buckets.labels)
    cell = (moves.row * shape[1] + buckets.codes)[counted]
    sums, counts = (np.bincount(cell, w, shape[0] * shape[1]) for w in (values[counted], None))
    return sums.astype(float).reshape(shape), counts.astype(float).reshape(shape)


def pooled_mean(sums: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """Each column's mean, and each game's share of that mean's error."""
    games = np.count_nonzero(counts, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = sums.sum(axis=0) / counts.sum(axis=0)
        return mean, (sums - mean * counts) / counts.sum(axis=0) * np.sqrt(games / (games - 1))


def explore(moves: Moves, metric: Metric, buckets: Buckets) -> pd.DataFrame:
    """A row for each bucket that has moves: the value, its 95% interval and its sample."""
    values = metric.values(moves)
    sums, counts = totals(moves, 1 / values if metric.harmonic else values, buckets)
    move_counts, games = counts.sum(axis=0), np.count_nonzero(counts, axis=0)
    if metric.per_game:
        sums = sums / np.maximum(counts, 1) if metric.per_game == "shared" else sums
        counts = np.minimum(counts, 1)
    mean, errors = pooled_mean(sums, counts)
    margin = stdtrit(games - 1, 0.975) * np.sqrt((errors**2).sum(axis=0))
    low, high = mean - margin, mean + margin
    if metric.harmonic:
        mean, low, high = 1 / mean, 1 / high, 1 / np.maximum(low, 0.01)
    most = 100 if metric.unit == "%" else None
    columns = {
        "Group": buckets.labels,
        "Value": mean,
        "Low": low.clip(0, most),
        "High": high.clip(0, most),
    }
    table = pd.DataFrame(columns | {"Moves": move_counts.astype(int), "Games": games})
    return table[table["Games"] > 0]


def list_moves(moves: Moves, chosen: Bools) -> pd.DataFrame:
    """The chosen moves, costliest first."""
    order = np.flatnonzero(chosen)
    order = order[np.argsort(-np.nan_to_num(moves.figures.drop[moves.at[order]]), kind="stable")]
    at, games = moves.at[order], moves.games.iloc[moves.row[order]]
    facts, dots = moves.source.facts[at], np.where(moves.sign[order] > 0, ". ", "… ")
    flags = np.array(["", *(f"{j.suffix} {j.label}" for j in Judgement)], object)
    return pd.DataFrame(
        {
            "id": games["id"].to_numpy(),
            "ply": moves.source.batch.layout.ply[at],
            "Date": games["date"].array,
            "Opponent": games["opponent"].array,
            "Move": facts["number"].astype(str) + dots + facts["san"].astype(str),
            "Flag": flags[moves.figures.judgement[at]],
            "Win% before": moves.win_before[order].round(1),
            "Win% lost": np.maximum(moves.figures.drop[at], 0).round(1),
        }
    )
