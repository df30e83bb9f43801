"""Importing games, the analysis queue, and the library's list."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from accuracy.export.library import library_pgn
from accuracy.library.importing import Imported, Importer, accounts
from accuracy.progress import Progress
from accuracy.text import counted
from accuracy.ui import visitor
from accuracy.ui.access import is_shared
from accuracy.ui.game_sets import show_stored
from accuracy.ui.intake import Wanted, intake
from accuracy.ui.jobs import Job, watch
from accuracy.ui.widgets import effort_then, error, literal, table


def import_box() -> None:
    intake(
        "import",
        "Import games: a player's name, a link or PGN",
        lambda wanted: _start(lambda importer: _add(importer, wanted)),
    )
    if "importing" not in st.session_state:
        return
    job, tally = st.session_state.importing
    if job.takes_a_while():
        watch(job, "import")
        return
    if tally.added or tally.known or not (tally.refused or job.error):
        st.success(str(tally), icon=":material/check:")
    if job.error or len(tally.problems) == 1:
        error(job.error or tally.problems[0])
    if len(tally.problems) > 1:
        with st.expander(
            f"Why {counted(tally.refused, 'game')} were refused", expanded=not tally.added
        ):
            st.text("\n".join(tally.problems))
    if job.error or tally.problems:
        st.button("Dismiss", on_click=st.session_state.pop, args=["importing", None])
    else:
        del st.session_state.importing


def queue_status() -> None:
    queue = visitor.queue()
    queue.wake()
    if queue.is_running:
        _queue_progress()
    elif waiting := queue.waiting:
        if queue.error:
            error(queue.error)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Analysis is paused: {counted(waiting, 'game')} to go.", width="content")
            effort_then("Resume", queue.resume, queue.effort)


def game_list() -> None:
    library = visitor.library()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        words = st.text_input(
            "Search",
            placeholder="Player, event, date, opening or result",
            icon=":material/search:",
            live=True,
        )
        if names := accounts(library):
            query = visitor.query()
            help_text = literal("Fetch the new games of " + ", ".join(names))
            st.button(
                "Sync",
                icon=":material/sync:",
                help=help_text,
                on_click=_start,
                args=[lambda i: i.sync(query)],
            )
        st.download_button(
            "Export all",
            lambda: "".join(library_pgn(library)),
            "library.pgn",
            on_click="ignore",
            icon=":material/download:",
        )
    games, waiting = library.search(words), library.waiting()
    rows = [
        (i, g.date, g.white, g.black, g.result, g.event, g.opening, i not in waiting)
        for i, g in games.items()
    ]
    frame = pd.DataFrame(
        rows, columns=["id", "Date", "White", "Black", "Result", "Event", "Opening", "Analysed"]
    )
    # The key drops a selection once its rows mean other games.
    chosen = table(
        frame,
        "Library",
        key=f"library {hash(tuple(games))}",
        on_select="rerun",
        selection_mode="multi-row",
    )
    ids = [int(frame["id"].iloc[row]) for row in chosen.selection.rows]
    with st.container(horizontal=True):
        if st.button("Open in Review", disabled=len(ids) != 1, type="primary"):
            show_stored("library", ids[0])
        if st.button(f"Delete {counted(len(ids), 'game')}" if ids else "Delete", disabled=not ids):
            _confirm_deletion(ids)


@st.dialog("Delete games?")
def _confirm_deletion(ids: list[int]) -> None:
    st.write(f"This removes {counted(len(ids), 'game')} with their analyses and puzzles, for good.")
    if st.button("Delete for good", type="primary"):
        visitor.library().delete(ids)
        st.rerun()


@st.fragment(run_every=1)
def _queue_progress() -> None:
    queue = visitor.queue()
    if not queue.is_running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.progress(queue.progress.fraction, queue.progress.text or "Starting the engine…")
        if st.button("Pause", icon=":material/pause:"):
            queue.pause()
            st.rerun()


def _add(importer: Importer, wanted: Wanted) -> None:
    if wanted.link:
        importer.add_link(wanted.link, wanted.query)
    else:
        # Listed first, so that an upload past a limit is refused whole and at once.
        importer.add(list(wanted.entries(importer.progress)))


def _start(task: Callable[[Importer], None]) -> None:
    library, queue, capped, tally = visitor.library(), visitor.queue(), is_shared(), Imported()

    def work(progress: Progress) -> None:
        try:
            task(Importer(library, progress, capped, tally))
        finally:
            queue.wake()

    st.session_state.importing = Job(work), tally
