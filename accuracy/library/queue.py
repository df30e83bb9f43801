"""Analysing the library's games that lack evaluations.

The queue is simply those games, and each result is stored as it comes, so a crash loses no
finished game and there is no other state to repair.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from accuracy.engine.analyser import Analyser
from accuracy.engine.plan import Effort
from accuracy.engine.pool import Priority
from accuracy.errors import AccuracyError, CancelledError, EngineError, GameError
from accuracy.library.store import Library
from accuracy.progress import Progress
from accuracy.text import counted, duration

_FAILURES_IN_A_ROW = 3


def analyse_waiting(
    library: Library,
    analyser: Analyser,
    effort: Effort,
    progress: Progress,
    is_wanted: Callable[[], bool] = lambda: True,
) -> int:
    """Works until no game waits, and says how many it analysed.

    A game on which the engine fails stays in the queue, and its error is raised at the end.
    """
    stop = Progress()

    def analyse(game_id: int) -> None:
        try:
            game = library.game(game_id)
        except GameError:
            return  # deleted meanwhile
        if game.analysis is None:
            library.save_analysis(game, analyser.analyse(game, effort, stop, Priority.BULK))

    running: dict[Future[None], int] = {}
    waiting: dict[int, int] = {}
    failed: dict[int, EngineError] = {}
    games = plies = failures = 0
    began, listed = time.monotonic(), -1
    with ThreadPoolExecutor(analyser.workers + 1, "queue") as threads:
        try:
            while is_wanted():
                if listed != library.count() or not running:
                    listed, waiting = library.count(), library.waiting()
                free = (i for i in waiting if i not in failed and i not in running.values())
                for game_id in list(islice(free, analyser.workers + 1 - len(running))):
                    running[threads.submit(analyse, game_id)] = game_id
                if not running:
                    break
                text = f"Analysing: {counted(len(waiting), 'game')} to go"
                if plies:
                    rate = (time.monotonic() - began) / plies
                    text += f", about {duration(sum(waiting.values()) * rate)} left"
                progress.report(text, games / (games + len(waiting) or 1))
                for future in wait(running, 0.3, FIRST_COMPLETED).done:
                    game_id = running.pop(future)
                    try:
                        future.result()
                    except EngineError as error:
                        failed[game_id], failures = error, failures + 1
                        if failures == _FAILURES_IN_A_ROW:
                            raise
                    else:
                        games, plies, failures = games + 1, plies + waiting.pop(game_id, 0), 0
        finally:
            stop.cancel()
    if failed:
        raise next(iter(failed.values()))
    return games


class BackgroundQueue:
    """Runs `analyse_waiting` on a thread of its own, whether or not a page is open."""

    def __init__(self, library: Library, analyser: Analyser, is_wanted: Callable[[], bool]) -> None:
        self._library, self._analyser, self._is_wanted = library, analyser, is_wanted
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()
        self._counted = 0, 0
        self.progress = Progress()
        self.error: AccuracyError | None = None

    @property
    def is_running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    @property
    def waiting(self) -> int:
        """Counted only when the library has changed, since every page asks."""
        if (revision := self._library.revision) != self._counted[0]:
            self._counted = revision, len(self._library.waiting())
        return self._counted[1]

    @property
    def is_paused(self) -> bool:
        return self._library.setting("paused", False)

    @property
    def effort(self) -> Effort:
        return self._library.setting("effort", Effort.STANDARD)

    def wake(self) -> None:
        """Starts work, unless it is under way, paused, failed or not needed."""
        with self._lock:
            if self.is_running or self.error or self.is_paused or not self.waiting:
                return
            self.progress = Progress()
            self._thread = threading.Thread(target=self._run, name="queue", daemon=True)
            self._thread.start()

    def pause(self) -> None:
        self._library.set("paused", True)
        self.progress.cancel()
        if self._thread:
            self._thread.join(5)

    def resume(self, effort: Effort) -> None:
        self._library.set("effort", effort)
        self._library.set("paused", False)
        self.error = None
        self.wake()

    def _run(self) -> None:
        try:
            analyse_waiting(
                self._library, self._analyser, self.effort, self.progress, self._is_wanted
            )
        except CancelledError:
            pass
        except AccuracyError as error:
            self.error = error
