"""One single-threaded engine per core, fed from one queue."""

import atexit
import itertools
import os
import queue
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from enum import IntEnum
from typing import Any, TypeVar

from accuracy.engine.uci import Engine, Result, Task
from accuracy.errors import CancelledError, EngineError
from accuracy.progress import Progress

T = TypeVar("T")
Item = TypeVar("Item")
_Job = tuple[Callable[[Engine], Any], Future[Any]]
_ATTEMPTS = 2


class Priority(IntEnum):
    STOP = 0
    MOVE = 1  # someone has just played a move, or sees no curve yet
    REVIEW = 2
    COACH = 3
    BULK = 4


_Slot = tuple[int, Priority | None]  # a thread, and the work that it has paused


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class Pool:
    """Starts its engines at once. They end with `close`, or with the program."""

    def __init__(self, path: str, workers: int) -> None:
        self._path = path
        self._queue: queue.PriorityQueue[tuple[int, int, _Job | None]] = queue.PriorityQueue()
        self._order = itertools.count()
        self._engines: dict[_Slot, Engine] = {}
        self._lock = threading.Lock()
        self._closed = False
        self._name: str | None = None
        self.busy_seconds = [0.0] * workers
        self._threads = [
            threading.Thread(target=self._work, args=(worker,), name="engine", daemon=True)
            for worker in range(workers)
        ]
        for thread in self._threads:
            thread.start()
        atexit.register(self.close)

    @property
    def name(self) -> str:
        return self._name or self._submit(lambda engine: engine.name, Priority.MOVE).result()

    def run(
        self, tasks: Sequence[Task], priority: Priority, progress: Progress
    ) -> list[list[Result]]:
        """The tasks' results, in order."""
        results: dict[Task, list[Result]] = {}
        # The longest first, so that the cores finish together.
        ordered = sorted(tasks, key=lambda task: -sum(search.nodes for search in task.searches))
        self.work_through(ordered, Engine.run, results.__setitem__, priority, progress)
        return [results[task] for task in tasks]

    def work_through(
        self,
        items: Iterable[Item],
        work: Callable[[Engine, Item], T],
        on_done: Callable[[Item, T], None],
        priority: Priority,
        progress: Progress,
    ) -> None:
        """Calls `on_done` on this thread. Cancelling drops the items that have not begun."""

        def submit(item: Item) -> Future[T]:
            return self._submit(lambda engine: work(engine, item), priority)

        pending = {submit(item): item for item in items}
        try:
            while pending:
                progress.check()
                for future in wait(pending, 0.1, FIRST_COMPLETED).done:
                    on_done(pending.pop(future), future.result())
        finally:
            for future in pending:
                future.cancel()

    def give_way(self, priority: Priority) -> None:
        """Pauses long work for more urgent jobs. A spare engine does them, with its own hash."""
        with suppress(queue.Empty):
            while (entry := self._queue.get_nowait())[0] < priority and (job := entry[2]):
                self._do(job, (threading.get_ident(), priority))
            self._queue.put(entry)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for engine in self._engines.values():
                engine.kill()
        for _ in self._threads:
            self._queue.put((Priority.STOP, next(self._order), None))
        for thread in self._threads:
            thread.join(2)
        while not self._queue.empty():
            if (job := self._queue.get()[2]) and job[1].set_running_or_notify_cancel():
                job[1].set_exception(CancelledError())
        atexit.unregister(self.close)

    def _submit(self, work: Callable[[Engine], T], priority: Priority) -> Future[T]:
        future: Future[T] = Future()
        with self._lock:
            if self._closed:
                raise CancelledError
            self._queue.put((priority, next(self._order), (work, future)))
        return future

    def _work(self, worker: int) -> None:
        own, *spares = [(threading.get_ident(), paused) for paused in (None, *Priority)]
        try:
            self._engine(own)
        except (EngineError, CancelledError):
            self._discard(own)  # the first job tries again, and reports
        while job := self._queue.get()[2]:
            began = time.perf_counter()
            self._do(job, own)
            self.busy_seconds[worker] += time.perf_counter() - began
            if self._queue.empty():
                self._discard(*spares)
        self._discard(own, *spares)

    def _do(self, job: _Job, slot: _Slot) -> None:
        work, future = job
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(self._attempt(slot, work))
            except Exception as error:
                future.set_exception(error)

    def _attempt(self, slot: _Slot, work: Callable[[Engine], T]) -> T:
        for _ in range(_ATTEMPTS):
            try:
                return work(self._engine(slot))
            except EngineError as error:
                self._discard(slot)
                fault = error
        raise CancelledError if self._closed else broken_engine(f"{fault}, also after a restart")

    def _engine(self, slot: _Slot) -> Engine:
        if slot not in self._engines:
            with self._lock:
                if self._closed:
                    raise CancelledError
                self._engines[slot] = Engine(self._path)
            self._engines[slot].greet()
            self._name = self._engines[slot].name
        return self._engines[slot]

    def _discard(self, *slots: _Slot) -> None:
        with self._lock:
            engines = [self._engines.pop(slot) for slot in slots if slot in self._engines]
        for engine in engines:
            engine.close()


def broken_engine(fault: str) -> EngineError:
    return EngineError(f"The engine {fault}. Set ACCURACY_ENGINE to a working Stockfish.")
