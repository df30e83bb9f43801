"""The viewer's script, stylesheet and templates."""

from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

import chess
import chess.svg
import jinja2

from accuracy.charts.game import MARGIN
from accuracy.charts.style import COLORS
from accuracy.text import counted, whole

PLOTLY_ROUTE = "/viewer/plotly.min.js"

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters |= {"whole": whole, "counted": counted}
template = _TEMPLATES.get_template


def render(part: str, *arguments: object) -> str:
    """One macro of `parts.html`. All text in it is escaped."""
    return str(getattr(template("parts.html").module, part)(*arguments))


@cache
def script() -> str:
    return (files(__package__) / "viewer.js").read_text(encoding="utf-8")


@cache
def stylesheet() -> str:
    """With the artwork of the pieces, which is so sent once and not with every position."""
    rules = [(files(__package__) / "viewer.css").read_text(encoding="utf-8")]
    for symbol in "PNBRQKpnbrqk":
        art = quote(chess.svg.piece(chess.Piece.from_symbol(symbol)), safe=" =:/,;")
        rules.append(
            f'.av [data-piece="{symbol}"] {{ background-image: url("data:image/svg+xml,{art}"); }}'
        )
    rules += [
        f".av .{judgement.label} {{ --flag: {color}; }}" for judgement, color in COLORS.items()
    ]
    rules.append(f".av {{ --chart-left: {MARGIN['l']}px; --chart-right: {MARGIN['r']}px; }}")
    return "\n".join(rules)


def plotly_path() -> Path:
    """The plotly.js that the plotly package ships."""
    spec = find_spec("plotly")
    assert spec and spec.origin
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"
