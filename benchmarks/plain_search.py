"""The baseline: the same nodes at every position, backwards, half of the game to each core.

Prints what `accuracy review --json --scale 18` would print of it.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from accuracy import Analyser, Options, read_games
from accuracy.engine.pool import Priority
from accuracy.engine.survey import Survey
from accuracy.progress import Progress


def main(path, nodes):
    game = next(read_games(Path(path))).game()
    with Analyser(cache=False) as analyser:
        survey = Survey(game, "unconverted")  # an unknown engine's scores are not reconciled
        runs = np.array_split(np.flatnonzero(survey.searchable)[::-1], analyser.workers)
        tasks = [survey.task((position, int(nodes)) for position in run) for run in runs]
        for run, results in zip(
            runs, analyser.search(tasks, Progress(), Priority.REVIEW), strict=True
        ):
            for position, result in zip(run, results, strict=True):
                survey.record(position, int(nodes), result[0])
        analysis = survey.analysis("plain")
        if analyser.scale > 1:  # as a careful user of Stockfish 19 would
            analysis = replace(analysis, scale=analyser.scale)
    review = Options(scale=18).review(game, analysis)
    accuracy = {"white": review.white.accuracy, "black": review.black.accuracy}
    moves = [{"judgement": move.judgement and move.judgement.label} for move in review.moves]
    print(json.dumps({"accuracy": accuracy, "moves": moves}))


if __name__ == "__main__":
    main(*sys.argv[1:])
