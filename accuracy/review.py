"""Game + Analysis + Formula -> Review. Nothing here is slow, and nothing starts the engine."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import chess
import numpy as np
from chess.engine import Score

from accuracy.games.analysis import FILE, Analysis, encode, mate_in
from accuracy.games.analysis import LICHESS as FROM_LICHESS
from accuracy.games.game import Game
from accuracy.games.pgn_evals import SOURCE_TAG
from accuracy.games.tags import Tags
from accuracy.metric.batch import UNPUBLISHED, Batch, Choice, Floats, Layout
from accuracy.metric.figures import Figures, score
from accuracy.metric.formula import LICHESS, Formula
from accuracy.metric.judgement import Judgement
from accuracy.metric.phases import Phase, phase_accuracy
from accuracy.metric.winning import slopes
from accuracy.text import shorten

CHESSCOM_NOTE = (
    "Chess.com's accuracy comes from its own engine run and an unpublished formula, "
    "so it cannot be compared with Lichess's."
)
_JUDGEMENTS = (None, *Judgement)


class MoveReview(NamedTuple):
    """One ply. Figures are None where the analysis has no score."""

    ply: int
    color: chess.Color
    san: str
    score: Score | None  # from White's side, after the move
    win: float | None  # likewise
    drop: float | None  # in the mover's Win%; negative where it rose
    accuracy: float | None
    judgement: Judgement | None
    best: str | None  # the engine's choice, where it is known


@dataclass(frozen=True)
class PlayerReview:
    name: str
    accuracy: float | None
    acpl: float | None
    phases: dict[Phase, float]


@dataclass(frozen=True, eq=False)
class Review:
    game: Game
    analysis: Analysis
    formula: Formula
    white: PlayerReview
    black: PlayerReview
    moves: tuple[MoveReview, ...]

    def player(self, color: chess.Color) -> PlayerReview:
        return self.white if color else self.black

    def flagged(self, color: chess.Color | None = None) -> list[MoveReview]:
        return [move for move in self.moves if move.judgement and color in (None, move.color)]

    def label(self, move: MoveReview) -> str:
        """Such as `12… Qd7??`."""
        return self.game.label(move.ply) + (move.judgement.suffix if move.judgement else "")

    def with_formula(self, formula: Formula) -> "Review":
        return build_reviews([(self.game, self.analysis)], formula)[0]

    @cached_property
    def batch(self) -> Batch:
        return batch_of([(self.game, self.analysis)])

    @cached_property
    def figures(self) -> Figures:
        """The metric's working, as arrays with one element per position."""
        return score(self.batch, self.formula)

    @property
    def slope(self) -> float:
        """The slope of this game's Win% curve."""
        return float(slopes(self.batch, self.formula)[0])

    @property
    def provenance(self) -> str:
        """Who evaluated the game, and how far the figures can be compared with Lichess's."""
        analysis, game = self.analysis, self.game
        if analysis.source == FROM_LICHESS:
            text = "Lichess's own analysis"
        elif analysis.source == FILE:
            author = game.tags.get(SOURCE_TAG, FILE)
            text = "The evaluations in the file" + f", by {shorten(author)}" * (author != FILE)
        else:
            text = f"{analysis.source} at {analysis.effort} effort"
        if analysis.plies < game.plies - game.is_checkmate:
            text += f", first {(analysis.plies + 1) // 2} moves"
        text += "."
        if analysis.is_local and analysis.scale is None:
            text += " This engine's centipawn scale is unknown, so its scores are unconverted."
        if self.formula != LICHESS:
            return text + " Scored with your own formula: these are not Lichess's figures."
        if analysis.is_local:
            text += " Lichess's own figure would differ by a point or two."
        return text


def build_reviews(
    analysed: Sequence[tuple[Game, Analysis]], formula: Formula = LICHESS
) -> list[Review]:
    """Scores the games as one batch, which gives the same figures as one by one."""
    batch = batch_of(analysed)
    figures, layout = score(batch, formula), batch.layout
    divisions = [game.division for game, _ in analysed]
    by_phase = phase_accuracy(figures.win, figures.accuracy, layout, divisions, formula).tolist()
    accuracy, acpl = figures.means.accuracy.tolist(), figures.acpl.tolist()
    columns = [_optional(column) for column in (figures.win, figures.drop, figures.accuracy)]
    columns.append([_JUDGEMENTS[label] for label in figures.judgement.tolist()])

    def player(index: int, color: chess.Color) -> PlayerReview:
        side = int(not color)
        phases = {p: v for p in Phase if not math.isnan(v := by_phase[index][p][side])}
        name = analysed[index][0].tags.player(color)
        return PlayerReview(name, _known(accuracy[index][side]), _known(acpl[index][side]), phases)

    reviews = []
    for index, (game, analysis) in enumerate(analysed):
        first, end = layout.offsets[index : index + 2]
        scores = [*analysis.scores[1:], *[None] * (game.plies - analysis.plies)]
        if game.is_checkmate:
            scores[-1] = mate_in(0, game.replay.final.turn)
        best: list[str | None] = [None] * (game.plies + 1)
        for position in analysis.lines:
            best[position] = analysis.best(position)
        colors = [game.start.turn, not game.start.turn] * game.plies
        own = [column[first + 1 : end] for column in columns]
        rows = zip(range(1, game.plies + 1), colors, game.sans, scores, *own, best, strict=False)
        white, black = (player(index, color) for color in chess.COLORS)
        moves = tuple(map(MoveReview._make, rows))
        reviews.append(Review(game, analysis, formula, white, black, moves))
    return reviews


def batch_of(analysed: Sequence[tuple[Game, Analysis]]) -> Batch:
    layout = Layout.of(
        (game.plies + 1 for game, _ in analysed),
        np.array([game.start.turn for game, _ in analysed], bool),
        np.array([analysis.plies for _, analysis in analysed], int),
    )
    cp = np.full(layout.offsets[-1], np.nan)
    choice = np.full(len(cp), Choice.UNKNOWN, np.int8)
    published = np.full(len(cp), UNPUBLISHED, np.int8)
    for first, (game, analysis) in zip(layout.starts.tolist(), analysed, strict=True):
        cp[first : first + len(analysis.scores)] = np.array([*map(encode, analysis.scores)], float)
        for position in analysis.lines.keys() - {game.plies}:
            is_best = (analysis.best(position) or "").rstrip("+#") == game.sans[position].rstrip(
                "+#"
            )
            choice[first + position + 1] = Choice.BEST if is_best else Choice.OTHER
        if analysis.judgements is not None:
            published[first : first + game.plies + 1] = 0
            for ply, judgement in analysis.judgements.items():
                published[first + ply] = judgement
        elif not analysis.is_local:
            choice[[first + ply for ply in game.forced_plies]] = Choice.BEST
    return Batch(
        layout=layout,
        cp=cp,
        choice=choice,
        published=published,
        assumed_start=np.array([analysis.assumed_start for _, analysis in analysed], bool),
        checkmate=np.array([game.is_checkmate for game, _ in analysed], bool),
        rating=np.array([game_rating(game.tags) for game, _ in analysed], float),
        scale=np.array([analysis.scale or 1 for _, analysis in analysed], float),
    )


def game_rating(tags: Tags) -> float | None:
    """The players' mean Lichess rating."""
    ratings = [rating for color in chess.COLORS if (rating := tags.lichess_rating(color))]
    return sum(ratings) / len(ratings) if ratings else None


def _optional(values: Floats) -> list[object]:
    return list(np.where(np.isnan(values), np.array(None), values).tolist())


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value
