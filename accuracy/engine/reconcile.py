from typing import NamedTuple

from accuracy.metric.batch import Bools, Floats, Ints


class Evidence(NamedTuple):
    cp: Floats
    played_best: Bools
    settled: Bools
    material: Ints
    nodes: Ints


def reconcile(evidence: Evidence, engine: str) -> Floats:
    return evidence.cp[:, 0].copy()
