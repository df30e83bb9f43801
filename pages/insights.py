import streamlit as st

from accuracy import samples
from accuracy.coach.moves import Moves
from accuracy.metric.figures import score
from accuracy.metric.formula import LICHESS
from accuracy.ui import game_sets, insights_panels, library_panel, visitor

st.title("Insights", anchor=False)
with st.container():
    library_panel.import_box()
with st.container():
    library_panel.queue_status()

library = visitor.library()
games, source, note = game_sets.library_set(), "library", st.empty()
if not games:
    games, source = game_sets.sample_set(), "sample"
    note.caption(
        "These are 50 Lichess games of a sample player. Import yours above, from Lichess, "
        "Chess.com or a file, and they take over once the first is analysed."
    )

views = ["Player", "Club table", *["Games"] * bool(library.count())]
with st.container(horizontal=True, vertical_alignment="bottom"):
    view = st.segmented_control(
        "View",
        views,
        default=views[0],
        required=True,
        key="view",
        bind="query-params",
        label_visibility="collapsed",
    )
    tools = st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="bottom")
if view == "Games":
    library_panel.game_list()
    st.stop()

formula = visitor.formula()
is_own = formula != LICHESS and tools.toggle(
    "Use my formula", key="use_formula", persist_state="session"
)
figures = score(games.batch, formula) if is_own else games.figures

if view == "Club table":
    insights_panels.club(games, figures)
else:
    saved = (
        {name.lower() for name in library.names}
        if source == "library"
        else {samples.PLAYER.lower()}
    )
    mine = [name for name in games.players if name.lower() in saved]
    names = tools.multiselect(
        "Names",
        games.players,
        mine or games.players[:1],
        placeholder="Choose your names",
        label_visibility="collapsed",
        width=300,
    )
    if source == "library" and names and set(names) != set(mine):
        tools.button(
            "This is me",
            on_click=library.set,
            args=["names", names],
            help="Open on these names, and train on their mistakes",
        )
    with tools:
        moves = insights_panels.filtered(Moves.of(games, figures, names))
    if moves.games.empty:
        st.info("No games match. Choose a player, or loosen the filter.")
    else:
        insights_panels.headline(moves)
        insights_panels.findings(moves, source)
        st.subheader("Explore", anchor=False)
        insights_panels.explorer(moves, source)
st.caption(games.scale_note + " These figures come from your formula, not Lichess's." * is_own)
