"""A score and a line for each position of a game, and who produced them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

from chess.engine import Cp, Mate, MateGiven, Score

from accuracy.metric.batch import MATE
from accuracy.metric.judgement import Judgement

LICHESS, FILE = "lichess", "file"
_LARGEST_CP, _LONGEST_MATE = 100_000, 1_000


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """Scores are from White's side. Element i of `scores` follows ply i."""

    source: str  # LICHESS, FILE or the engine's name
    scores: tuple[Score | None, ...]  # may stop short; a mating move usually has none
    lines: Mapping[int, str] = field(default_factory=dict)  # best play from a position, in SAN
    judgements: Mapping[int, Judgement] | None = None  # by ply, if the source judged the moves
    assumed_start: bool = True  # position 0 takes the formula's value, not `scores[0]`
    scale: float | None = None  # see `metric.scale`; None if unknown
    effort: str | None = None  # set if, and only if, a local engine searched

    @property
    def plies(self) -> int:
        return len(self.scores) - 1

    @property
    def is_local(self) -> bool:
        return self.effort is not None

    def best(self, position: int) -> str | None:
        return self.lines.get(position, "").partition(" ")[0] or None

    def on_scale(self, scale: float) -> Self:
        """The same analysis in other centipawns. An unknown scale is left as it is."""
        if self.scale in (None, scale):
            return self
        scores = tuple(s and rescaled(s, self.scale, scale) for s in self.scores)
        return replace(self, scores=scores, scale=scale)


def rescaled(score: Score, old: float | None, new: float | None) -> Score:
    cp = score.score()
    return score if cp is None or not old or not new else Cp(round(cp * new / old))


@lru_cache(4096)  # most scores recur, and a long file has millions
def centipawns(cp: float) -> Score:
    """A score from outside, kept clear of the range that encodes mates."""
    return Cp(round(max(-_LARGEST_CP, min(_LARGEST_CP, cp))))


def mate_in(moves: int, white_to_move: bool) -> Score:
    """A mate from White's side. Mate in 0 means that the side to move has lost."""
    if moves == 0:
        return Mate(0) if white_to_move else MateGiven
    return Mate(max(-_LONGEST_MATE, min(_LONGEST_MATE, moves)))


def encode(score: Score | None) -> int | None:
    """One number per score, as the metric and the library hold it."""
    return None if score is None else score.score(mate_score=MATE)


def decode(value: int) -> Score:
    if abs(value) < MATE / 2:
        return Cp(value)
    return mate_in(MATE - value if value > 0 else -MATE - value, white_to_move=value < 0)


def show(score: Score | None) -> str:
    """`+0.35`, `#-3`, or a lone `#` for checkmate."""
    if score is None:
        return ""
    if (cp := score.score()) is not None:
        return f"{cp / 100:+.2f}" if cp else "0.00"
    return f"#{score.mate() or ''}"
