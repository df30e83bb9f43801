from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime

import chess
import streamlit as st

from accuracy import samples
from accuracy.games.game import Game
from accuracy.library import training
from accuracy.text import duration
from accuracy.ui import open_game, visitor
from accuracy.ui.game_sets import show_in_review
from accuracy.ui.training import Trainer
from accuracy.viewer import mount
from accuracy.viewer.puzzle_view import puzzle_view

GAME, LIBRARY, SAMPLE = "Open game", "Library", "Sample games"
SIDES = {"Both sides": None, "White": chess.WHITE, "Black": chess.BLACK}

library, opened = visitor.library(), open_game.current()
has_own_game = opened.game is not samples.classic()
sources = [GAME, LIBRARY if library.count() else SAMPLE]
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Train", anchor=False, width="content")
    source = st.segmented_control(
        "Mistakes from",
        sources,
        default=sources[not has_own_game],
        required=True,
        label_visibility="collapsed",
    )
    names = [samples.PLAYER] if source == SAMPLE else library.names
    side = None
    if source == GAME:
        own = opened.game.tags.side_of(names)
        default = next(label for label, color in SIDES.items() if color is own)
        side = SIDES[
            st.segmented_control(
                "Side", list(SIDES), default=default, required=True, label_visibility="collapsed"
            )
        ]
    progress = st.empty()


def games() -> Iterator[tuple[Game, chess.Color | None]]:
    if source == GAME:
        yield (
            replace(opened.game, analysis=None if opened.is_provisional else opened.analysis),
            side,
        )
        return
    for game in samples.games() if source == SAMPLE else library.games():
        if (color := game.tags.side_of(names)) is not None or not names:
            yield game, color


basis = source, side, names, opened.key, opened.is_provisional, id(opened.analysis)
if st.session_state.get("trainer", [None])[0] != basis:
    trainer = Trainer(library, games())
    with st.spinner("Checking a puzzle…"):
        trainer.advance()
    st.session_state.trainer = basis, trainer
trainer = st.session_state.trainer[1]

if attempt := trainer.attempt:
    request = mount.request("puzzle board", attempt.key)
    if request and request.number != attempt.answer.get("number"):
        attempt.play(request, library)
    with st.container(horizontal=True, vertical_alignment="center"):
        attempt.hinted |= st.button("Hint", disabled=attempt.is_over, icon=":material/lightbulb:")
        if st.button("Solution", disabled=attempt.is_over, icon=":material/visibility:"):
            attempt.give_up(library)
            st.rerun()
        if st.button(
            "Next puzzle",
            type="primary" if attempt.is_over else "secondary",
            icon=":material/arrow_forward:",
        ):
            trainer.advance()
            st.rerun()
        if st.button("See it in the game", type="tertiary", icon=":material/chess:"):
            show_in_review(attempt.puzzle.game, attempt.puzzle.ply)
        if attempt.returns:
            wait = (attempt.returns - datetime.now(UTC)).total_seconds()
            st.caption(f"This one returns in {duration(max(wait, 0))}.", width="content")
    view = puzzle_view(
        attempt.puzzle, attempt.key, attempt.verdict, attempt.hinted, attempt.is_over
    )
    mount.show("puzzle board", view | {"answer": attempt.answer})
else:
    st.success(
        "No untried mistakes are left here. Review another game, or import more on Insights."
    )
    st.button("Look again", on_click=st.session_state.pop, args=["trainer"])

tally = training.tally(library)
progress.caption(
    f"{tally.solved:,} solved at once · {tally.scheduled:,} to repeat · {tally.due:,} due now",
    text_alignment="right",
)
