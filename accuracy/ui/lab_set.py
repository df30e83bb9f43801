"""The Lab on many games: the two distributions, and fitting the curve."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from accuracy.charts.formula import calibration_chart, distributions
from accuracy.library.gameset import GameSet
from accuracy.metric.calibration import FEWEST_GAMES, Outcomes, fit_slope
from accuracy.metric.figures import Figures
from accuracy.metric.formula import LICHESS, Formula
from accuracy.text import counted
from accuracy.ui.formula_controls import use
from accuracy.ui.lab_game import beside_lichess
from accuracy.ui.widgets import chart, row_picker

_MOVERS = 20


def compare(games: GameSet, ours: Figures) -> None:
    theirs = games.figures
    before, after = theirs.means.accuracy, ours.means.accuracy
    left, right = st.columns(2, wrap=False)
    with left:
        beside_lichess("Mean accuracy", float(np.nanmean(before)), float(np.nanmean(after)), "%")
    with right:
        old, new = (float(np.count_nonzero(f.judgement) / len(games)) for f in (theirs, ours))
        beside_lichess("Flags a game", old, new, "")
    chart(
        distributions(before.ravel(), after.ravel()), "Game accuracy by both formulas", height=240
    )
    note = f"{counted(len(games), 'game')}. {games.scale_note}"
    if unsure := int(np.sum(ours.unconfirmed & (theirs.judgement == 0))):
        note += (
            f" {counted(unsure, 'new flag')} may be the best move, which the source did not give."
        )
    st.caption(note)


def movers(games: GameSet, ours: Figures, show: Callable[[int], None]) -> None:
    """`show` gets the id of the game that is chosen."""
    st.subheader("Games that moved most", anchor=False)
    before, after = games.figures.means.accuracy.ravel(), ours.means.accuracy.ravel()
    change = np.nan_to_num(after - before)
    if not change.any():
        st.caption("None: both formulas give every game the same accuracy.")
        return
    order = np.argsort(-np.abs(change))[:_MOVERS]
    chosen = games.games.iloc[order // 2]
    frame = pd.DataFrame(
        {
            "id": chosen["id"],
            "White": chosen["white"],
            "Black": chosen["black"],
            "Date": chosen["date"],
            "Side": np.where(order % 2, "Black", "White"),
            "Lichess": before[order],
            "Yours": after[order],
            "Change": change[order],
        }
    ).round(1)
    ids = frame["id"].tolist()
    row_picker(frame, "Games that moved most", "movers", lambda row: show(ids[row]), height=283)


def fit(games: GameSet, formula: Formula) -> None:
    st.subheader("Fit the curve", anchor=False)
    st.caption(
        "Lichess fitted its slope to players rated 2300. Below that, an advantage wins less "
        "often. This finds the slope that best predicts how these games ended."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        band = st.slider("Mean rating of the players", 0, 3000, (0, 3000), 100, width=360)
        is_wanted = st.button("Fit the slope")
    request = id(games), band
    if is_wanted:
        rating = games.games[["white_rating", "black_rating"]].mean(axis=1).to_numpy()
        chosen = (band == (0, 3000)) | ((band[0] <= rating) & (rating <= band[1]))
        outcomes = Outcomes.of(games.batch, np.where(chosen, games.points, np.nan), formula)
        found = fit_slope(outcomes)
        st.session_state.fit = (
            request,
            outcomes.games,
            found,
            found and calibration_chart(outcomes, found),
        )
    if st.session_state.get("fit", [None])[0] != request:
        return
    _, count, found, figure = st.session_state.fit
    if found is None:
        cause = (
            f"Fitting needs at least {FEWEST_GAMES}."
            if count < FEWEST_GAMES
            else "No slope fits their results."
        )
        st.info(f"{counted(count, 'finished game')} in that band. {cause} Widen it, or add games.")
        return
    st.markdown(
        f"The slope is **{found.slope:.5f}** (95% interval {found.low:.5f} to {found.high:.5f}, "
        f"from {counted(count, 'game')}). Lichess uses {LICHESS.slope:.5f}."
    )
    fitted = replace(formula, slope=round(found.slope, 6), rating_effect=0, scale_correction=0)
    st.button("Use this slope", on_click=use, args=[fitted], type="primary")
    chart(figure, "Predicted against actual score")
