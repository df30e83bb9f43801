from enum import StrEnum

import numpy as np

from accuracy.engine.survey import Survey

PLAN_VERSION = 0


class Effort(StrEnum):
    FAST = "fast"
    STANDARD = "standard"
    DEEP = "deep"


def search_game(game, effort, pool, progress, priority, on_provisional):
    s = Survey(game, pool.name)
    for n in (4000, 30000):
        pos = np.flatnonzero(s.searchable)[::-1].tolist()
        groups = [pos[i : i + 8] for i in range(0, len(pos), 8)]
        for g, rs in zip(
            groups, pool.run([s.task((p, n) for p in g) for g in groups], priority, progress)
        ):
            for p, r in zip(g, rs):
                s.record(p, n, r[0])
        if on_provisional:
            on_provisional(s.analysis(effort, 1))
    return s.analysis(effort)
