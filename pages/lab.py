import streamlit as st

from accuracy.charts.formula import accuracy_chart, win_chart
from accuracy.metric.figures import score
from accuracy.metric.formula import LICHESS
from accuracy.review import game_rating
from accuracy.ui import formula_controls, game_sets, lab_game, lab_set, loading, open_game, visitor
from accuracy.ui.widgets import chart, literal

GAME, LOADED, LIBRARY, SAMPLE = "Open game", "Loaded games", "Library", "Sample games"

formula = visitor.formula()
visitor.keep_in_address(formula)

st.title("Formula lab", anchor=False)
st.caption("Change how accuracy is worked out, and see it beside Lichess's formula.")
controls, results = st.columns([1, 3], gap="medium")
with controls:
    formula_controls.sliders()

with results:
    formula_controls.presets()
    loaded, opened = loading.loaded(), open_game.current()
    sources = [GAME, *[LOADED] * bool(loaded), LIBRARY, SAMPLE]
    source = st.segmented_control(
        "Work on", sources, default=GAME, required=True, label_visibility="collapsed"
    )
    review = games = figures = None
    if source == GAME:
        if opened.analysis is None or opened.is_provisional:
            st.info("The open game has no finished analysis yet. See Review, or choose a set.")
        elif review := opened.review(formula):
            lichess = review.with_formula(LICHESS)
            lab_game.accuracies(lichess, review)
            if formula.rating_effect and game_rating(opened.game.tags) is None:
                st.caption(
                    f"{literal(opened.game.tags.title)} has no Lichess ratings, so it is scored "
                    f"at {formula.assumed_rating}. Choose another under Win%."
                )
    else:
        if source == LOADED and loaded:
            games, _ = game_sets.loaded_set(loaded)
        else:
            games = game_sets.library_set() if source == LIBRARY else game_sets.sample_set()
        if games:
            figures = games.figures if formula == LICHESS else score(games.batch, formula)
            lab_set.compare(games, figures)
        else:
            st.info("None of these games is analysed yet. Import and analyse them on Insights.")

    left, right = st.columns(2)
    with left:
        chart(
            win_chart(formula, review.slope if review else None), "Win% by evaluation", height=250
        )
    with right:
        chart(accuracy_chart(formula), "Move accuracy by Win% lost", height=250)

    if review:
        lab_game.changed_flags(lichess, review)
        lab_game.working(review)
        st.caption("To fit the curve to real results, work on a set of games.")
    elif games and figures:

        def show(game_id: int) -> None:
            st.session_state.use_formula = True
            if source == LOADED and loaded:
                game_sets.show_in_review(loaded.entries[game_id].game())
            game_sets.show_stored("library" if source == LIBRARY else "sample", game_id)

        lab_set.movers(games, figures, show)
        lab_set.fit(games, formula)
