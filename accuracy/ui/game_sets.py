"""The sets of games that Insights, the Lab and the trainer work on."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import streamlit as st

from accuracy import samples
from accuracy.errors import AccuracyError
from accuracy.games.game import Game
from accuracy.library.gameset import GameSet
from accuracy.library.store import Library
from accuracy.ui import visitor
from accuracy.ui.loading import Loaded
from accuracy.ui.open_game import open_at, open_stored
from accuracy.ui.widgets import page_path


@st.cache_resource(show_spinner=False)
def sample_set() -> GameSet:
    return GameSet.of(enumerate(samples.games(), 1))


def library_set() -> GameSet:
    library = visitor.library()
    return _library_set(library.path, library.revision)


@st.cache_resource(show_spinner=False, scope="session", max_entries=1)
def _library_set(path: Path, revision: int) -> GameSet:
    library = Library(path)
    try:
        return GameSet.of_rows(library.scored_rows())
    except ValueError as error:
        raise library.database.damaged() from error


@st.cache_resource(
    show_spinner="Reading the moves…", scope="session", max_entries=1, hash_funcs={Loaded: id}
)
def loaded_set(loaded: Loaded) -> tuple[GameSet, Loaded]:
    """Its games that carry evaluations. `loaded` is kept alive with it, so its id stays its own."""

    def games() -> Iterator[tuple[int, Game]]:
        for index, entry in enumerate(loaded.entries):
            with suppress(AccuracyError):
                yield index, entry.game()

    return GameSet.of(games()), loaded


def show_in_review(game: Game, ply: int = 0) -> NoReturn:
    open_at(game, ply)
    st.switch_page(page_path("review"))


def show_stored(source: str, game_id: int, ply: int = 0) -> NoReturn:
    open_stored(source, game_id, ply)
    st.switch_page(page_path("review"))
