import runpy
from pathlib import Path

import numpy as np
import pytest

from accuracy import Effort, read_games
from accuracy.engine.pool import Priority
from accuracy.engine.reconcile import lead
from accuracy.engine.refine import ENGINE, NODE, is_refinable, predict, refine
from accuracy.engine.search import survey_game
from accuracy.engine.survey import Survey
from accuracy.engine.uci import Line
from accuracy.metric.batch import MATE
from accuracy.progress import Progress


def surveyed(text, scores, engine=ENGINE):
    """As if each position had one score at every depth, for the side to move."""
    survey = Survey(next(read_games(text)).game(), engine)
    for position, score in enumerate(scores):
        survey.record(position, 10_000, Line([score], ""))
    return survey


def test_each_row_ends_in_one_leaf_of_every_tree():
    stump = [(0, 0.5, 1, 2, 99), (0, 0, 1, 1, 1), (0, 0, 2, 2, 2), *[(0, 0, 0, 0, 0)] * 2]
    taller = [(1, 0, 1, 2, 99), (0, 0, 1, 1, 10), (0, 3, 3, 4, 99)]
    taller += [(0, 0, 3, 3, 20), (0, 0, 4, 4, 30)]
    rows = np.array([[0.5, 0], [3, 1], [4, 1], [4, -1]], np.float32)
    assert predict(np.array([stump, taller], NODE), rows).tolist() == [11, 22, 32, 12]


@pytest.mark.parametrize(("engine", "changes"), [(ENGINE, True), ("Stockfish 19", False)])
def test_mates_draws_decided_scores_and_other_engines_stay_as_they_are(engine, changes):
    scores = [15, 0, 1500, 3 - MATE, MATE - 3, 200, -200]
    survey = surveyed("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6", scores, engine)
    cp = survey.estimate()
    changed = refine(survey.evidence(), cp, engine) != cp
    assert changed.tolist() == [False] * 5 + [changes] * 2


def test_a_forced_move_costs_nothing():
    survey = surveyed("1. e4 f6 2. Qh5+ g6 3. Qh4", [15, -30, 120, 0, 20, -20])
    assert not survey.searchable[3]
    scores = survey.analysis("standard").scores
    assert scores[3] == scores[4]


@pytest.mark.parametrize("fen", ["7k/8/8/8/8/8/P7/K7", "rrrqqq1k/6pp/8/8/8/8/QQQQ4/K7"])
def test_material_that_no_game_had_moves_a_score_only_a_little(fen):
    for score in range(-800, 801, 50):
        survey = surveyed(f'[FEN "{fen} w - - 0 1"]\n\n1. Kb1', [score, -score])
        cp = survey.estimate()
        assert np.abs(lead(refine(survey.evidence(), cp, ENGINE)) - lead(cp)).max() < 6


def test_the_trees_bring_unseen_games_closer_to_lichess(data, analyser):
    if analyser.engine_name() != ENGINE:
        pytest.skip(f"The trees are for {ENGINE}")
    script = runpy.run_path(str(Path(__file__).parent.parent / "scripts/fit_search.py"))
    _, held_out = script["split_games"](data / "lichess/evals.pgn.gz")
    distances = np.zeros(2)
    for game in held_out[:16]:
        survey = survey_game(game, Effort.FAST, analyser.pool(), Progress(), Priority.BULK)
        evidence, cp = survey.evidence(), survey.estimate()
        gaps = lead(np.array([cp, refine(evidence, cp, ENGINE)])) - script["lichess_leads"](survey)
        distances += np.nansum(np.abs(gaps[:, is_refinable(evidence, cp)]), axis=1)
    before, after = distances
    assert after < before
