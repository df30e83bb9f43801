"""Opening names: Lichess's, as cross-referenced by the OCN catalogue (CC BY 4.0)."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from operator import itemgetter

_SAN = re.compile(r"[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8]|O-O(?:-O)?")
_COMMENT = re.compile(r"\{[^}]*\}?|\([^)]*\)?")
_GUESSED_PLIES = 12
_EXPAND = str.maketrans({str(count): "." * count for count in range(1, 9)})


def name_opening(positions: list[str]) -> str:
    """The name of the last named position, each given as by `replay.squares`."""
    book = _by_position()
    return next((book[position] for position in reversed(positions) if position in book), "")


def name_first_moves(movetext: str) -> str:
    """A quicker guess from the text alone, which misses transpositions."""
    sans, book = _SAN.findall(_COMMENT.sub("", movetext))[:_GUESSED_PLIES], _by_moves()
    lines = (tuple(sans[:plies]) for plies in range(len(sans), 0, -1))
    return next((book[line] for line in lines if line in book), "")


@cache
def _by_position() -> dict[str, str]:
    return {
        "".join(reversed(epd.partition(" ")[0].translate(_EXPAND).split("/"))): name
        for epd, name in _named("epd")
    }


@cache
def _by_moves() -> dict[tuple[str, ...], str]:
    return {tuple(_SAN.findall(moves)): name for moves, name in _named("san")}


def _named(column: str) -> Iterator[tuple[str, str]]:
    rows = _rows("ocn-1.lichess-xref.tsv", "ocn1", "match_kind", "lichess_name")
    names = {slug: name for slug, match, name in rows if match == "exact"}
    rows = _rows("ocn-1.positions.tsv", "ocn1", column)
    return ((value, names[slug]) for slug, value in rows if slug in names)


def _rows(name: str, *columns: str) -> Iterator[tuple[str, ...]]:
    header, *lines = (files("ocn") / "data" / name).read_text(encoding="utf-8").splitlines()
    pick = itemgetter(*map(header.split("\t").index, columns))
    return (pick(line.split("\t")) for line in lines)
