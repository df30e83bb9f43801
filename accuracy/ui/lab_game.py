"""The Lab on one game: both formulas side by side, and the working."""

import chess
import numpy as np
import pandas as pd
import streamlit as st

from accuracy.charts.formula import game_chart
from accuracy.coach.context import costliest
from accuracy.metric.accuracy import windows
from accuracy.metric.judgement import Judgement
from accuracy.review import Review
from accuracy.text import counted
from accuracy.ui.widgets import chart, literal, table


def beside_lichess(name: str, theirs: float | None, own: float | None, unit: str) -> None:
    if own is None or theirs is None:
        st.metric(literal(name), "–", border=True)
        return
    st.metric(
        literal(name),
        f"{own:.1f}{unit}",
        f"{own - theirs:+.1f}" if own != theirs else "same",
        delta_color="off",
        delta_arrow="off",
        delta_description=f"Lichess {theirs:.1f}{unit}",
        border=True,
    )


def accuracies(lichess: Review, ours: Review) -> None:
    for column, color in zip(st.columns(2, wrap=False), chess.COLORS, strict=True):
        theirs, own = lichess.player(color).accuracy, ours.player(color).accuracy
        with column:
            beside_lichess(ours.player(color).name, theirs, own, "%")
    chart(game_chart(lichess, ours), "The game's Win% by both formulas", height=240)


def changed_flags(lichess: Review, ours: Review) -> None:
    st.subheader("Flags that change", anchor=False)
    changed = [
        (a, b) for a, b in zip(lichess.moves, ours.moves, strict=True) if a.judgement != b.judgement
    ]
    if not changed:
        st.caption(f"None: both formulas flag the same {counted(len(ours.flagged()), 'move')}.")
        return
    unsure = "The source gave no best move. If this was it, there is no flag."
    rows = [
        (
            ours.game.label(b.ply),
            _flag(a.judgement),
            _flag(b.judgement),
            unsure * bool(ours.figures.unconfirmed[b.ply]),
        )
        for a, b in changed
    ]
    table(pd.DataFrame(rows, columns=["Move", "Lichess", "Yours", "Note"]), "Changed flags")


def working(review: Review) -> None:
    st.subheader("The working", anchor=False)
    means, share = review.figures.means, review.formula.harmonic_share
    for side, (column, color) in enumerate(zip(st.columns(2), chess.COLORS, strict=True)):
        if review.player(color).accuracy is None:
            continue
        column.markdown(
            f"**{literal(review.player(color).name)}**  \n"
            f"{1 - share:.0%} of the weighted mean **{means.weighted[0, side]:.2f}** + "
            f"{share:.0%} of the harmonic mean **{means.harmonic[0, side]:.2f}** = "
            f"**{means.accuracy[0, side]:.2f}**"
        )
        rows = [
            f"| {literal(review.label(move))} | {move.accuracy:.1f} | {without:.1f} |"
            for move, without in costliest(review, color)
        ]
        if rows:
            header = ["| Costliest moves | Its accuracy | Game without it |", "|---|--:|--:|"]
            column.markdown("\n".join(header + rows))
    st.caption(
        "Each move, from the mover's side. Its weight is how much White's Win% varied over its "
        "window, a run of positions. A move without a weight counts in neither mean."
    )
    table(_every_move(review), "Working", height=320)


def _flag(judgement: Judgement | None) -> str:
    return f"{judgement.suffix} {judgement.label}" if judgement else "no flag"


def _every_move(review: Review) -> pd.DataFrame:
    figures, layout = review.figures, review.batch.layout
    size, last = windows(layout, review.formula)
    sign, lead = layout.sign[1:], figures.win - 50
    columns = {
        "Move": [review.label(move) for move in review.moves],
        "Centipawns before": sign * figures.cp[:-1] + 0,
        "Centipawns after": sign * figures.cp[1:] + 0,
        "Win% before": 50 + sign * lead[:-1],
        "Win% after": 50 + sign * lead[1:],
        "Drop": np.maximum(figures.drop[1:], 0),
        "Accuracy": figures.accuracy[1:],
        "Window": [
            f"{end - length + 1}–{end}" for length, end in zip(size[1:], last[1:], strict=True)
        ],
        "Weight": figures.weight[1:],
    }
    return pd.DataFrame(columns).round(2)
