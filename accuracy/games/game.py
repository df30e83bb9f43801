"""A game whose moves are known to be legal."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import chess
import numpy as np

from accuracy.games.analysis import Analysis
from accuracy.games.openings import name_opening
from accuracy.games.replay import Replay, is_standard, numbered, squares
from accuracy.games.tags import Tags
from accuracy.metric.phases import Division, divide


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """Plies count from 1. Position 0 is the start, and position i follows ply i."""

    tags: Tags
    start: chess.Board  # never changed; `board` gives copies
    replay: Replay
    clocks: tuple[float | None, ...] = ()  # seconds left after each ply
    elapsed: tuple[float | None, ...] = ()  # seconds spent on each ply, where the file says
    notes: tuple[str, ...] = ()  # the PGN glyphs, comments and variations at each position
    analysis: Analysis | None = None  # the evaluations that came with the game
    lichess_division: Division | None = None
    origin: str = ""  # the file or tournament that it is being imported from
    known_sans: tuple[str, ...] = ()  # spares working out `sans`

    @property
    def moves(self) -> tuple[chess.Move, ...]:
        return self.replay.moves

    @property
    def plies(self) -> int:
        return len(self.moves)

    @property
    def final_fen(self) -> str:
        return self.replay.final.fen()

    @cached_property
    def has_standard_start(self) -> bool:
        return is_standard(self.start)

    @cached_property
    def is_checkmate(self) -> bool:
        return self.replay.final.is_checkmate()

    @cached_property
    def sans(self) -> tuple[str, ...]:
        return self.known_sans or tuple(map(self.start.copy().san_and_push, self.moves))

    def mover(self, ply: int) -> chess.Color:
        return self.start.turn == (ply % 2 == 1)

    def label(self, ply: int, san: str | None = None) -> str:
        """The move, or another in its place, with its number: `12… Qd7`."""
        return numbered(self.start.ply() + ply - 1, san or self.sans[ply - 1])

    def board(self, position: int = 0) -> chess.Board:
        """A new board at that position, with the moves that led to it."""
        board = self.start.copy()
        for move in self.moves[:position]:
            board.push(move)
        return board

    def boards(self) -> Iterator[chess.Board]:
        """Every position in turn, on one board that the next step changes."""
        board = self.start.copy()
        yield board
        for move in self.moves:
            board.push(move)
            yield board

    @cached_property
    def forced_plies(self) -> frozenset[int]:
        """The plies at which only one move was legal."""
        boards = enumerate(islice(self.boards(), self.plies), 1)
        return frozenset(ply for ply, b in boards if not any(islice(b.legal_moves, 1, 2)))

    @cached_property
    def division(self) -> Division:
        if self.lichess_division is not None:
            return self.lichess_division
        bitboards = self.replay.bitboards
        pieces = np.bitwise_or.reduce(bitboards[:, 3:7], axis=1)
        return divide(bitboards[:, 0], bitboards[:, 1], pieces)

    @cached_property
    def opening(self) -> str:
        """The name in the tags, or else that of the last book position reached."""
        return self.tags.known("Opening") or name_opening(squares(self.replay.bitboards[:37]))

    @cached_property
    def seconds_spent(self) -> tuple[float | None, ...]:
        """The time taken over each ply, or nothing if the game does not record it."""
        if not self.clocks:
            return self.elapsed
        increment = clock.increment if (clock := self.tags.clock) else 0
        # A first move has no earlier reading, and a rise marks a new period of the time control.
        return tuple(
            None
            if before is None or after is None or after > before + increment + 1
            else max(before + increment - after, 0)
            for before, after in zip((None, None, *self.clocks), self.clocks, strict=False)
        )
