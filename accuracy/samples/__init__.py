"""Bundled games, so that every page is useful on first load.

`player.ndjson` has the moves, clocks and scores of one player's games on Lichess (CC0), with the
names replaced. `classic.pgn` is our own export of a famous game.
"""

from functools import cache
from importlib.resources import files

from accuracy.errors import GameError
from accuracy.games.files import read_text
from accuracy.games.game import Game

PLAYER = "Sample player"
CLASSIC_PLY = 40


@cache
def classic() -> Game:
    return _read("classic.pgn")[0]


@cache
def games() -> list[Game]:
    return _read("player.ndjson")


def game(number: int) -> Game:
    """Counted from 1."""
    if not 1 <= number <= len(games()):
        raise GameError(f"The sample has no game {number}.")
    return games()[number - 1]


def _read(name: str) -> list[Game]:
    text = (files(__package__) / name).read_text(encoding="utf-8")
    return [entry.game() for entry in read_text(text)]
