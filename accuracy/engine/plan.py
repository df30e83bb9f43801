"""How a game's nodes are spent: a quick look at every position, then deeper where it matters.

Each round depends only on the results of earlier ones, and is cut into tasks without regard to
the number of engines. So the same game, engine and effort always give the same scores.
"""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from accuracy.engine.pool import Pool, Priority, nodes_of
from accuracy.engine.priority import priorities
from accuracy.engine.survey import Survey
from accuracy.engine.uci import Task
from accuracy.games.analysis import Analysis
from accuracy.games.game import Game
from accuracy.progress import Progress

PLAN_VERSION = 2  # raise it with any change to the scores, since it keys the cache


class Effort(StrEnum):
    FAST = "fast"
    STANDARD = "standard"
    DEEP = "deep"


class Round(NamedTuple):
    nodes: int
    share: float  # of the game's positions, those of the highest priority


class Plan(NamedTuple):
    rounds: tuple[Round, ...]
    mate_nodes: int  # for a position beside a mate that it does not see


PLANS = {
    Effort.FAST: Plan((Round(4_000, 1), Round(18_000, 0.75), Round(60_000, 0.12)), 50_000),
    Effort.STANDARD: Plan((Round(4_000, 1), Round(26_000, 0.88), Round(130_000, 0.33)), 200_000),
    Effort.DEEP: Plan((Round(4_000, 1), Round(130_000, 0.95), Round(640_000, 0.39)), 800_000),
}
RUN_LENGTH = 16  # neighbours that share a hash table
_TASK_NODES = 700_000  # bounds how long a task keeps more urgent ones waiting
_MATE_ROUNDS = 6
# Such a score beside a mate is nearly always a mate too, so it gets a longer second search.
_CRUSHING_CP, _SECOND_MATE_SEARCH = 1100, 4

_Searches = list[tuple[int, int]]  # positions and nodes


def search_game(
    game: Game,
    effort: Effort,
    pool: Pool,
    progress: Progress,
    priority: Priority,
    on_provisional: Callable[[Analysis], None] | None = None,
) -> Analysis:
    plan = PLANS[effort]
    survey = Survey(game, pool.name)
    expected, spent = survey.size * sum(nodes * share for nodes, share in plan.rounds), 0

    def count(task: Task) -> None:
        nonlocal spent
        spent += nodes_of(task)
        progress.report(f"{survey.engine} is analysing the game…", spent / expected)

    def search(runs: list[_Searches], urgency: Priority = priority) -> None:
        results = pool.run([survey.task(run) for run in runs], urgency, progress, count)
        for run, lines in zip(runs, results, strict=True):
            for (position, nodes), (line, *_) in zip(run, lines, strict=True):
                survey.record(position, nodes, line)

    for number, (nodes, share) in enumerate(plan.rounds):
        is_awaited = number == 0 and on_provisional is not None
        search(
            cut_into_runs(_most_wanted(survey, share), nodes),
            Priority.MOVE if is_awaited else priority,
        )
        if on_provisional and number < len(plan.rounds) - 1:
            on_provisional(survey.analysis(effort, line_plies=1))
    for _ in range(_MATE_ROUNDS):
        if not (runs := _mate_checks(survey, plan.mate_nodes)):
            break
        search(runs)
    return survey.analysis(effort)


def cut_into_runs(positions: list[int], nodes: int) -> list[_Searches]:
    """Backwards, so that each search finds the game's continuation in the hash table."""
    longest = max(1, min(RUN_LENGTH, _TASK_NODES // nodes))
    # An even number of equal runs keeps two, or any few, cores busy to the end.
    count = min(len(positions), 2 * -(-len(positions) // (2 * longest)))
    runs = np.array_split(sorted(positions, reverse=True), count) if positions else []
    return [[(int(position), nodes) for position in run] for run in runs]


def _most_wanted(survey: Survey, share: float) -> list[int]:
    positions = np.flatnonzero(survey.searchable)
    if share < 1:
        wanted = priorities(survey.evidence(), survey.estimate())[positions]
        # A short game is cheap, and each of its moves weighs more.
        positions = positions[
            np.argsort(-wanted, kind="stable")[: max(round(share * survey.size), 8)]
        ]
    return [int(position) for position in positions]


def _mate_checks(survey: Survey, nodes: int) -> list[_Searches]:
    """Otherwise the move between two searches takes the blame when only one sees the mate."""
    cp, runs = survey.estimate(), []
    for seer, blind in survey.disputed_mates(cp):
        is_second = survey.nodes[blind] >= nodes and abs(cp[blind]) >= _CRUSHING_CP
        wanted = nodes * _SECOND_MATE_SEARCH if is_second else nodes
        if survey.searchable[blind] and survey.nodes[blind] < wanted:
            # Searched first, the later position leaves its mate in the hash table.
            helps = survey.searchable[seer] and seer > blind
            hint = (seer, int(min(survey.nodes[seer], nodes // 4)))
            runs.append([hint, (blind, wanted)] if helps else [(blind, wanted)])
    return runs
