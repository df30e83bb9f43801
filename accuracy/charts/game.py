"""Charts of one game. The viewer lays its cursor over them, so their margins are fixed."""

from typing import Any

import numpy as np

from accuracy.charts.style import COLORS, REFERENCE, Figure, figure
from accuracy.metric.judgement import Judgement
from accuracy.metric.phases import Phase
from accuracy.review import Review
from accuracy.text import whole

MARGIN = {"l": 38, "r": 8, "t": 4, "b": 20}
_FRAME = {"margin": MARGIN, "height": None, "hovermode": "x", "showlegend": False}
_WHITE, _BLACK = "#f1efe9", "#57534e"
_SYMBOLS = dict(zip(Judgement, ("circle", "diamond", "x"), strict=True))


def win_curve(review: Review) -> Figure:
    win = [None if np.isnan(value) else round(value, 1) for value in review.figures.win.tolist()]
    labels = ["Start", *(review.label(move) for move in review.moves)]
    curve = {
        "type": "scatter",
        "mode": "lines",
        "y": win,
        "text": [f"{label}  {whole(value, '%')}" for label, value in zip(labels, win, strict=True)],
        "hoverinfo": "text",
        "fill": "tozeroy",
        "fillcolor": _WHITE,
        "line": {"color": "#a8a29e", "width": 1},
    }
    starts = dict(zip(Phase, (0, *review.game.division), strict=True))
    starts = {p: at for p, at in starts.items() if at is not None and at < review.game.plies}
    if Phase.MIDDLEGAME not in starts:
        starts = {}
    rule = {"type": "line", "line": {"color": REFERENCE, "width": 1, "dash": "dot"}}
    shapes = [rule | {"xref": "paper", "x0": 0, "x1": 1, "y0": 50, "y1": 50}]
    shapes += [rule | {"x0": at, "x1": at, "y0": 0, "y1": 100} for at in starts.values() if at]
    tag = {"y": 100, "xanchor": "left", "yanchor": "top", "showarrow": False, "textangle": 90}
    tag["font"] = {"size": 10, "color": "#a8a29e"}
    return figure(
        [curve, *flag_markers(review)],
        _move_axis(review),
        {"range": [0, 100], "tickvals": [25, 50, 75], "ticksuffix": "%", "showgrid": False},
        shapes=shapes,
        annotations=[tag | {"x": at, "text": phase.label.title()} for phase, at in starts.items()],
        plot_bgcolor=_BLACK,
        **_FRAME,
    )


def flag_markers(review: Review) -> list[dict[str, Any]]:
    traces = []
    for judgement in Judgement:
        moves = [move for move in review.flagged() if move.judgement == judgement]
        marker = {"color": COLORS[judgement], "size": 9, "symbol": _SYMBOLS[judgement]}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers+text",
                "x": [move.ply for move in moves],
                "y": [move.win for move in moves],
                "text": judgement.suffix,
                "textposition": [
                    "bottom center" if (m.win or 0) > 80 else "top center" for m in moves
                ],
                "textfont": {"color": COLORS[judgement], "size": 11, "weight": 700},
                "marker": marker | {"line": {"color": "white", "width": 1}},
                "hoverinfo": "skip",
                "showlegend": False,
                "cliponaxis": False,
            }
        )
    return traces


def move_times(review: Review) -> Figure | None:
    """White's times above the line and Black's below, with flagged moves in their colours."""
    timed = [(m, s) for m, s in zip(review.moves, review.game.seconds_spent, strict=False) if s]
    if not timed:
        return None
    bars = {
        "type": "bar",
        "x": [move.ply for move, _ in timed],
        "y": [seconds if move.color else -seconds for move, seconds in timed],
        "hovertext": [f"{review.label(move)}  {seconds:.1f} s" for move, seconds in timed],
        "hoverinfo": "text",
        "text": [move.judgement.suffix if move.judgement else "" for move, _ in timed],
        "textposition": "outside",
        "constraintext": "none",
        "width": 0.9,
        "marker": {
            "color": [
                COLORS[m.judgement] if m.judgement else _WHITE if m.color else _BLACK
                for m, _ in timed
            ],
            "line": {"color": REFERENCE, "width": 0.5},
        },
    }
    longest = round(max(seconds for _, seconds in timed)) or 1
    ticks = {"tickvals": [-longest, 0, longest], "ticktext": [f"{longest}s", "0", f"{longest}s"]}
    return figure(
        [bars], _move_axis(review), {"range": [-1.4 * longest, 1.4 * longest], **ticks}, **_FRAME
    )


def move_ticks(review: Review) -> dict[str, Any]:
    """Move numbers for an axis of plies."""
    game = review.game
    step = 10 * (1 + game.plies // 120)
    plies = [ply for ply in range(1, game.plies + 1) if (game.start.ply() + ply + 1) % step == 0]
    return {"tickvals": plies, "ticktext": [(game.start.ply() + ply + 1) // 2 for ply in plies]}


def _move_axis(review: Review) -> dict[str, Any]:
    return {"range": [0, review.game.plies], "showgrid": False, **move_ticks(review)}
