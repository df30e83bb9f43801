import math
import statistics
from dataclasses import replace

import numpy as np
import pytest
from helpers import game_of
from hypothesis import given
from hypothesis import strategies as st

from accuracy import PRESETS, Formula, FormulaError, Judgement
from accuracy.metric.accuracy import move_accuracy
from accuracy.metric.batch import MATE, UNPUBLISHED, Batch, Choice, Layout
from accuracy.metric.calibration import Outcomes, fit_slope
from accuracy.metric.figures import score
from accuracy.metric.formula import LICHESS, PARAMETERS
from accuracy.metric.phases import Division, phase_accuracy
from accuracy.metric.scale import lichess_scale, rescale
from accuracy.metric.winning import logistic, slope_at, win_percent

cps = st.integers(-1500, 1500) | st.sampled_from([MATE - 3, 3 - MATE, 50_000])
games = st.lists(cps, min_size=1, max_size=120)
gappy_games = st.lists(cps | st.none(), min_size=1, max_size=60)
formulas = st.builds(
    Formula,
    **{
        name: st.sampled_from([p.low, p.high])
        | (st.integers(p.low, p.high) if isinstance(p.step, int) else st.floats(p.low, p.high))
        for name, p in PARAMETERS.items()
    },
)


def batch(*scores, white_first=True, start=15):
    count, cp = len(scores), np.array([v for game in scores for v in (start, *game)], float)
    layout = Layout.of(
        [len(game) + 1 for game in scores],
        np.full(count, white_first),
        np.array([*map(len, scores)]),
    )
    unknown, no = np.zeros(len(cp), int), np.zeros(count, bool)
    return Batch(
        layout, cp, unknown, unknown + UNPUBLISHED, no, no, np.full(count, np.nan), np.ones(count)
    )


def accuracies(scores, formula=LICHESS, **options):
    return score(batch(scores, **options), formula).means.accuracy[0].tolist()


def obvious_accuracies(scores):
    """Lichess's seven steps, one move at a time."""
    win = [
        None if cp is None else 100 / (1 + math.exp(-0.00368208 * max(-1000, min(1000, cp))))
        for cp in [15, *scores]
    ]
    size, sides = max(2, min(8, len(scores) // 10)), ([], [])
    for ply in range(1, len(win)):
        window = win[max(0, ply - size + 1) :][:size]
        if None not in window:
            drop = (win[ply - 1] - win[ply]) * (1 if ply % 2 else -1)
            curve = (
                103.1668100711649 * math.exp(-0.04354415386753951 * drop) - 3.166924740191411 + 1
            )
            weight = max(0.5, min(12, statistics.pstdev(window)))
            sides[1 - ply % 2].append((100 if drop <= 0 else max(0, min(100, curve)), weight))
    if not all(sides):
        return [math.nan] * 2
    return [
        (
            statistics.fmean(*zip(*side, strict=True))
            + statistics.harmonic_mean([max(1, a) for a, _ in side])
        )
        / 2
        for side in sides
    ]


def test_win_percent_has_lichess_values():
    values = win_percent(np.array([0, 15, 100, 300, 5000, 1 - MATE], float), LICHESS)
    assert values == pytest.approx([50, 51.380429, 59.102590, 75.112550, 97.544744, 2.455256])


def test_move_accuracy_has_lichess_values():
    values = move_accuracy(np.array([-3, 0.2, 1, 10, 50, 89]), LICHESS)
    assert values == pytest.approx([100, 100, 96.6040, 64.5798, 9.5278, 0], abs=1e-4)
    assert move_accuracy(np.array(10), PRESETS["page"]) == pytest.approx(63.58, abs=0.01)


@pytest.mark.parametrize(
    ("scores", "white_first", "expected"),
    [
        ([-900, -900], True, [10.6641, 100]),
        ([-900, 0], True, [10.6641, 11.4590]),
        ([15] * 20 + [-900], True, [46.8534, 100]),
        ([15] * 21 + [900], True, [100, 49.3880]),
        ([-135, 15] * 50, True, [55.0007, 55.0007]),
        ([900, 0], False, [11.4590, 12.3031]),
        ([15], True, [math.nan, math.nan]),
    ],
)
def test_game_accuracy_has_lichess_values(scores, white_first, expected):
    assert accuracies(scores, white_first=white_first) == pytest.approx(
        expected, abs=1e-4, nan_ok=True
    )


@given(games | gappy_games)
def test_game_accuracy_equals_the_obvious_calculation(scores):
    assert accuracies(scores) == pytest.approx(obvious_accuracies(scores), nan_ok=True)


@given(games | gappy_games, formulas)
def test_no_formula_gives_a_figure_outside_0_to_100(scores, formula):
    figures = score(batch(scores), formula)
    for values in (figures.win, figures.accuracy, *vars(figures.means).values()):
        assert not ((values < 0) | (values > 100)).any()
    if len(scores) > 1 and None not in scores:
        assert not np.isnan(figures.means.accuracy).any()


@given(games, formulas)
def test_swapping_the_colours_swaps_the_figures(scores, formula):
    figures = score(batch(scores), formula)
    mirrored = score(batch([-cp for cp in scores], white_first=False, start=-15), formula)
    np.testing.assert_allclose(mirrored.means.accuracy[:, ::-1], figures.means.accuracy, atol=1e-6)
    np.testing.assert_allclose(mirrored.acpl[:, ::-1], figures.acpl)


@given(st.lists(games | gappy_games, min_size=2, max_size=5), formulas)
def test_a_batch_gives_the_figures_of_its_games_one_by_one(many, formula):
    together, alone = score(batch(*many), formula), [score(batch(game), formula) for game in many]
    for name in ("win", "accuracy", "weight", "judgement", "acpl"):
        np.testing.assert_allclose(
            getattr(together, name), np.concatenate([getattr(f, name) for f in alone])
        )
    np.testing.assert_allclose(together.means.accuracy, [f.means.accuracy[0] for f in alone])


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (0, -54, 0),
        (0, -55, Judgement.INACCURACY),
        (0, -111, Judgement.MISTAKE),
        (0, -169, Judgement.BLUNDER),
        (3000, 790, Judgement.INACCURACY),  # flags know no ceiling
        (-1000, 2 - MATE, Judgement.INACCURACY),
        (-701, 2 - MATE, Judgement.MISTAKE),
        (-700, 2 - MATE, Judgement.BLUNDER),
        (MATE - 2, 1000, Judgement.INACCURACY),
        (MATE - 2, 999, Judgement.MISTAKE),
        (MATE - 2, 2 - MATE, Judgement.BLUNDER),
        (MATE - 2, MATE - 9, 0),
        (2 - MATE, 1 - MATE, 0),
    ],
)
def test_judgements(before, after, expected):
    assert score(batch([after], start=before), LICHESS).judgement[1] == expected
    assert (
        score(batch([-after], start=-before, white_first=False), LICHESS).judgement[1] == expected
    )


