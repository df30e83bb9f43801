"""Where a player loses most, stated only where chance is an unlikely explanation."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from accuracy.coach.explorer import METRICS, pooled_mean, totals
from accuracy.coach.moves import DIMENSIONS, Buckets, Moves
from accuracy.metric.batch import Bools, Floats
from accuracy.metric.phases import Phase

FALSE_ALARMS = 0.05  # the chance of any finding for a player who has no weak spot
_FEWEST_GAMES, _FEWEST_MOVES = 8, 30
_SMALLEST_RATIO = 1.1
_OVERLAP = 0.6


class Finding(NamedTuple):
    where: str
    loss: float  # Win% per move
    elsewhere: float
    margin: float  # of the difference, allowing for all the comparisons made
    games: int
    chosen: Bools

    @property
    def excess(self) -> float:
        """How much worse it is at least."""
        return self.loss - self.elsewhere - self.margin


def find_weak_spots(moves: Moves, most: int = 4, losses: Floats | None = None) -> list[Finding]:
    """The clearest weak spots that are not one another's echo. `losses` replaces the real ones."""
    losses = METRICS["Win% lost per move"].values(moves) if losses is None else losses
    known = ~np.isnan(losses)
    tests = []
    for where, chosen, among in _situations(moves):
        codes = np.where(chosen, 0, np.where(among, 1, -1))
        sums, counts = totals(moves, losses, Buckets(codes, ["here", "elsewhere"]))
        games = np.count_nonzero(counts, axis=0)
        if games.min() >= _FEWEST_GAMES and counts.sum(axis=0).min() >= _FEWEST_MOVES:
            tests.append((where, chosen & known, games, *pooled_mean(sums, counts)))
    candidates = []
    for where, chosen, games, (loss, elsewhere), errors in tests:
        critical = stdtrit(games.min() - 1, 1 - FALSE_ALARMS / len(tests))  # Bonferroni
        margin = float(critical * np.sqrt(np.sum((errors[:, 0] - errors[:, 1]) ** 2)))
        finding = Finding(where, loss, elsewhere, margin, int(games[0]), chosen)
        if finding.excess > 0 and loss >= _SMALLEST_RATIO * elsewhere:
            candidates.append(finding)
    findings: list[Finding] = []
    for finding in sorted(candidates, key=lambda finding: -finding.excess):
        if not any(np.mean(other.chosen[finding.chosen]) > _OVERLAP for other in findings):
            findings.append(finding)
    return findings[:most]


def _situations(moves: Moves) -> Iterator[tuple[str, Bools, Bools]]:
    """Words, the moves that they describe, and the moves that those can be compared with.

    Winning chances are left out: a lost position has little to lose, whoever plays it.
    """
    everywhere = np.ones(len(moves.at), bool)
    clock, seconds, phase = (moves.fact(name) for name in ("clock", "seconds", "phase"))
    has_clock, short = ~np.isnan(clock), "with under 10% of your clock left"
    for part in Phase:
        yield f"in the {part.label}", phase == part, everywhere
        yield f"in the {part.label} {short}", (phase == part) & (clock < 10), has_clock
    yield short, clock < 10, has_clock
    yield "on moves played in under 3 seconds", seconds < 3, ~np.isnan(seconds)
    yield "after thinking for 30 seconds or more", seconds >= 30, ~np.isnan(seconds)
    wording = {
        "Piece moved": "when you move a {}",
        "Colour": "as {}",
        "Opening": "in the {}",
        "Speed": "in {} games",
    }
    for dimension, words in wording.items():
        buckets = DIMENSIONS[dimension](moves)
        for code, label in enumerate(buckets.labels):
            if label.lower() != "unknown":
                name = label.lower() if dimension == "Piece moved" else label
                yield words.format(name), buckets.codes == code, everywhere
