"""Chess game review with Lichess's exact accuracy. `docs/python.md` describes this API."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from accuracy.public import *  # noqa: F403
else:
    # Loaded on first use, so that the command line can prepare for NumPy before it is imported.
    def __getattr__(name: str) -> object:
        if find_spec(f"accuracy.{name}"):
            return import_module(f"accuracy.{name}")
        return getattr(import_module("accuracy.public"), name)

    def __dir__() -> list[str]:
        return list(import_module("accuracy.public").__all__)
