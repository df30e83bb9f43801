"""Every constant of the metric, in one frozen value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self


class FormulaError(ValueError):
    """A parameter is unknown, not a number, or out of its range."""


class Parameter(NamedTuple):
    """The range of one constant, and how to present it."""

    group: str
    label: str
    low: float
    high: float
    step: float


def _parameter(default: float, group: str, label: str, low: float, high: float, step: float) -> Any:
    return field(default=default, metadata={"range": Parameter(group, label, low, high, step)})


_WIN, _MOVE, _WEIGHT, _GAME, _FLAG = "Win%", "Move accuracy", "Weights", "Game accuracy", "Flags"


@dataclass(frozen=True, kw_only=True)
class Formula:
    """The default is Lichess's. Any values within the ranges give figures from 0 to 100."""

    slope: float = _parameter(0.00368208, _WIN, "Slope, per centipawn", 0.0002, 0.01, 0.00001)
    ceiling_cp: int = _parameter(1000, _WIN, "Ceiling, in centipawns", 100, 3000, 50)
    mate_cp: int = _parameter(1000, _WIN, "Value of a mate, in centipawns", 100, 3000, 50)
    start_cp: int = _parameter(15, _WIN, "Value of the start position", -100, 100, 1)
    rating_effect: float = _parameter(0.0, _WIN, "Slope growth per 1000 rating", 0.0, 2.0, 0.01)
    scale_correction: float = _parameter(0.0, _WIN, "Allow for the engine's scale", 0.0, 1.0, 0.05)
    assumed_rating: int = _parameter(1500, _WIN, "Rating of non-Lichess games", 400, 3000, 50)

    curve_height: float = _parameter(103.1668100711649, _MOVE, "Curve height", 50.0, 150.0, 0.1)
    curve_decay: float = _parameter(0.04354415386753951, _MOVE, "Decay", 0.005, 0.2, 0.0005)
    curve_offset: float = _parameter(3.166924740191411, _MOVE, "Curve offset", 0.0, 50.0, 0.1)
    bonus: float = _parameter(1.0, _MOVE, "Bonus for engine noise", 0.0, 10.0, 0.1)

    plies_per_window: int = _parameter(10, _WEIGHT, "Window grows by 1 every … plies", 1, 40, 1)
    window_min: int = _parameter(2, _WEIGHT, "Smallest window", 2, 16, 1)
    window_max: int = _parameter(8, _WEIGHT, "Largest window", 2, 16, 1)
    weight_min: float = _parameter(0.5, _WEIGHT, "Smallest weight", 0.1, 20.0, 0.1)
    weight_max: float = _parameter(12.0, _WEIGHT, "Largest weight", 0.1, 50.0, 0.1)

    harmonic_share: float = _parameter(0.5, _GAME, "Share of the harmonic mean", 0.0, 1.0, 0.01)
    harmonic_floor: float = _parameter(1.0, _GAME, "Harmonic floor", 0.1, 50.0, 0.1)

    inaccuracy: float = _parameter(5.0, _FLAG, "Inaccuracy: Win% lost", 0.5, 50.0, 0.5)
    mistake: float = _parameter(10.0, _FLAG, "Mistake: Win% lost", 0.5, 50.0, 0.5)
    blunder: float = _parameter(15.0, _FLAG, "Blunder: Win% lost", 0.5, 50.0, 0.5)
    mate_mistake_cp: int = _parameter(700, _FLAG, "A mate is a mistake beyond", 0, 3000, 1)
    mate_inaccuracy_cp: int = _parameter(999, _FLAG, "A mate is an inaccuracy beyond", 0, 3000, 1)

    def __post_init__(self) -> None:
        for name, (_, _, low, high, step) in PARAMETERS.items():
            value, kind = getattr(self, name), type(step)
            is_number = isinstance(value, int | float) and not isinstance(value, bool)
            if not is_number or not low <= value <= high or kind(value) != value:
                wanted = "a whole number" if kind is int else "a number"
                raise FormulaError(f"{name} must be {wanted} from {low:g} to {high:g}.")
            object.__setattr__(self, name, kind(value))

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """A copy with some parameters changed. Raises `FormulaError` on a wrong name or value."""
        for name in values:
            if name not in PARAMETERS:
                raise FormulaError(f"{name[:40]!r} is not a parameter of the formula.")
        return replace(self, **values)

    def changes(self) -> dict[str, float]:
        """The parameters that differ from Lichess's."""
        return {f.name: v for f in fields(self) if (v := getattr(self, f.name)) != f.default}


PARAMETERS: dict[str, Parameter] = {f.name: f.metadata["range"] for f in fields(Formula)}
LICHESS = Formula()

PRESETS = {
    "lichess": LICHESS,
    "page": Formula(curve_height=103.1668, curve_decay=0.04354, curve_offset=3.1669, bonus=0),
    "mean": Formula(harmonic_share=0),
    "harmonic": Formula(harmonic_share=1),
    # Fitted by scripts/fit_ratings.py.
    "rating": Formula(slope=0.00243, rating_effect=0.47, scale_correction=1),
}
