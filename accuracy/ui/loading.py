"""Getting games onto the Review page: from the box, the address, and the chooser."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import chess
import numpy as np
import streamlit as st

from accuracy.errors import AccuracyError
from accuracy.games.entry import Entry
from accuracy.games.links import Link
from accuracy.games.openings import name_first_moves
from accuracy.progress import Progress
from accuracy.text import counted
from accuracy.ui.intake import Wanted, interpret
from accuracy.ui.jobs import Job, watch
from accuracy.ui.open_game import open_game, open_stored
from accuracy.ui.widgets import error, literal, row_picker

if TYPE_CHECKING:
    import pandas as pd

_GAMES_TRIED_FIRST = 20
_PROBLEMS_SHOWN = 3


@dataclass(eq=False)
class Loaded:
    """The games of one paste, upload or link. Their moves are read when they are opened."""

    entries: list[Entry]
    problems: list[str] = field(default_factory=list)
    link: Link | None = None
    picks: int = 0

    @cached_property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [
            (
                *(
                    number,
                    tags.player(chess.WHITE),
                    tags.player(chess.BLACK),
                    tags.result,
                    tags.date,
                ),
                *(tags.known("Event"), _opening(entry), entry.refusal or ""),
            )
            for number, entry in enumerate(self.entries, 1)
            for tags in [entry.tags]
        ]
        table = pd.DataFrame(
            rows, columns=["#", "White", "Black", "Result", "Date", "Event", "Opening", "Refused"]
        )
        return table if table["Refused"].any() else table.drop(columns="Refused")


def loaded() -> Loaded | None:
    found: Loaded | None = st.session_state.get("loaded")
    return found


def load(wanted: Wanted, ply: int | None = None) -> None:
    def work(progress: Progress) -> Loaded:
        result = Loaded([], link=wanted.link)
        for entry in wanted.entries(progress):
            if entry.problem:
                result.problems.append(str(entry.problem))
            else:
                result.entries.append(entry)
            progress.report(f"Found {counted(len(result.entries), 'game')}…", progress.fraction)
        return result

    if earlier := st.session_state.get("loading"):
        earlier[0].progress.cancel()
    st.session_state.problems = []
    st.session_state.loading = Job(work), ply


def follow_address() -> None:
    """Opens `?game=LINK&ply=N`, once. `library:N` and `sample:N` are what Insights links to."""
    address = st.query_params.get("game")
    if not address or address == st.session_state.get("address"):
        return
    number = st.query_params.get("ply", "")
    ply = int(number) if re.fullmatch("[0-9]{1,4}", number) else None
    if stored := re.fullmatch("(library|sample):([0-9]{1,15})", address):
        try:
            open_stored(stored[1], int(stored[2]), ply or 0)
        except AccuracyError as problem:
            st.session_state.problems = [str(problem)]
    elif wanted := interpret("review", address, links_only=True):
        load(wanted, ply)
    st.session_state.address = address


def finish_loading() -> None:
    """Shows the progress of a load, or opens its first game."""
    if "loading" not in st.session_state:
        return
    job, ply = st.session_state.loading
    if job.takes_a_while():
        watch(job, "loading")
        return
    if job.error:
        st.session_state.problems = [str(job.error)]
    else:
        _open_first(job.result, ply)
    del st.session_state.loading


def show_problems() -> None:
    problems = st.session_state.get("problems", [])
    for problem in problems[:_PROBLEMS_SHOWN]:
        error(problem)
    if len(problems) > _PROBLEMS_SHOWN:
        with st.expander(f"{len(problems) - _PROBLEMS_SHOWN} more"):
            st.text("\n".join(problems[_PROBLEMS_SHOWN:1000]))


def chooser() -> None:
    if not (games := loaded()):
        return
    label = f"Choose among {counted(len(games.entries), 'game')}"
    # It closes once a game is picked, to bring the board into view.
    key = f"{id(games)} {games.picks}"
    with st.expander(literal(label), not games.picks, key=f"games {key}", icon=":material/list:"):
        words = st.text_input(
            "Search the games",
            placeholder="Search by player, event, date, opening or result",
            icon=":material/search:",
            label_visibility="collapsed",
            live=True,
        )
        found = search(games.table, words)

        def show(row: int) -> None:
            games.picks += 1
            st.session_state.problems = []
            _open(games.entries[found.index[row]], games, st.session_state.problems)
            st.rerun()

        height = min(35 * len(found) + 38, 213)
        row_picker(found, "Games", f"chooser {key} {words}", show, height=max(height, 73))


def search(table: "pd.DataFrame", words: str) -> "pd.DataFrame":
    """The rows in which every word occurs."""
    columns = table.select_dtypes(exclude="number")
    for word in words.split():
        hits = [columns[name].str.contains(word, case=False, regex=False) for name in columns]
        columns = columns.loc[np.any(hits, axis=0)]
    return table.loc[columns.index]


def _opening(entry: Entry) -> str:
    tags = entry.tags
    name = tags.known("Opening") or name_first_moves(entry.first_moves)
    return f"{tags.known('ECO')} {name}".strip()


def _open_first(result: Loaded, ply: int | None) -> None:
    if result.entries:
        st.session_state.loaded = result if len(result.entries) > 1 else None
    problems = st.session_state.problems = list(result.problems)
    for entry in result.entries[:_GAMES_TRIED_FIRST]:
        if _open(entry, result, problems, ply):
            break


def _open(entry: Entry, source: Loaded, problems: list[str], ply: int | None = None) -> bool:
    try:
        game = entry.game()
    except AccuracyError as problem:
        problems.append(str(problem))
        return False
    link = source.link
    if link is None:
        open_game(game, ply)
        return True
    color = link.color
    if link.kind == "player":
        color = game.tags.side_of([link.id])
    address = link.address or (game.tags.lichess_id and f"lichess.org/{game.tags.lichess_id}")
    open_game(game, link.ply if ply is None else ply, color, address)
    return True