def test_the_best_move_is_never_flagged():
    played_best = replace(batch([-500]), choice=np.array([0, Choice.BEST]))
    assert not score(played_best, LICHESS).judgement.any()


def test_a_move_that_lichess_spared_stays_spared_under_any_formula():
    judged = replace(batch([-300, -270]), published=np.zeros(3, int))
    figures = score(judged, Formula(inaccuracy=1, blunder=40))
    assert figures.judgement.tolist() == [0, 0, Judgement.INACCURACY]
    assert figures.unconfirmed.tolist() == [False, False, True]


def test_a_phase_starts_from_the_position_before_it():
    scored = batch([15, 900, 0, 0])
    figures = score(scored, LICHESS)
    by_phase = phase_accuracy(figures.win, figures.accuracy, scored.layout, [Division(3)], LICHESS)
    assert by_phase[0, 1, 0] == pytest.approx(11.459, abs=1e-3)
    assert np.isnan(by_phase[0, 2]).all()


def test_a_game_that_starts_as_an_endgame_has_no_middlegame():
    game = game_of('[FEN "4k3/8/8/8/8/8/4P3/R3K3 w - - 0 1"]\n1. e4 Ke7')
    assert game.division == Division(None, 0)


def test_rescaling_converts_scores_and_reconsiders_published_flags():
    old = replace(batch([-50, 3 - MATE]), published=np.array([0, 1, 0]), scale=np.array([1.41]))
    new = rescale(old, 1.0, np.array([True]))
    assert new.cp[1:].tolist() == [-35, 3 - MATE]
    assert score(new, LICHESS).judgement[1] == 0
    assert [lichess_scale(d) for d in ("2022.03.01", "2024.01.01", "2026.11.01")] == [1.41, 1, 1.27]


@pytest.mark.parametrize(
    "values", [{"slope": math.nan}, {"bonus": "1"}, {"window_min": 2.5}, {"x": 1}, {"bonus": True}]
)
def test_a_wrong_parameter_is_named(values):
    with pytest.raises(FormulaError, match=next(iter(values))):
        LICHESS.with_values(values)


def test_the_rating_preset_gives_three_pawns_about_60_percent_at_1000():
    assert logistic(np.array(300), slope_at(PRESETS["rating"], 1000, 1.41)) == pytest.approx(
        60, abs=1
    )


def simulated(rng, count, positions=20):
    cp = rng.normal(0, 300, count)
    points = (rng.random(count) < logistic(cp, 0.003) / 100).astype(float)
    return Outcomes(
        np.repeat(cp, positions),
        np.repeat(points, positions),
        np.repeat(np.arange(count), positions),
    )


def test_the_fitted_interval_covers_the_true_slope_although_positions_repeat():
    rng = np.random.default_rng(1)
    fits = [fit_slope(simulated(rng, 300)) for _ in range(200)]
    assert 0.9 <= np.mean([fit.low < 0.003 < fit.high for fit in fits]) <= 0.99


def test_too_few_games_give_no_fit():
    assert fit_slope(simulated(np.random.default_rng(1), 29)) is None
