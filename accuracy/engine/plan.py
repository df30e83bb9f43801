"""How a game's nodes are spent: stretch by stretch, and deeper where it matters.

Stretches know nothing of one another, and are cut without regard to the number of engines. So the
same game, engine and effort always give the same scores.
"""

from collections.abc import Iterator
from enum import StrEnum

import numpy as np

from accuracy.engine.priority import priorities
from accuracy.engine.survey import Survey

PLAN_VERSION = 5  # raise it with any change to the scores, since it keys the cache


class Effort(StrEnum):
    FAST = "fast"
    STANDARD = "standard"
    DEEP = "deep"


# The nodes of the first look at every position. All later searches are measured in these units.
UNIT_NODES = {Effort.FAST: 2_750, Effort.STANDARD: 9_000, Effort.DEEP: 48_000}
# No more than a stretch fills, since a table that fits in the processor's cache is quicker.
HASH_MB = {Effort.FAST: 2, Effort.STANDARD: 4, Effort.DEEP: 16}
ROUND_UNITS = (5, 11)  # due to a position of priority 1, which is searched if it has had fewer
_MOST_UNITS = 30
_LONGEST_STRETCH = 16
_HINT_UNITS, _MATE_UNITS, _MATE_ROUNDS = 4, 18, 6
# Such a score beside a mate is nearly always a mate too, so it gets a longer second search.
_CRUSHING_CP, _SECOND_MATE_SEARCH = 1100, 4

Searches = list[tuple[int, int]]  # positions and nodes


def cut_into_stretches(survey: Survey) -> list[list[int]]:
    """An even number of them, with the cheap opening last, so that the cores finish together."""
    positions = np.flatnonzero(survey.searchable)
    count = min(len(positions), 2 * -(-len(positions) // (2 * _LONGEST_STRETCH)))
    return [part.tolist() for part in np.array_split(positions, count)[::-1]] if count else []


def rounds(survey: Survey, stretch: list[int], effort: Effort) -> Iterator[Searches]:
    """Each round follows from what the survey has recorded of the ones before."""
    positions, unit = np.flatnonzero(survey.searchable).tolist(), UNIT_NODES[effort]
    first = positions.index(stretch[0])
    with_neighbours = positions[max(first - 1, 0) : first + len(stretch) + 1]
    yield [(position, unit) for position in with_neighbours]
    for units in ROUND_UNITS:
        priority = priorities(survey.evidence(), survey.estimate())
        due = unit * np.minimum(units * priority, _MOST_UNITS)
        yield [(at, int(due[at])) for at in stretch if due[at] > survey.nodes[at]]
    for _ in range(_MATE_ROUNDS):
        checks = {at: nodes for _, at, nodes in _mate_checks(survey, unit) if at in stretch}
        if not checks:
            break
        yield list(checks.items())


def rounds_at_the_seams(survey: Survey, effort: Effort) -> Iterator[list[Searches]]:
    """For mates that cross from one stretch to the next. Only each run's last search counts."""
    unit = UNIT_NODES[effort]
    for _ in range(_MATE_ROUNDS):
        runs = []
        for seer, blind, nodes in _mate_checks(survey, unit):
            # Searched first, the later position leaves its mate in the hash table.
            helps = seer > blind and survey.searchable[seer]
            runs.append([(seer, _HINT_UNITS * unit), (blind, nodes)] if helps else [(blind, nodes)])
        if not runs:
            break
        yield runs


def _mate_checks(survey: Survey, unit: int) -> Iterator[tuple[int, int, int]]:
    """A position that sees a mate, a neighbour that does not, and the nodes to search that with.

    Otherwise the move between the two takes the blame.
    """
    cp, nodes = survey.estimate(), _MATE_UNITS * unit
    for seer, blind in survey.disputed_mates(cp):
        is_second = survey.nodes[blind] >= nodes and abs(cp[blind]) >= _CRUSHING_CP
        due = nodes * _SECOND_MATE_SEARCH if is_second else nodes
        if survey.searchable[blind] and survey.nodes[blind] < due:
            yield seer, blind, due
