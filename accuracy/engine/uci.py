"""One engine process.

python-chess's own client replays the moves of every `info` line, which costs too much beside
searches of a few milliseconds, and its asyncio subprocesses fail under some Windows event loops.
"""

import math
import re
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from accuracy.errors import EngineError
from accuracy.metric.batch import MATE
from accuracy.text import shorten

PATIENCE_SECONDS = 10.0
_SLOWEST_NODES_A_SECOND = 30_000
_LONGEST_LINE, _MOST_LINES = 10_000, 100_000
_INFO = re.compile(
    r"info (?:.*? multipv (?P<rank>\d{1,3}))?.*?score (?P<unit>cp|mate) (?P<value>-?\d{1,5})"
    r"(?P<bound> (?:lower|upper)bound)?(?: .*)? pv (?P<moves>.+)"
)


class Search(NamedTuple):
    moves: str  # in UCI, from the task's start position, so that repetitions are seen
    nodes: int
    lines: int = 1


class Task(NamedTuple):
    """Searches that share a hash table. It starts empty, so any engine gives the same results."""

    fen: str
    chess960: bool
    searches: tuple[Search, ...]


class Line(NamedTuple):
    """One of the engine's lines, scored for the side to move as in `metric.batch`."""

    scores: list[int]  # by depth, the deepest last
    moves: str
    bound: int | None = None  # where the unfinished next depth was heading

    @property
    def score(self) -> int:
        return self.scores[-1]


Result = list[Line]  # best first


class Engine:
    """Owned by one thread. Any other may only `kill` it.

    If this program dies, the engine sees its input close, and quits.
    """

    def __init__(self, path: str) -> None:
        try:
            self._process = subprocess.Popen(
                [path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            raise EngineError(f"cannot be started ({error.strerror})") from None
        self._timed_out = False
        self._options: dict[str, str] = {}
        self.name = "Unknown engine"
        self._due, self._killed = math.inf, threading.Event()
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    def greet(self) -> None:
        with self._deadline(PATIENCE_SECONDS):
            for line in self._ask("uci", "uciok"):
                if line.startswith("id name "):
                    self.name = shorten(line[8:], 60)
                elif option := re.match(
                    r"option name (.+?) type \w+ default (.*?)(?: min|$)", line
                ):
                    self._options[option[1]] = option[2]
            self._set("Threads", "1")

    def run(self, task: Task) -> list[Result]:
        self.new_game(task.chess960)
        return [self.search(task.fen, search) for search in task.searches]

    def new_game(self, chess960: bool, hash_mb: int = 16) -> None:
        """Empties the hash table."""
        with self._deadline(PATIENCE_SECONDS):
            self._set("Hash", str(hash_mb))
            self._set("UCI_Chess960", "true" if chess960 else "false")
            self._ask("ucinewgame\nisready", "readyok")

    def search(self, fen: str, search: Search) -> Result:
        """Raises `EngineError` if the engine dies, hangs or talks nonsense."""
        moves = f" moves {search.moves}" if search.moves else ""
        with self._deadline(PATIENCE_SECONDS + search.nodes / _SLOWEST_NODES_A_SECOND):
            self._set("MultiPV", str(search.lines))
            report = self._ask(f"position fen {fen}{moves}\ngo nodes {search.nodes}", "bestmove")
        return _read_report(report, search.lines)

    def kill(self) -> None:
        self._killed.set()
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # closes the pipes, and waits
            pass

    def _set(self, option: str, value: str) -> None:
        if self._options.get(option, value) != value:
            self._ask(f"setoption name {option} value {value}\nisready", "readyok")
            self._options[option] = value

    def _ask(self, command: str, last_word: str) -> list[str]:
        assert self._process.stdin and self._process.stdout
        replies: list[str] = []
        with suppress(OSError):
            self._process.stdin.write(command + "\n")
            self._process.stdin.flush()
            while line := self._process.stdout.readline(_LONGEST_LINE):
                if line.startswith(last_word):
                    return replies
                replies.append(line.strip())
                if len(line) == _LONGEST_LINE or len(replies) > _MOST_LINES:
                    raise EngineError("prints nonsense")
        raise EngineError("stopped answering" if self._timed_out else "crashed")

    @contextmanager
    def _deadline(self, seconds: float) -> Iterator[None]:
        self._due = time.monotonic() + seconds
        try:
            yield
        finally:
            self._due = math.inf

    def _watch(self) -> None:
        """A timer for each search would cost a fiftieth of a fast analysis."""
        while not self._killed.wait(PATIENCE_SECONDS / 20):
            if time.monotonic() > self._due:
                self._timed_out = True
                self.kill()


def _read_report(report: list[str], wanted_lines: int) -> Result:
    lines: dict[int, Line] = {}
    reported: dict[str, Line] = {}
    for info in filter(None, map(_INFO.match, report)):
        rank, value = int(info["rank"] or 1), int(info["value"])
        if info["unit"] == "mate":
            value = (MATE if value > 0 else -MATE) - value
        last = lines.get(rank)
        if wanted_lines > 1:
            # Lines change ranks, so each is matched with the last report by its first move.
            if rank == 1:
                reported = {line.moves.split()[0]: line for line in lines.values()}
            last = reported.get(info["moves"].split()[0])
        if info["bound"] and last:
            lines[rank] = last._replace(bound=value)
        else:
            earlier = last.scores[-3:] if last else []
            lines[rank] = Line([*earlier, value], info["moves"])
    if 1 not in lines:
        raise EngineError("gave no score")
    return sorted(lines.values(), key=lambda line: -line.score)
