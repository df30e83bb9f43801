"""A formula drawn beside Lichess's."""

import numpy as np

from accuracy.charts.game import flag_markers, move_ticks
from accuracy.charts.style import OURS, REFERENCE, Figure, figure, line
from accuracy.metric.accuracy import move_accuracy
from accuracy.metric.batch import Floats
from accuracy.metric.calibration import Fit, Outcomes, actual_scores
from accuracy.metric.formula import LICHESS, Formula
from accuracy.metric.ratings import PERCENTILES, QUANTILES, band_name
from accuracy.metric.winning import logistic, win_percent
from accuracy.review import Review

_PERCENT = {"range": [-2, 102], "ticksuffix": "%"}


def _pair(x: Floats, lichess: Floats, ours: Floats | None, name: str) -> list[dict[str, object]]:
    if ours is None:
        return [line(x, lichess, "Lichess", OURS)]
    return [line(x, ours, name, OURS), line(x, lichess, "Lichess", REFERENCE, "dot")]


def win_chart(formula: Formula | None, slope: float | None = None, name: str = "Yours") -> Figure:
    cp = np.linspace(-1500, 1500, 121)
    ours = None if formula is None else win_percent(cp, formula, slope)
    traces = _pair(cp / 100, win_percent(cp, LICHESS), ours, name)
    return figure(traces, {"title": "Evaluation, in pawns"}, {"title": "Win%", **_PERCENT})


def accuracy_chart(formula: Formula | None) -> Figure:
    drop = np.linspace(0, 80, 161)
    ours = None if formula is None else move_accuracy(drop, formula)
    traces = _pair(drop, move_accuracy(drop, LICHESS), ours, "Yours")
    return figure(traces, {"title": "Win% lost"}, {"title": "Move accuracy", **_PERCENT})


def game_chart(lichess: Review, ours: Review) -> Figure:
    plies = np.arange(ours.game.plies + 1, dtype=float)
    traces = _pair(plies, lichess.figures.win, ours.figures.win, "Yours") + flag_markers(ours)
    return figure(
        traces, {"title": "Move", **move_ticks(ours)}, {"title": "White's Win%", **_PERCENT}
    )


def distributions(lichess: Floats, ours: Floats) -> Figure:
    edges = np.linspace(0, 100, 51 if len(ours) > 1000 else 21)
    counts = [np.histogram(v[~np.isnan(v)], edges)[0].astype(float) for v in (lichess, ours)]
    traces = _pair(edges[:-1] + edges[1] / 2, counts[0], counts[1], "Yours")
    return figure(
        traces,
        {"title": "Game accuracy", "ticksuffix": "%"},
        {"title": "Games, once for each side"},
    )


def calibration_chart(outcomes: Outcomes, fit: Fit) -> Figure:
    """Predicted against actual score: a curve that fits lies on the diagonal."""
    lead, actual = actual_scores(outcomes)
    traces = [line([50, 100], [50, 100], "A perfect fit", REFERENCE, "dot")]
    for name, slope, color in (("Fitted", fit.slope, OURS), ("Lichess", LICHESS.slope, REFERENCE)):
        traces.append(line(logistic(lead, slope), actual, name, color) | {"mode": "lines+markers"})
    axis = {"ticksuffix": "%"}
    return figure(
        traces, {"title": "Predicted score", **axis}, {"title": "Actual score", **axis}, height=340
    )


def rating_chart() -> Figure:
    """Boxes span the middle half of games, and whiskers all but the outer tenths."""
    columns = dict(zip(PERCENTILES, zip(*QUANTILES.values(), strict=True), strict=True))
    boxes = {"type": "box", "x": [band_name(band) for band in QUANTILES], "marker": {"color": OURS}}
    names = {"lowerfence": 10, "q1": 25, "median": 50, "q3": 75, "upperfence": 90}
    trace = boxes | {name: columns[percentile] for name, percentile in names.items()}
    return figure(
        [trace],
        {"title": "Lichess rapid rating"},
        {"title": "Game accuracy", "ticksuffix": "%"},
        height=340,
    )
