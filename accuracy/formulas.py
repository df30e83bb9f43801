"""A formula as text: in a TOML file, and in a page's address."""

import tomllib
from dataclasses import asdict
from pathlib import Path

import tomli_w

from accuracy.metric.formula import LICHESS, PRESETS, Formula, FormulaError

LARGEST_FILE = 20_000


def to_toml(formula: Formula) -> str:
    return tomli_w.dumps(asdict(formula))


def from_toml(data: bytes) -> Formula:
    """Parameters that the file leaves out keep Lichess's values."""
    if len(data) > LARGEST_FILE:
        raise FormulaError(f"A formula file has at most {LARGEST_FILE:,} bytes.")
    import charset_normalizer

    text = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100
    )
    try:
        values = tomllib.loads(str(text.best() or "\0"))
    except (ValueError, RecursionError) as error:
        raise FormulaError(f"The formula file is not TOML: {error}.") from None
    return LICHESS.with_values(values)


def load_formula(name_or_file: str) -> Formula:
    if name_or_file in PRESETS:
        return PRESETS[name_or_file]
    try:
        with Path(name_or_file).open("rb") as file:
            return from_toml(file.read(LARGEST_FILE + 1))
    except OSError:
        raise FormulaError(f"Give a TOML file, or one of: {', '.join(PRESETS)}.") from None


def preset_name(formula: Formula) -> str | None:
    return next((name for name, preset in PRESETS.items() if preset == formula), None)


def to_address(formula: Formula) -> str:
    """A preset's name, or the changes, as in `slope:0.002,bonus:0.0`."""
    return preset_name(formula) or ",".join(f"{k}:{v}" for k, v in formula.changes().items())


def from_address(text: str) -> Formula:
    if text in PRESETS:
        return PRESETS[text]
    pairs = (pair.partition(":") for pair in text[:LARGEST_FILE].split(","))
    try:
        values = {name: float(value) for name, _, value in pairs}
    except ValueError:
        raise FormulaError("The formula in the address is not one that the Lab wrote.") from None
    return LICHESS.with_values(values)
