"""Carries out one game's search plan on the pool's engines."""

import itertools
from collections.abc import Callable

from accuracy.engine import plan
from accuracy.engine.plan import Effort
from accuracy.engine.pool import Pool, Priority
from accuracy.engine.survey import Survey
from accuracy.engine.uci import Engine
from accuracy.games.analysis import Analysis
from accuracy.games.game import Game
from accuracy.progress import Progress

Listener = Callable[[Analysis], None]
_GLANCE_NODES = 2_000
_MOST_REDRAWS = 8  # each takes time in proportion to the whole game


def survey_game(
    game: Game,
    effort: Effort,
    pool: Pool,
    progress: Progress,
    priority: Priority,
    on_provisional: Listener | None = None,
) -> Survey:
    survey, fen = Survey(game, pool.name), game.start.fen()
    stretches = plan.cut_into_stretches(survey)
    shares_done = {stretch[0]: 0.0 for stretch in stretches}
    adopted = itertools.count(1)

    def report(stretch: list[int], rounds_done: float) -> None:
        shares_done[stretch[0]] = min(rounds_done / (1 + len(plan.ROUND_UNITS)), 1)
        fraction = sum(shares_done.values()) / len(stretches)
        progress.report(f"{survey.engine} is analysing the game…", fraction)

    def search_stretch(engine: Engine, stretch: list[int]) -> Survey:
        """One engine does every round, so that each finds the earlier ones in the hash table."""
        own = survey.blank()
        engine.new_game(game.start.chess960, plan.HASH_MB[effort])
        for number, searches in enumerate(plan.rounds(own, stretch, effort)):
            # Backwards, so that each search finds the game's continuation there too.
            for count, (position, nodes) in enumerate(sorted(searches, reverse=True)):
                report(stretch, number + count / len(searches))
                pool.give_way(priority)
                line, *_ = engine.search(fen, own.search(position, nodes))
                own.record(position, own.nodes[position] + nodes, line)
        report(stretch, 1 + len(plan.ROUND_UNITS))
        return own

    def show() -> None:
        if on_provisional:
            on_provisional(survey.analysis(effort, line_plies=1))

    def adopt(stretch: list[int], own: Survey) -> None:
        survey.adopt(own, stretch)
        if next(adopted) % (1 + len(stretches) // _MOST_REDRAWS) == 0:
            show()

    if on_provisional:
        _glance(survey, stretches, pool, progress)
        show()
    pool.work_through(stretches, search_stretch, adopt, priority, progress)
    for runs in plan.rounds_at_the_seams(survey, effort):
        results = pool.run([survey.task(run) for run in runs], priority, progress)
        for run, lines in zip(runs, results, strict=True):
            survey.record(*run[-1], lines[-1][0])
    return survey


def _glance(survey: Survey, stretches: list[list[int]], pool: Pool, progress: Progress) -> None:
    """Only for show: the stretches replace every one of its scores."""
    tasks = [survey.task((at, _GLANCE_NODES) for at in stretch[::-1]) for stretch in stretches]
    for stretch, results in zip(stretches, pool.run(tasks, Priority.MOVE, progress), strict=True):
        for position, (line, *_) in zip(stretch[::-1], results, strict=True):
            survey.record(position, _GLANCE_NODES, line)
