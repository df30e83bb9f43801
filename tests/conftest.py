import os
from pathlib import Path

import pytest
from hypothesis import settings
from sites import Sites

from accuracy import Analyser
from accuracy.coach.probe import Probe
from accuracy.engine.locate import ensure_engine
from accuracy.library.store import Library
from accuracy.progress import Progress

pytest_plugins = ["dashboard"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def stockfish():
    return ensure_engine(Progress())


@pytest.fixture(scope="session")
def _running_sites():
    with Sites() as sites:
        yield sites


@pytest.fixture
def sites(_running_sites):
    """Lichess, Chess.com and the engine's download, on loopback."""
    _running_sites.reset()
    return _running_sites


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, stockfish, _running_sites):
    """No test touches the user's library, or any real site."""
    for name, value in _running_sites.environment(tmp_path / "home", stockfish).items():
        monkeypatch.setenv(name, value)
    for name in ("LICHESS_TOKEN", "ACCURACY_CONTACT", "ACCURACY_SHARED"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


@pytest.fixture
def data():
    if not os.environ.get("ACCURACY_TEST_DATA"):
        pytest.skip("ACCURACY_TEST_DATA is not set")
    return Path(os.environ["ACCURACY_TEST_DATA"])


@pytest.fixture
def analyser():
    with Analyser() as analyser:
        yield analyser


@pytest.fixture
def probe(analyser):
    return Probe(analyser)


@pytest.fixture
def library():
    return Library()
