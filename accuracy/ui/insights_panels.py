"""The Insights page's findings, explorer and club table."""

import numpy as np
import streamlit as st

from accuracy.charts.insights import bars
from accuracy.coach.club import club_table
from accuracy.coach.explorer import METRICS, explore, list_moves
from accuracy.coach.findings import find_weak_spots
from accuracy.coach.moves import DIMENSIONS, Moves
from accuracy.library.gameset import GameSet
from accuracy.metric.batch import Bools
from accuracy.metric.figures import Figures
from accuracy.text import counted, whole
from accuracy.ui.game_sets import show_stored
from accuracy.ui.widgets import chart, literal, row_picker, table


def filtered(moves: Moves) -> Moves:
    games = moves.games
    keep = np.ones(len(games), bool)
    with st.popover("Filter", icon=":material/filter_list:"):
        left, right = st.columns(2)
        if since := left.date_input("From", None, min_value="1800-01-01"):
            keep &= games["date"] >= f"{since:%Y.%m.%d}"
        if until := right.date_input("To", None, min_value="1800-01-01"):
            keep &= (games["date"] <= f"{until:%Y.%m.%d}") & (games["date"] != "")
        for column in ("speed", "colour", "source", "opening", "opponent"):
            options = list(games[column].value_counts().index)
            if chosen := st.multiselect(
                column.title(), options, placeholder="Any", key=f"filter {column}"
            ):
                keep &= games[column].isin(chosen)
    return moves if keep.all() else moves.only(np.asarray(keep))


def headline(moves: Moves) -> None:
    games = moves.games
    figures = {
        "Games": f"{len(games):,}",
        "Score": whole(100 * games["points"].mean(), "%"),
        "Game accuracy": whole(games["accuracy"].mean(), "%"),
        "Errors per game": f"{moves.is_error().sum() / len(games):.1f}",
    }
    with st.grid(4, min_column_width=150):
        for name, value in figures.items():
            st.metric(name, value, border=True)


def findings(moves: Moves, source: str) -> None:
    found = find_weak_spots(moves)
    if not found:
        st.info(
            f"No weak spot stands out from chance in {counted(len(moves.games), 'game')}. "
            "More games will show smaller ones."
        )
    for rank, finding in enumerate(found):
        with st.container(border=True):
            excess = finding.loss - finding.elsewhere
            st.markdown(
                f"**You {'also lose more' if rank else 'lose most'} {literal(finding.where)}.**"
            )
            st.caption(
                f"{finding.loss:.1f} points of Win% a move, against {finding.elsewhere:.1f} "
                f"otherwise (a gap of {excess:.1f} ± {finding.margin:.1f}). From "
                f"{counted(int(finding.chosen.sum()), 'move')} in {counted(finding.games, 'game')}."
            )
            if st.toggle("Show the moves", key=f"finding {finding.where}"):
                _move_list(moves, finding.chosen, source, f"Moves behind finding {rank + 1}")


def explorer(moves: Moves, source: str) -> None:
    left, right = st.columns(2, wrap=False)
    name = left.selectbox("Show", list(METRICS), key="metric", bind="query-params")
    dimension = right.selectbox("By", list(DIMENSIONS), key="by", bind="query-params")
    metric, buckets = METRICS[name], DIMENSIONS[dimension](moves)
    result = explore(moves, metric, buckets)
    st.caption(f"{metric.meaning} Whiskers are 95% intervals. Click a bar for its moves.")
    if result.empty:
        st.info("These games do not record that.")
        return
    groups = dict(zip(result.index, result["Group"], strict=True))
    chart_key, group_key = (
        f"bars {name} {dimension}",
        f"group {dimension} {hash(tuple(groups.items()))}",
    )

    def choose_bar() -> None:
        points = st.session_state[chart_key].selection.points
        st.session_state[group_key] = result.index[points[0]["point_index"]] if points else None

    figure = bars(result, name, metric.unit, dimension)
    chart(
        figure,
        f"{name} by {dimension}",
        key=chart_key,
        on_select=choose_bar,
        selection_mode="points",
    )
    code = st.selectbox(
        "List the moves of", list(groups), None, groups.__getitem__, group_key, placeholder="A bar"
    )
    if code is not None:
        chosen = (buckets.codes == code) & ~np.isnan(metric.values(moves))
        _move_list(moves, chosen, source, "Moves")
    with st.expander("As a table"):
        table(result.round(2), f"{name} by {dimension}")


def club(games: GameSet, figures: Figures) -> None:
    names = [*games.games["origin"].unique(), *games.games["event"].value_counts().index]
    within = st.selectbox(
        "File, tournament or event",
        [*filter(None, dict.fromkeys(names))],
        None,
        placeholder="All games",
    )
    table(club_table(games, figures, within), "Club table")
    st.caption(
        "Accuracy depends on the opponents and on the kind of game, and is no sign of cheating."
    )


def _move_list(moves: Moves, chosen: Bools, source: str, name: str) -> None:
    frame = list_moves(moves, chosen)
    st.caption(f"{counted(len(frame), 'move')}, costliest first. Each opens in Review.")

    def show(row: int) -> None:
        game_id, ply = (int(frame[column].iloc[row]) for column in ("id", "ply"))
        show_stored(source, game_id, ply)

    row_picker(frame, name, f"{name} {len(frame)}", show, height=283)
