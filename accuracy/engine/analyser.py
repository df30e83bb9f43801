"""The engine as the rest of the program sees it."""

import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self
from weakref import WeakValueDictionary

import msgspec

from accuracy import settings
from accuracy.engine.cache import Cache
from accuracy.engine.locate import engine_scale, ensure_engine, find_engine
from accuracy.engine.plan import PLAN_VERSION, Effort
from accuracy.engine.pool import Pool, Priority, usable_cores
from accuracy.engine.search import Listener, survey_game
from accuracy.engine.uci import Result, Task
from accuracy.errors import CancelledError, EngineError
from accuracy.games.analysis import Analysis
from accuracy.games.game import Game
from accuracy.games.records import dump_analysis, load_analysis
from accuracy.progress import Progress

_RETRY_SECONDS = 20
_load_results = msgspec.json.Decoder(list[Result]).decode


class Analyser:
    """Analyses games for any number of threads. No engine starts until one is needed.

    Use it in a `with` block, or `close` it.
    """

    def __init__(
        self,
        workers: int | None = None,
        *,
        cache: bool = True,
        on_notice: Callable[[str], None] | None = None,
    ) -> None:
        self.workers = workers or usable_cores()
        self._cache = Cache(settings.home() / "cache.sqlite" if cache else None, on_notice)
        self._on_notice = on_notice
        self._pool: Pool | None = None
        self._name: str | None = None
        self._failure: tuple[str, float] | None = None
        self._lock = threading.Lock()
        self._turns: WeakValueDictionary[tuple[Task, ...], threading.Lock] = WeakValueDictionary()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        if self._pool:
            self._pool.close()

    @property
    def scale(self) -> float | None:
        """The scale of the scores that `search` gives."""
        return engine_scale(self._known_name() or self.engine_name())

    def engine_name(self, progress: Progress | None = None) -> str:
        if self._name is None:
            # Otherwise every game of a long file would wait for the same failure.
            if self._failure and time.monotonic() < self._failure[1]:
                raise EngineError(self._failure[0])
            try:
                self._name = self.pool(progress).name
            except EngineError as error:
                self._failure = str(error), time.monotonic() + _RETRY_SECONDS
                raise
            if key := _program_key():
                self._cache.put((key, self._name.encode()))
        return self._name

    def pool(self, progress: Progress | None = None) -> Pool:
        with self._lock:
            if self._closed:
                raise CancelledError
            if self._pool is None:
                path = ensure_engine(progress or Progress(self._on_notice))
                self._pool = self._start(path)
            return self._pool

    def cached(self, game: Game, effort: Effort) -> Analysis | None:
        """An earlier analysis by the same engine, found without starting it."""
        name = self._known_name()
        return self._cache.get(_game_key(game, name, effort), load_analysis) if name else None

    def analyse(
        self,
        game: Game,
        effort: Effort = Effort.STANDARD,
        progress: Progress | None = None,
        priority: Priority = Priority.REVIEW,
        on_provisional: Listener | None = None,
    ) -> Analysis:
        """The engine's scores in its own centipawns. The same for any number of workers."""
        if analysis := self.cached(game, effort):
            return analysis
        progress = progress or Progress(self._on_notice)
        name = self.engine_name(progress)
        analysis = self._search_game(game, effort, progress, priority, on_provisional)
        self._cache.put((_game_key(game, name, effort), dump_analysis(analysis)))
        return analysis

    def search(
        self, tasks: Sequence[Task], progress: Progress, priority: Priority
    ) -> list[list[Result]]:
        """Single positions, for explanations and tried moves."""
        if not tasks:
            return []
        name = self._known_name() or self.engine_name(progress)
        # Visitors who open the same game wait for one search, and then find it in the cache.
        with progress.holding(self._turns.setdefault(tuple(tasks), threading.Lock())):
            known = {task: self._cache.get((name, task), _load_results) for task in tasks}
            if new := [task for task in known if known[task] is None]:
                known |= zip(new, self.pool(progress).run(new, priority, progress), strict=True)
                self._cache.put(*(((name, task), msgspec.json.encode(known[task])) for task in new))
        return [known[task] or [] for task in tasks]

    def _start(self, path: str) -> Pool:
        return Pool(path, self.workers)

    def _search_game(
        self,
        game: Game,
        effort: Effort,
        progress: Progress,
        priority: Priority,
        on_provisional: Listener | None,
    ) -> Analysis:
        survey = survey_game(game, effort, self.pool(), progress, priority, on_provisional)
        return survey.analysis(effort)

    def _known_name(self) -> str | None:
        if self._name is None and (key := _program_key()):
            return self._cache.get(key, bytes.decode)
        return self._name


def _program_key() -> tuple[object, ...] | None:
    if not (found := find_engine()):
        return None
    path = Path(found).resolve()
    status = path.stat()
    return "name", bytes(path), status.st_size, status.st_mtime_ns


def _game_key(game: Game, engine: str, effort: Effort) -> tuple[object, ...]:
    moves = [move.uci() for move in game.moves]
    # The result decides whether a final repetition ended the game.
    is_decisive = game.tags.points in (0, 1)
    start = game.start.fen(), game.start.chess960
    return "game", PLAN_VERSION, engine, effort, start, moves, is_decisive
