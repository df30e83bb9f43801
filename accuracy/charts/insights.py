"""The explorer's chart."""

import pandas as pd

from accuracy.charts.style import OURS, REFERENCE, Figure, figure, literal


def bars(table: pd.DataFrame, metric: str, unit: str, dimension: str) -> Figure:
    """A bar for each row of `explorer.explore`, with its interval."""
    value = table["Value"].to_numpy()
    sample = "%{customdata[0]:,} moves in %{customdata[1]:,} games"
    trace = {
        "type": "bar",
        "x": [literal(label) for label in table["Group"]],
        "y": value,
        "customdata": table[["Moves", "Games"]].to_numpy(),
        "hovertemplate": f"%{{y:.1f}}{unit}<br>{sample}<extra></extra>",
        "marker": {"color": OURS},
        "error_y": {
            "type": "data",
            "array": table["High"].to_numpy() - value,
            "arrayminus": value - table["Low"].to_numpy(),
            "color": REFERENCE,
            "thickness": 1.5,
        },
    }
    x = {"title": dimension, "type": "category"}
    return figure([trace], x, {"title": metric, "ticksuffix": unit}, height=340, dragmode=False)
