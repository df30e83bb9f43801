"""Asking the engine about single positions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import chess
import numpy as np
from chess.engine import Cp, MateGiven, Score

from accuracy.engine.analyser import Analyser
from accuracy.engine.pool import Priority, broken_engine
from accuracy.engine.uci import Line, Search, Task
from accuracy.games.analysis import decode, encode, rescaled
from accuracy.games.replay import play_line
from accuracy.metric.formula import LICHESS, Formula
from accuracy.metric.scale import DEFAULT_SCALE, SCALES
from accuracy.metric.winning import win_percent
from accuracy.progress import Progress


class Variation(NamedTuple):
    """Best play from some position, scored for the side to move there."""

    score: Score
    moves: list[chess.Move]

    @property
    def win(self) -> float:
        return win_of(self.score)


def win_of(score: Score, formula: Formula = LICHESS, slope: float | None = None) -> float:
    return float(win_percent(np.array(encode(score), float), formula, slope))


def after(board: chess.Board, move: chess.Move) -> chess.Board:
    board = board.copy()
    board.push(move)
    return board


@dataclass(frozen=True)
class Probe:
    analyser: Analyser
    scale: float | None = None  # to convert scores to, if not the default
    priority: Priority = Priority.MOVE
    progress: Progress = field(default_factory=Progress)

    def best(
        self, boards: Sequence[chess.Board], nodes: int, lines: int = 1
    ) -> list[list[Variation]]:
        """The best lines of each position, which must have a legal move."""
        tasks = []
        for board in boards:
            moves = " ".join(move.uci() for move in board.move_stack)
            tasks.append(Task(board.root().fen(), board.chess960, (Search(moves, nodes, lines),)))
        results = self.analyser.search(tasks, self.progress, self.priority)
        return [
            [self._variation(board, line) for line in result]
            for board, (result,) in zip(boards, results, strict=True)
        ]

    def moves(self, plays: Sequence[tuple[chess.Board, chess.Move]], nodes: int) -> list[Variation]:
        """Each move with its best continuation, scored for the side that plays it."""
        boards = [after(board, move) for board, move in plays]
        is_over = [board.is_game_over() or board.is_repetition() for board in boards]
        replies = iter(
            self.best([b for b, over in zip(boards, is_over, strict=True) if not over], nodes)
        )
        variations = []
        for (_, move), board, over in zip(plays, boards, is_over, strict=True):
            if over:
                variations.append(Variation(MateGiven if board.is_checkmate() else Cp(0), [move]))
            else:
                reply = next(replies)[0]
                variations.append(Variation(-reply.score, [move, *reply.moves]))
        return variations

    def _variation(self, board: chess.Board, line: Line) -> Variation:
        moves = [move for move, _ in play_line(board.copy(stack=False), line.moves.split())]
        if not moves:
            raise broken_engine("suggests illegal moves")
        scale = self.scale or SCALES[DEFAULT_SCALE]
        return Variation(rescaled(decode(line.score), self.analyser.scale, scale), moves)
