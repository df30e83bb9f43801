import numpy as np
import pytest

from accuracy.engine.reconcile import DECIDED_CP, Evidence, lead, reconcile

SCORES = np.arange(5 - DECIDED_CP, DECIDED_CP, 10)


def corrected(cp, material, material_lead=0, first_ply=20, engine="Stockfish 15.1"):
    """A lone position whose score was the same at every depth."""
    white, no = np.array([1]), np.array([False])
    evidence = Evidence(
        cp=np.full((1, 4), float(cp)),
        sign=white,
        played_best=no,
        settled=no,
        material=np.array([material]),
        material_lead=np.array([material_lead]),
        men=np.zeros((1, 6), int),
        men_lead=np.zeros((1, 6), int),
        nodes=np.array([10_000]),
        first_ply=first_ply,
    )
    return reconcile(evidence, engine)[0]


@pytest.mark.parametrize(
    ("material", "material_lead", "first_ply"),
    [(1, 1, 20), (18, -18, 20), (40, 12, 20), (78, 0, 1), (206, 0, 20)],
)
def test_a_correction_is_small_and_keeps_the_order_of_scores(material, material_lead, first_ply):
    scores = np.array([corrected(cp, material, material_lead, first_ply) for cp in SCORES])
    assert np.all(np.diff(scores) >= 0)
    assert np.abs(lead(scores) - lead(SCORES)).max() < 5


def test_only_stockfish_15_has_its_scores_corrected_for_material():
    assert corrected(600, 40, 12) > corrected(600, 40, 3)
    assert corrected(-600, 40, -12) < corrected(-600, 40, -3)
    assert corrected(600, 40, 12, engine="Stockfish 19") == pytest.approx(600, abs=5)
