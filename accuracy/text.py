"""Small helpers for text that people read."""

import math
import re

# Control characters, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that cannot steer a terminal."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def shorten(text: str, length: int = 40) -> str:
    return printable(text if len(text) <= length else text[: length - 1] + "…")


def whole(figure: float | None, unit: str = "") -> str:
    """A figure rounded as Lichess shows it: halves go up, unlike Python's `round`."""
    if figure is None or math.isnan(figure):
        return "–"
    return f"{math.floor(figure + 0.5)}{unit}"


def counted(count: int, noun: str) -> str:
    """`1 blunder`, `2 inaccuracies`."""
    if count != 1:
        noun = noun[:-1] + "ies" if noun.endswith("cy") else noun + "s"
    return f"{count:,} {noun}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    if seconds < 5400:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h" if seconds < 129_600 else f"{seconds / 86400:.0f} days"
