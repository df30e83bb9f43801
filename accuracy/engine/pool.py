"""One single-threaded engine per core, fed from one queue."""

import atexit
import itertools
import os
import queue
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from enum import IntEnum
from typing import Any, TypeVar

from accuracy.engine.uci import Engine, Result, Task
from accuracy.errors import CancelledError, EngineError
from accuracy.progress import Progress

T = TypeVar("T")
_Job = tuple[Callable[[Engine], Any], Future[Any]]
_ATTEMPTS = 2


class Priority(IntEnum):
    STOP = 0
    MOVE = 1  # someone has just played a move, or sees no curve yet
    REVIEW = 2
    COACH = 3
    BULK = 4


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class Pool:
    """Starts its engines at once. They end with `close`, or with the program."""

    def __init__(self, path: str, workers: int) -> None:
        self._path = path
        self._queue: queue.PriorityQueue[tuple[int, int, _Job | None]] = queue.PriorityQueue()
        self._order = itertools.count()
        self._engines: dict[int, Engine] = {}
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
        self,
        tasks: Sequence[Task],
        priority: Priority,
        progress: Progress,
        on_done: Callable[[Task], None] | None = None,
    ) -> list[list[Result]]:
        """The tasks' results, in order. Cancelling drops the tasks that have not begun."""
        futures: dict[int, Future[list[Result]]] = {}
        # The longest first, so that the cores finish together.
        for index in sorted(range(len(tasks)), key=lambda i: -nodes_of(tasks[i])):
            futures[index] = self._submit(_running(tasks[index]), priority)
        pending = {future: tasks[index] for index, future in futures.items()}
        try:
            while pending:
                progress.check()
                for future in wait(pending, 0.1, FIRST_COMPLETED).done:
                    future.result()
                    task = pending.pop(future)
                    if on_done:
                        on_done(task)
        finally:
            for future in pending:
                future.cancel()
        return [futures[index].result() for index in range(len(tasks))]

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
        try:
            self._engine(worker)
        except (EngineError, CancelledError):
            self._discard(worker)  # the first job tries again, and reports
        while job := self._queue.get()[2]:
            work, future = job
            if future.set_running_or_notify_cancel():
                began = time.perf_counter()
                try:
                    future.set_result(self._attempt(worker, work))
                except Exception as error:
                    future.set_exception(error)
                self.busy_seconds[worker] += time.perf_counter() - began
        self._discard(worker)

    def _attempt(self, worker: int, work: Callable[[Engine], T]) -> T:
        for _ in range(_ATTEMPTS):
            try:
                return work(self._engine(worker))
            except EngineError as error:
                self._discard(worker)
                fault = error
        raise CancelledError if self._closed else broken_engine(f"{fault}, also after a restart")

    def _engine(self, worker: int) -> Engine:
        if worker not in self._engines:
            with self._lock:
                if self._closed:
                    raise CancelledError
                self._engines[worker] = Engine(self._path)
            self._engines[worker].greet()
            self._name = self._engines[worker].name
        return self._engines[worker]

    def _discard(self, worker: int) -> None:
        with self._lock:
            engine = self._engines.pop(worker, None)
        if engine:
            engine.close()


def nodes_of(task: Task) -> int:
    return sum(search.nodes for search in task.searches)


def broken_engine(fault: str) -> EngineError:
    return EngineError(f"The engine {fault}. Set ACCURACY_ENGINE to a working Stockfish.")


def _running(task: Task) -> Callable[[Engine], list[Result]]:
    return lambda engine: engine.run(task)
