"""Scoring a move that was not played."""

from typing import NamedTuple

import chess
import numpy as np
from chess.engine import Score

from accuracy.coach.probe import Probe, win_of
from accuracy.metric.accuracy import move_accuracy
from accuracy.review import Review

_NODES = 100_000


class Tried(NamedTuple):
    score: Score  # from White's side
    win: float  # likewise
    accuracy: float
    reply: list[chess.Move]


def try_move(review: Review, probe: Probe, board: chess.Board, move: chess.Move) -> Tried:
    """Compares the move with the engine's own, searched alike, and not with the game's scores."""
    best = probe.best([board], _NODES)[0][0].moves[0]
    tried, reference = probe.moves([(board, move), (board, best)], _NODES)
    win, best_win = (win_of(v.score, review.formula, review.slope) for v in (tried, reference))
    accuracy = float(move_accuracy(np.array(best_win - win), review.formula))
    if board.turn:
        return Tried(tried.score, win, accuracy, tried.moves[1:])
    return Tried(-tried.score, 100 - win, accuracy, tried.moves[1:])
