"""What all charts share."""

import html
from typing import Any

from accuracy.metric.judgement import Judgement

Figure = dict[str, Any]

COLORS = {
    Judgement.INACCURACY: "#2f94d6",
    Judgement.MISTAKE: "#d98300",
    Judgement.BLUNDER: "#e0393e",
}
OURS, REFERENCE, GRID = "#4f9a3c", "#8b8b8b", "rgba(139, 139, 139, 0.22)"


def literal(text: str) -> str:
    """Plotly reads tags and entities in labels."""
    return html.escape(text, quote=False)


def figure(
    traces: list[dict[str, Any]], x: dict[str, Any], y: dict[str, Any], **layout: Any
) -> Figure:
    """`x` and `y` set up the axes, and may give a `title` as plain text."""
    axes = {}
    for name, axis in (("xaxis", x), ("yaxis", y)):
        title = {"title": {"text": axis["title"]}} if "title" in axis else {}
        axes[name] = {"fixedrange": True, "zeroline": False, "gridcolor": GRID} | axis | title
    defaults = {
        "height": 280,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "showlegend": sum("name" in trace for trace in traces) > 1,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
    }
    return {"data": traces, "layout": defaults | axes | layout}


def line(x: Any, y: Any, name: str, color: str, dash: str = "solid") -> dict[str, Any]:
    style = {"color": color, "width": 2.5, "dash": dash}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style}
