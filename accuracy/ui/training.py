"""The trainer's state: where puzzles come from, and how the current one is going."""

import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain

import chess
from fsrs import Rating

from accuracy.api import Options
from accuracy.coach.probe import Probe
from accuracy.coach.puzzles import Puzzle, Verdict, judge_answer, make_puzzle, mistakes
from accuracy.games.game import Game
from accuracy.games.notation import typed_move
from accuracy.library import training
from accuracy.library.rows import game_key
from accuracy.library.store import Library
from accuracy.ui import services
from accuracy.viewer.mount import Request


@dataclass
class Attempt:
    puzzle: Puzzle
    key: str = field(default_factory=lambda: secrets.token_hex(8))
    verdict: Verdict | None = None
    hinted: bool = False
    is_over: bool = False
    is_recorded: bool = False
    returns: datetime | None = None
    answer: dict[str, object] = field(default_factory=dict)

    def play(self, request: Request, library: Library) -> None:
        board = self.puzzle.board
        move = typed_move(board, request.typed or request.node.partition("/")[2])
        start = str(self.puzzle.ply - 1)
        self.answer = {"number": request.number, "go": start}
        if move is None or self.is_over:
            self.answer = {"number": request.number, "error": "That is not a legal move here."}
            return
        self.verdict = judge_answer(self.puzzle, move, Probe(services.analyser()))
        if self.verdict.solved:
            self.is_over, self.answer["go"] = True, f"{start}/{move.uci()}"
        solved = Rating.Hard if self.hinted else Rating.Good
        self._record(solved if self.verdict.solved else Rating.Again, library)

    def give_up(self, library: Library) -> None:
        self.is_over, self.verdict = True, None
        self._record(Rating.Again, library)

    def _record(self, rating: Rating, library: Library) -> None:
        """Only the first try counts."""
        if not self.is_recorded:
            self.returns = training.record_attempt(
                library, self.puzzle.game, self.puzzle.ply, rating
            )
            self.is_recorded = True


@dataclass
class Trainer:
    """Puzzles that are due come first, then the untried mistakes of `games`."""

    library: Library
    games: Iterable[tuple[Game, chess.Color | None]]
    attempt: Attempt | None = None
    _skipped: set[tuple[bytes, int]] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._fresh = self._untried()

    def advance(self) -> None:
        if self.attempt and not self.attempt.is_recorded:
            self._skipped.add((game_key(self.attempt.puzzle.game), self.attempt.puzzle.ply))
        self.attempt = None
        due = training.due_puzzles(self.library, most=len(self._skipped) + 10)
        due = [(game, ply) for game, ply in due if (game_key(game), ply) not in self._skipped]
        for game, ply in chain(due, self._fresh):
            if puzzle := make_puzzle(game, ply, Probe(services.analyser())):
                self.attempt = Attempt(puzzle)
                return

    def _untried(self) -> Iterator[tuple[Game, int]]:
        for game, color in self.games:
            if game.analysis:
                plies = mistakes(Options().review(game, game.analysis), color)
                tried = training.tried_plies(self.library, game)
                yield from ((game, ply) for ply in plies if ply not in tried)
