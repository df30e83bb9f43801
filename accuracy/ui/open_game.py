"""The game open in Review, with the engine's work on it. The Lab and the trainer read it too."""

import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace

import chess
import streamlit as st

from accuracy import samples
from accuracy.api import Options
from accuracy.coach.coaching import Coaching, explain_flags, find_only_moves
from accuracy.coach.probe import Probe
from accuracy.engine.plan import Effort
from accuracy.engine.pool import Priority
from accuracy.errors import AccuracyError, LibraryError
from accuracy.games.analysis import Analysis
from accuracy.games.game import Game
from accuracy.library.store import Library
from accuracy.metric.formula import Formula
from accuracy.metric.judgement import Judgement
from accuracy.progress import Progress
from accuracy.review import Review
from accuracy.ui import services, visitor
from accuracy.ui.jobs import Job

_LOOKING = "Looking for the reasons behind the flags…"
_FIRST_CURVE_SECONDS = 1.0
_DRAWING_SECONDS = 0.6  # for which the browser needs the cores more than the reasons do


@dataclass
class OpenGame:
    game: Game
    ply: int = 0
    color: chess.Color = chess.WHITE  # at the bottom of the board
    address: str | None = None  # the `?game=` that opens it again
    key: str = field(default_factory=lambda: secrets.token_hex(8))
    analysis: Analysis | None = None
    analysing: Job[None] | None = None
    is_provisional: bool = False
    coaching: Coaching = field(default_factory=Coaching)
    explaining: Job[None] | None = None
    _explained: Review | None = None
    _review: Review | None = None
    _reviewed: Analysis | None = None

    def review(self, formula: Formula) -> Review | None:
        """The same object for as long as the analysis and the formula stay the same."""
        if (analysis := self.analysis) is None:
            return None
        if not self._review or self._reviewed is not analysis or self._review.formula != formula:
            self._review, self._reviewed = (
                Options(formula=formula).review(self.game, analysis),
                analysis,
            )
        return self._review

    def analyse(self, effort: Effort) -> None:
        """Returns once there is a first curve to show, or after a moment."""
        self.stop()
        earlier, has_curve, library = self.analysis, threading.Event(), _own_library()

        def show(analysis: Analysis | None, is_provisional: bool = True) -> None:
            self.analysis, self.is_provisional = analysis, is_provisional
            has_curve.set()

        def work(progress: Progress) -> None:
            try:
                analysis = services.analyser().analyse(
                    self.game, effort, progress, on_provisional=show
                )
            except AccuracyError:
                # Half an analysis is no review.
                show(earlier, is_provisional=False)
                raise
            show(analysis, is_provisional=False)
            with suppress(LibraryError):  # Insights reports it, and the cache has the result
                if library:
                    library.save_analysis(self.game, analysis)

        self.coaching, self.explaining, self._explained = Coaching(), None, None
        self.analysing = Job(work)
        has_curve.wait(_FIRST_CURVE_SECONDS)

    def explain(self, review: Review) -> None:
        """Starts looking for reasons and only moves, unless that was done for this review."""
        if self.is_provisional or self._explained is review:
            return
        if self.explaining:
            self.explaining.progress.cancel()

        def work(progress: Progress) -> None:
            progress.report(_LOOKING)
            progress.sleep(_DRAWING_SECONDS)
            probe = Probe(services.analyser(), review.analysis.scale, Priority.COACH, progress)
            # The worst first. Each pass finds the earlier one's searches in the cache.
            for done, least in enumerate(reversed(Judgement)):
                progress.report(_LOOKING, (done + 0.4) / 4)
                flagged = [move for move in review.flagged() if (move.judgement or 0) >= least]
                self.coaching = reasons = explain_flags(review, probe, flagged)
            progress.report("Looking for only moves…", 0.85)
            self.coaching = replace(reasons, only_moves=find_only_moves(review, probe))

        self._explained, self.explaining = review, Job(work)

    def stop(self) -> None:
        for job in (self.analysing, self.explaining):
            if job:
                job.stop()


def current() -> OpenGame:
    """The bundled classic, until another game is opened."""
    if "open game" not in st.session_state:
        open_game(samples.classic(), ply=samples.CLASSIC_PLY)
    opened: OpenGame = st.session_state["open game"]
    return opened


def open_game(
    game: Game, ply: int | None = None, color: chess.Color | None = None, address: str | None = None
) -> None:
    """Starts the engine if the game has no evaluations."""
    if earlier := st.session_state.get("open game"):
        earlier.stop()
    if color is None:
        color = game.tags.side_of(_own_names()) != chess.BLACK
    opened = OpenGame(game, min(ply or 0, game.plies), color, address, analysis=game.analysis)
    st.session_state["open game"] = opened
    if game.analysis is None:
        opened.analyse(Effort.STANDARD)


def open_at(game: Game, ply: int, address: str | None = None) -> None:
    """Shows a move from the side that played it."""
    open_game(game, ply, game.mover(ply) if ply else None, address)


def open_stored(source: str, game_id: int, ply: int) -> None:
    """`source` is `library` or `sample`."""
    game = visitor.library().game(game_id) if source == "library" else samples.game(game_id)
    open_at(game, ply, f"{source}:{game_id}")


def _own_library() -> Library | None:
    with suppress(LibraryError):
        return visitor.library()
    return None


def _own_names() -> list[str]:
    with suppress(LibraryError):
        return visitor.library().names
    return []
