"""The same analysis on a Dask cluster, a whole game to a task."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from accuracy.engine.analyser import Analyser
from accuracy.engine.plan import PLAN_VERSION, Effort
from accuracy.engine.pool import Pool, Priority
from accuracy.engine.search import Listener
from accuracy.errors import EngineError
from accuracy.games.analysis import Analysis
from accuracy.games.game import Game
from accuracy.progress import Progress
from accuracy.text import shorten

WAIT_FOR_WORKERS_SECONDS = 30


class ClusterAnalyser(Analyser):
    """Uses only workers whose engine and search plan are this machine's."""

    def __init__(
        self, address: str, *, cache: bool = True, on_notice: Callable[[str], None] | None = None
    ) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise EngineError("--cluster needs Dask: install with the extra [cluster].") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError):
            raise EngineError(f"No Dask scheduler answers at {shorten(address, 80)}.") from None
        threads = sum(self._client.nthreads().values())
        super().__init__(max(threads, 2), cache=cache, on_notice=on_notice)
        self._identities: dict[str, str] = {}

    def close(self) -> None:
        super().close()
        self._client.close()

    def _start(self, path: str) -> Pool:
        return Pool(path, 1)  # only to learn the engine's name

    def _search_game(
        self,
        game: Game,
        effort: Effort,
        progress: Progress,
        priority: Priority,
        on_provisional: Listener | None,
    ) -> Analysis:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        identity = _identity_of(self)
        try:
            while True:
                workers = self._fit_workers(identity, progress)
                # Other workers may take over from a lost one. Each checks its own engine.
                future = self._client.submit(
                    _analyse, game, effort, identity,
                    workers=workers, allow_other_workers=True, pure=False,
                )  # fmt: skip
                if analysis := self._wait_for(future, identity, progress):
                    return analysis
        except (OSError, RuntimeError, CancelledError, KilledWorker):
            raise EngineError("The cluster was lost. Finished games are kept: run again.") from None

    def _wait_for(self, future: Any, identity: str, progress: Progress) -> Analysis | None:
        while True:
            try:
                analysis: Analysis | None = future.result(timeout=2)
            except TimeoutError:
                self._fit_workers(identity, progress)
            else:
                return analysis

    def _fit_workers(self, identity: str, progress: Progress) -> list[str]:
        deadline = time.monotonic() + WAIT_FOR_WORKERS_SECONDS
        while not (present := list(self._client.nthreads())):
            if time.monotonic() > deadline:
                raise EngineError("The cluster has no workers. Start one with `dask worker`.")
            progress.sleep(0.5)
        progress.check()
        with self._lock:
            new = [worker for worker in present if worker not in self._identities]
            answers = self._client.run(_identity, workers=new, on_error="return") if new else {}
            for worker, answer in answers.items():
                self._identities[worker] = shorten(str(answer), 200)
                if answer != identity and self._on_notice:
                    self._on_notice(self._refusal(worker, identity))
        if fit := [worker for worker in present if self._identities.get(worker) == identity]:
            return fit
        raise EngineError(self._refusal(present[0], identity))

    def _refusal(self, worker: str, identity: str) -> str:
        theirs = self._identities.get(worker)
        return f"Worker {worker} is refused: its engine is {theirs}, and ours is {identity}."


@cache
def _worker_analyser() -> Analyser:
    from distributed import get_worker

    return Analyser(get_worker().state.nthreads, cache=False)


def _identity_of(analyser: Analyser) -> str:
    return f"{analyser.engine_name()} (search plan {PLAN_VERSION})"


def _identity() -> str:
    with Analyser(1, cache=False) as analyser:
        return _identity_of(analyser)


def _analyse(game: Game, effort: Effort, identity: str) -> Analysis | None:
    analyser = _worker_analyser()
    return analyser.analyse(game, effort) if _identity_of(analyser) == identity else None
