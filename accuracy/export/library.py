"""The whole library as PGN."""

from collections.abc import Iterator

from accuracy.api import Options
from accuracy.export.pgn import to_pgn
from accuracy.library.store import Library


def library_pgn(library: Library) -> Iterator[str]:
    """Every game, with its analysis if it has one."""
    for game in library.games():
        yield to_pgn(game, Options().review(game, game.analysis) if game.analysis else None)
