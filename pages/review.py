from functools import partial

import streamlit as st

from accuracy.coach.coaching import Coaching
from accuracy.engine.plan import Effort
from accuracy.errors import CancelledError
from accuracy.export.formats import FORMATS, export
from accuracy.metric.formula import LICHESS
from accuracy.metric.ratings import BAND_WIDTH, QUANTILES, band_name
from accuracy.review import Review, game_rating
from accuracy.ui import loading, open_game, visitor
from accuracy.ui.intake import intake
from accuracy.ui.jobs import watch
from accuracy.ui.review_board import review_board
from accuracy.ui.widgets import effort_then, error, page_path


def exported(review: Review, coaching: Coaching, suffix: str) -> str:
    return "".join(export([(review, coaching)], suffix))


own_formula = visitor.formula()
loading.follow_address()
box, tools = st.columns([23, 10], vertical_alignment="center")
with box:
    intake("review", "Paste a Lichess link, a PGN or a player's name", loading.load)

# Containers keep the board in one place, whatever comes and goes above it.
with st.container():
    loading.finish_loading()
    loading.show_problems()
    loading.chooser()
status, board, below = (st.container() for _ in range(3))

opened = open_game.current()
if "loading" not in st.session_state and opened.address != st.query_params.get("game"):
    st.session_state.address = opened.address
    st.query_params.from_dict(
        {"game": opened.address, "ply": str(opened.ply)} if opened.address else {}
    )

with tools, st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
    with st.popover("Analyse again", icon=":material/memory:"):
        st.caption("With Stockfish on this machine. More effort comes closer to Lichess.")
        effort_then("Analyse", opened.analyse, Effort.STANDARD)
    rating = None
    if game_rating(opened.game.tags) is None:
        rating = st.popover("Is it good?").radio(
            "Compare with Lichess players rated",
            [band + BAND_WIDTH // 2 for band in QUANTILES],
            None,
            band_name,
            key="band",
            persist_state="session",
        )
    exports = st.popover("Export", icon=":material/download:")

is_own = own_formula != LICHESS and status.toggle(
    "Use my formula from the Lab. Its figures are not Lichess's.",
    key="use_formula",
    persist_state="session",
)
formula = own_formula if is_own else LICHESS
visitor.keep_in_address(formula)
if rating and formula.rating_effect:
    formula = formula.with_values({"assumed_rating": rating})

job, analysis = opened.analysing, opened.analysis
is_analysing = job is not None and job.is_running
review = opened.review(formula)
with status:
    if job and is_analysing:
        watch(job, "analysis", lambda: opened.analysis is not analysis)
    elif job and isinstance(job.error, CancelledError):
        st.info("The analysis was cancelled. Choose “Analyse again” to start it afresh.")
    elif job and job.error:
        error(job.error)

if review:
    coaching = opened.coaching
    with board:
        review_board(opened, review, rating)
    if not is_analysing:
        for suffix, label in zip(
            FORMATS, ("Annotated PGN", "HTML report", "CSV of the moves"), strict=True
        ):
            data = partial(exported, review, coaching, suffix)
            exports.download_button(
                label, data, f"review{suffix}", FORMATS[suffix], on_click="ignore", width="stretch"
            )
        opened.explain(review)
    with below:
        st.page_link(page_path("train"), label="Retry the mistakes", icon=":material/extension:")
        if (job := opened.explaining) and job.error and not isinstance(job.error, CancelledError):
            error(f"The flags cannot be explained. {job.error}")
        elif job and (job.is_running or opened.coaching is not coaching):
            watch(job, "reasons", lambda: opened.coaching is not coaching, every=1)
