"""What the searches so far say about each position of one game."""

import copy
from collections.abc import Iterable, Iterator
from itertools import islice, starmap
from typing import Self

import chess
import numpy as np

from accuracy.engine.locate import engine_scale
from accuracy.engine.pool import broken_engine
from accuracy.engine.reconcile import Evidence, reconcile
from accuracy.engine.refine import refine
from accuracy.engine.uci import Line, Search, Task
from accuracy.games.analysis import Analysis, decode
from accuracy.games.game import Game
from accuracy.games.replay import PIECE_VALUES, count_men, play_line
from accuracy.metric.batch import MATE, Bools, Floats, is_mate
from accuracy.metric.formula import LICHESS

LINE_PLIES = 12
_DEPTHS_KEPT = 4
_OUT_OF_THE_OPENING = 20


class Survey:
    """Arrays have one element per position. A final checkmate is left out, as on Lichess."""

    def __init__(self, game: Game, engine: str) -> None:
        self.game, self.engine, self.scale = game, engine, engine_scale(engine)
        self.size = game.plies + 1 - game.is_checkmate
        self.played = [move.uci() for move in game.moves]
        self.sign = np.resize([1, -1] if game.start.turn else [-1, 1], self.size)
        self.nodes = np.zeros(self.size, int)
        self.lines = [""] * self.size
        self._scores = np.zeros((self.size, _DEPTHS_KEPT))  # for the side to move, deepest first
        white, black = count_men(game.replay.bitboards[: self.size]).swapaxes(0, 1)
        self._men, self._men_lead = white + black, self.sign[:, None] * (white - black)
        self._forced = [ply - 1 for ply in sorted(game.forced_plies) if ply < self.size]
        self.is_drawn = _ends_in_a_draw(game)
        self.searchable = np.ones(self.size, bool)
        self.searchable[self._forced] = False
        self.searchable[-1] = not self.is_drawn

    def search(self, position: int, nodes: int) -> Search:
        return Search(" ".join(self.played[:position]), nodes)

    def task(self, searches: Iterable[tuple[int, int]]) -> Task:
        """A task that searches each (position, nodes) in turn."""
        start = self.game.start
        return Task(start.fen(), start.chess960, tuple(starmap(self.search, searches)))

    def record(self, position: int, nodes: int, line: Line) -> None:
        scores = line.scores[::-1] + line.scores[:1] * _DEPTHS_KEPT
        # A search that stops on a bound has learnt which way its last score was wrong.
        if line.bound is not None and max(abs(line.bound), abs(line.score)) < MATE / 2:
            scores[0] = line.bound
        self._scores[position] = scores[:_DEPTHS_KEPT]
        self.nodes[position], self.lines[position] = nodes, line.moves

    def blank(self) -> Self:
        """A survey of the same game, with nothing searched."""
        blank = copy.copy(self)
        blank.nodes, blank._scores = np.zeros_like(self.nodes), np.zeros_like(self._scores)
        blank.lines = [""] * self.size
        return blank

    def adopt(self, other: Self, positions: Iterable[int]) -> None:
        for at in positions:
            self.nodes[at], self.lines[at] = other.nodes[at], other.lines[at]
            self._scores[at] = other._scores[at]

    def evidence(self) -> Evidence:
        scores = self._scores.copy()
        for position in reversed(self._forced):
            scores[position] = [_a_ply_earlier(score) for score in scores[position + 1]]
            self.lines[position] = f"{self.played[position]} {self.lines[position + 1]}"
        cp = np.where(is_mate(scores), scores, scores / (self.scale or 1))
        settled = ~self.searchable
        nodes = np.where(settled, self.nodes.max(), self.nodes)
        first_ply = 0 if self.game.has_standard_start else _OUT_OF_THE_OPENING
        if self.game.has_standard_start:
            cp[0], settled[0] = LICHESS.start_cp, True
        return Evidence(
            cp=cp,
            sign=self.sign,
            played_best=self.played_best(),
            settled=settled,
            material=self._men @ PIECE_VALUES[1:],
            material_lead=self._men_lead @ PIECE_VALUES[1:],
            men=self._men,
            men_lead=self._men_lead,
            nodes=nodes,
            first_ply=first_ply,
        )

    def played_best(self) -> Bools:
        """Whether the game went on with the engine's move."""
        first = (line.partition(" ")[0] for line in self.lines)
        return np.array([a == b for a, b in zip(first, [*self.played, None], strict=False)])

    def estimate(self) -> Floats:
        """Scores for the side to move, on Stockfish 18's scale if the engine's is known."""
        evidence = self.evidence()
        cp = evidence.cp[:, 0].copy() if self.scale is None else reconcile(evidence, self.engine)
        self._carry_through_forced_moves(cp)
        self._carry_mates(cp, evidence.played_best)
        return cp

    def disputed_mates(self, cp: Floats) -> Iterator[tuple[int, int]]:
        """Neighbours of which only one sees a mate: that one, and the one to search again."""
        mate, played_best = is_mate(cp), self.played_best()
        for before in np.flatnonzero(mate[:-1] != mate[1:]).tolist():
            if mate[before] and not played_best[before]:
                yield before, before + 1
            elif mate[before + 1]:
                yield before + 1, before

    def analysis(self, effort: str, line_plies: int = LINE_PLIES) -> Analysis:
        cp = refine(self.evidence(), self.estimate(), self.engine)
        self._carry_through_forced_moves(cp)
        self._accept_mates(cp)
        cp = self.sign * np.where(is_mate(cp), cp, np.round(cp * (self.scale or 1)))
        lines = {}
        for position, board in enumerate(islice(self.game.boards(), self.size)):
            if moves := self.lines[position].split()[:line_plies]:
                line = [san for _, san in play_line(board.copy(stack=False), moves)]
                if not line:
                    raise broken_engine("suggests illegal moves")
                lines[position] = " ".join(line)
        return Analysis(
            source=self.engine,
            scores=tuple(decode(int(value)) for value in cp),
            lines=lines,
            assumed_start=self.game.has_standard_start,
            scale=self.scale,
            effort=effort,
        )

    def _carry_through_forced_moves(self, cp: Floats) -> None:
        for position in reversed(self._forced):
            cp[position] = _a_ply_earlier(cp[position + 1])

    def _carry_mates(self, cp: Floats, played_best: Bools) -> None:
        """A mate is a proof, so it also holds in the neighbours that it decides."""
        if self.game.is_checkmate:
            cp[-1] = MATE - 1
        for at in range(self.size - 2, -1, -1):
            if cp[at + 1] < -MATE / 2:
                cp[at] = max(cp[at], _a_ply_earlier(cp[at + 1]))
        for at in range(self.size - 1 - self.is_drawn):
            if abs(cp[at + 1]) < MATE / 2 and cp[at] < -MATE / 2:
                cp[at + 1] = -cp[at]
            elif abs(cp[at + 1]) < MATE / 2 and MATE / 2 < cp[at] < MATE - 1 and played_best[at]:
                cp[at + 1] = -cp[at] - 1

    def _accept_mates(self, cp: Floats) -> None:
        """Where even the engine's choice gets mated, the mate was there before the move."""
        played_best = self.played_best()
        for at in range(self.size - 2, -1, -1):
            if cp[at + 1] > MATE / 2 and played_best[at] and abs(cp[at]) < MATE / 2:
                cp[at] = _a_ply_earlier(cp[at + 1])
            elif cp[at + 1] < -MATE / 2:
                cp[at] = max(cp[at], _a_ply_earlier(cp[at + 1]))


def _a_ply_earlier(score: float) -> float:
    """The score of the move that leads to a position, for the side that made it."""
    return -score - 1 if score < -MATE / 2 else -score


def _ends_in_a_draw(game: Game) -> bool:
    """Stockfish scores a third repetition as if play went on, so draws are recognised here."""
    if game.is_checkmate:
        return False
    board: chess.Board = game.board(game.plies)
    if board.is_game_over():
        return True
    may_be_drawn = game.tags.points not in (0, 1)
    return may_be_drawn and (board.is_repetition() or board.is_fifty_moves())
