"""Reading the moves of a long input on the other cores, since replaying them is the main cost."""

import os
import signal
import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from accuracy.engine.pool import usable_cores
from accuracy.errors import AccuracyError, InputError
from accuracy.games.entry import Entry
from accuracy.games.game import Game

_WORTH_IT_AFTER = 400  # games, which take about as long as starting the processes
_CHUNK, _MOST_PROCESSES = 32, 3


def read_ahead(entries: Iterator[Entry]) -> Iterator[Entry]:
    """The same entries, in order."""
    yield from islice(entries, _WORTH_IT_AFTER)
    processes = min(usable_cores(), _MOST_PROCESSES)
    chunks = iter(lambda: list(islice(entries, _CHUNK)), [])
    if processes == 1 or not (first := next(chunks, None)):
        yield from entries
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    # Not forked: by now there may be engines, and the threads that own them.
    with ProcessPoolExecutor(processes, get_context("spawn"), _follow_parent) as pool:
        try:
            waiting = deque([(first, pool.submit(_read, first))])
            while waiting:
                more = islice(chunks, 2 * processes - len(waiting))
                waiting.extend((chunk, pool.submit(_read, chunk)) for chunk in more)
                chunk, games = waiting.popleft()
                yield from map(_with_game, chunk, games.result())
        except BrokenExecutor:
            raise InputError("A process that was reading the games was killed.") from None


def _with_game(entry: Entry, game: Game | None) -> Entry:
    return replace(entry, read=lambda: game) if game else entry


def _read(chunk: list[Entry]) -> list[Game | None]:
    """A refused game is left to be read, and so refused, again."""
    games: list[Game | None] = []
    for entry in chunk:
        try:
            games.append(entry.game())
        except AccuracyError:
            games.append(None)
    return games


def _follow_parent() -> None:
    from multiprocessing import parent_process

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
