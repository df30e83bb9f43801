"""What decided a game, read from its figures alone."""

from typing import NamedTuple

import chess
import numpy as np

from accuracy.metric.judgement import Judgement, uncapped_drop
from accuracy.review import MoveReview, Review
from accuracy.text import counted, whole

# The typical error of one search in a flagged move's loss, in points of Win%: see docs/engine.md.
ENGINE_NOISE = 1.5
_STILL_IN_IT = 40  # Win%
_SLIDE_POINTS, _SLIDE_MOVES = 15, 3


class Slide(NamedTuple):
    """A run of one side's moves without a mistake, over which its chances still sank."""

    first: int  # plies
    last: int
    losses: int
    start: float  # Win%
    end: float


class Remark(NamedTuple):
    text: str
    ply: int | None = None


def own_win(review: Review, position: int, color: chess.Color) -> float:
    win = float(review.figures.win[position])
    return win if color else 100 - win


def turning_point(review: Review) -> MoveReview | None:
    """The loser's costliest mistake since they last stood a chance; in a draw, the costliest."""
    errors = [m for m in review.flagged() if m.judgement != Judgement.INACCURACY and m.drop]
    if (loser := _loser(review)) is not None:
        chances = [
            i for i in range(review.game.plies + 1) if own_win(review, i, loser) >= _STILL_IN_IT
        ]
        last_chance = max(chances, default=0)
        errors = [move for move in errors if move.color == loser]
        # Someone who lost on time or resigned early may never have been worse.
        errors = [move for move in errors if move.ply > last_chance] or errors
    return max(errors, key=lambda move: move.drop or 0, default=None)


def slow_slide(review: Review, color: chess.Color) -> Slide | None:
    """The deepest slide, if it adds up to a blunder's worth."""
    best: Slide | None = None
    run: list[MoveReview] = []
    for move in (move for move in review.moves if move.color == color):
        if (
            move.drop is None
            or move.drop >= review.formula.mistake
            or (move.judgement or 0) >= Judgement.MISTAKE
        ):
            run = []
            continue
        if run and own_win(review, move.ply - 1, color) >= own_win(review, run[0].ply - 1, color):
            run = []
        run.append(move)
        start, end = own_win(review, run[0].ply - 1, color), own_win(review, move.ply, color)
        losses = sum((step.drop or 0) >= 1 for step in run)
        deepest = best.start - best.end if best else _SLIDE_POINTS
        if start >= _STILL_IN_IT and losses >= _SLIDE_MOVES and start - end > deepest:
            best = Slide(run[0].ply, move.ply, losses, start, end)
    return best


def close_calls(review: Review) -> set[int]:
    """Flagged plies so near a threshold that another search may label it otherwise."""
    formula, drop = review.formula, uncapped_drop(review.batch, review.formula)
    thresholds = np.array([formula.inaccuracy, formula.mistake, formula.blunder])
    return {
        m.ply for m in review.flagged() if np.abs(drop[m.ply] - thresholds).min() < ENGINE_NOISE
    }


def tell(review: Review) -> list[Remark]:
    game, remarks, loser = review.game, [], _loser(review)
    if move := turning_point(review):
        before, now = (own_win(review, at, move.color) for at in (move.ply - 1, move.ply))
        label = review.label(move)
        chances = f"{_side(move.color)}'s chances from {whole(before, '%')} to {whole(now, '%')}"
        remarks.append(Remark(f"The turning point was {label}, which took {chances}.", move.ply))
    if loser is not None and (slide := slow_slide(review, loser)):
        text = (
            f"{_side(loser)} slid from {whole(slide.start, '%')} to {whole(slide.end, '%')} "
            f"between {game.label(slide.first)} and {game.label(slide.last)} without one mistake: "
            f"{counted(slide.losses, 'small slip')} added up."
        )
        remarks.append(Remark(text, slide.first))
    if loser is not None and (last := own_win(review, game.plies, loser)) >= _STILL_IN_IT:
        text = f"{_side(loser)} lost while the position still gave {whole(last, '%')} chances."
        remarks.append(Remark(text, game.plies))
    return remarks or [Remark("No single move decided this game.")]


def _loser(review: Review) -> chess.Color | None:
    points = review.game.tags.points
    if points is None:
        win = review.figures.win
        last = win[~np.isnan(win)][-1:]
        return bool(last[0] < 50) if len(last) and abs(last[0] - 50) > 20 else None
    return None if points == 0.5 else points == 0


def _side(color: chess.Color) -> str:
    return chess.COLOR_NAMES[color].title()
