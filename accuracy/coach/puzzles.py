"""A mistake as a puzzle: play the position again, and do better."""

from dataclasses import dataclass
from typing import NamedTuple

import chess

from accuracy.coach.claims import Comparison, Reason, mates
from accuracy.coach.coaching import ONLY_MOVE_MARGIN
from accuracy.coach.probe import Probe, Variation
from accuracy.coach.reasons import explain
from accuracy.games.game import Game
from accuracy.metric.formula import LICHESS
from accuracy.metric.judgement import Judgement
from accuracy.review import Review

TOLERANCE = LICHESS.inaccuracy  # points of Win% within which a move is good
_NODES = 300_000


@dataclass(frozen=True)
class Puzzle:
    game: Game
    ply: int
    solution: Variation
    is_unique: bool  # the second-best line is clearly worse
    mistake: Reason  # what was wrong with the move played

    @property
    def board(self) -> chess.Board:
        return self.game.board(self.ply - 1)

    @property
    def task(self) -> str:
        side = chess.COLOR_NAMES[self.game.mover(self.ply)].title()
        if self.is_unique:
            return f"{side} to play. Find the best move."
        margin = f"{TOLERANCE:g} points of Win%"
        return f"{side} to play. Find a good move: any within {margin} of the best."

    def hint(self) -> str:
        origin = self.solution.moves[0].from_square
        piece = chess.piece_name(self.board.piece_type_at(origin) or chess.PAWN)
        return f"Look at the {piece} on {chess.square_name(origin)}."


class Verdict(NamedTuple):
    solved: bool
    text: str
    line: list[chess.Move]


def mistakes(review: Review, color: chess.Color | None = None) -> list[int]:
    return [m.ply for m in review.flagged(color) if m.judgement != Judgement.INACCURACY]


def make_puzzle(game: Game, ply: int, probe: Probe) -> Puzzle | None:
    """None where a closer look finds the move played to be good after all."""
    board = game.board(ply - 1)
    first, *others = probe.best([board], _NODES, lines=2)[0]
    played, best = probe.moves([(board, game.moves[ply - 1]), (board, first.moves[0])], _NODES)
    if not others or best.win - played.win <= TOLERANCE:
        return None
    is_unique = first.win - others[0].win >= ONLY_MOVE_MARGIN
    [mistake] = explain([Comparison(board, played, best, best.win - played.win)], probe)
    return Puzzle(game, ply, best, is_unique, mistake)


def judge_answer(puzzle: Puzzle, move: chess.Move, probe: Probe) -> Verdict:
    board, best = puzzle.board, puzzle.solution
    name = puzzle.game.label(puzzle.ply, board.san(move))
    if move == best.moves[0]:
        return Verdict(True, f"{name} is the best move.", best.moves)
    if move == puzzle.game.moves[puzzle.ply - 1]:
        return Verdict(False, f"{name} is what was played in the game. Try another move.", [move])
    [answer] = probe.moves([(board, move)], _NODES)
    loss = best.win - answer.win
    if mates(answer.score):
        return Verdict(True, f"{name} mates too.", answer.moves)
    if loss <= TOLERANCE:
        return Verdict(True, f"{name} is good too.", answer.moves)
    return Verdict(
        False, f"{name} gives up {loss:.0f} points of Win%. Try again.", answer.moves[:2]
    )
