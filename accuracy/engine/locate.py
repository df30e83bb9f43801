"""Finding an engine, and knowing its centipawn scale."""

import os
import re
import shutil
import threading
from pathlib import Path

from accuracy import settings
from accuracy.errors import EngineError
from accuracy.metric.scale import SCALES
from accuracy.progress import Progress

_installing = threading.Lock()
_SCALE_BY_VERSION = {"15.1": 0.93, "19": SCALES[19]}
_SCALE_BY_VERSION |= dict.fromkeys(("16", "16.1", "17", "17.1", "18"), SCALES[18])


def installed_path() -> Path:
    return settings.home() / "engine" / ("stockfish.exe" if os.name == "nt" else "stockfish")


def find_engine() -> str | None:
    """The chosen engine, else our own copy, else the system's."""
    if chosen := settings.engine_path():
        if found := shutil.which(str(Path(chosen).expanduser())):
            return found
        raise EngineError(
            "ACCURACY_ENGINE does not name a program. Correct it, or unset it to have "
            "Stockfish installed for you."
        )
    candidates = (str(installed_path()), "stockfish", "/usr/games/stockfish")
    return next(filter(None, map(shutil.which, candidates)), None)


def ensure_engine(progress: Progress) -> str:
    """Finds an engine, installing Stockfish if there is none."""
    with _installing:
        if found := find_engine():
            return found
        from accuracy.engine.install import install_stockfish

        install_stockfish(installed_path(), progress)
        return str(installed_path())


def engine_scale(name: str) -> float | None:
    match = re.match(r"Stockfish (\d+(?:\.\d)?)(?: |$)", name)
    return _SCALE_BY_VERSION.get(match[1]) if match else None
