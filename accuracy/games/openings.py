"""Opening names: Lichess's, as cross-referenced by the OCN catalogue (CC BY 4.0)."""

import csv
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

_EXPAND = str.maketrans({str(count): "." * count for count in range(1, 9)})


def name_opening(positions: list[str]) -> str:
    """The name of the last named position, each given as by `replay.squares`."""
    book = _book()
    return next((book[position] for position in reversed(positions) if position in book), "")


@cache
def _book() -> dict[str, str]:
    names = dict(_columns("ocn-1.lichess-xref.tsv", "lichess_name", exact_only=True))
    return {
        "".join(reversed(epd.partition(" ")[0].translate(_EXPAND).split("/"))): names[slug]
        for slug, epd in _columns("ocn-1.positions.tsv", "epd")
        if slug in names
    }


def _columns(name: str, column: str, exact_only: bool = False) -> Iterator[tuple[str, str]]:
    with (files("ocn") / "data" / name).open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if not exact_only or row["match_kind"] == "exact":
                yield row["ocn1"], row[column]
