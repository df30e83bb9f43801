"""What the library keeps beside each game, so that nothing has to replay it again."""

import hashlib
from typing import NamedTuple

import chess
import msgspec
import numpy as np

from accuracy.games.analysis import Analysis
from accuracy.games.game import Game
from accuracy.games.replay import material
from accuracy.review import batch_of, game_rating

# One element per position, laid out as in `metric.batch`. This is part of the file format.
FACTS = np.dtype(
    [
        ("cp", "<f4"),
        ("choice", "i1"),
        ("published", "i1"),
        ("phase", "i1"),
        ("piece", "i1"),  # the type of the piece moved
        ("material", "i1"),  # White's lead before the move
        ("clock", "<f4"),  # the percentage of the expected time that is left
        ("seconds", "<f4"),
        ("number", "<u2"),
        ("san", "S7"),
    ]
)


class Summary(NamedTuple):
    white: str
    black: str
    white_rating: int | None
    black_rating: int | None
    result: str
    date: str
    time: str
    event: str
    origin: str
    speed: str
    source: str
    opening: str
    rating: float | None  # on Lichess
    plies: int


class Scored(NamedTuple):
    white_first: bool
    evaluated: int
    assumed_start: bool
    checkmate: bool
    is_local: bool
    scale: float | None
    facts: bytes


def game_key(game: Game) -> bytes:
    """The same for two copies of a game, whatever their format."""
    tags = game.tags
    occasion = tags.lichess_id or [
        *(tags.player(color).casefold() for color in chess.COLORS),
        *(tags.date, tags.known("UTCTime"), tags.known("Round")),
    ]
    moves = [san.rstrip("+#") for san in game.sans]
    return hashlib.sha256(msgspec.json.encode([occasion, game.start.epd(), moves])).digest()


def summarise(game: Game) -> Summary:
    tags = game.tags
    return Summary(
        white=tags.player(chess.WHITE),
        black=tags.player(chess.BLACK),
        white_rating=tags.rating(chess.WHITE),
        black_rating=tags.rating(chess.BLACK),
        result=tags.result,
        date=tags.date,
        time=tags.known("UTCTime"),
        event=tags.known("Event"),
        origin=game.origin,
        speed=tags.speed,
        source=tags.source,
        opening=game.opening,
        rating=game_rating(tags),
        plies=game.plies,
    )


def score_row(game: Game, analysis: Analysis) -> Scored:
    batch, before = batch_of([(game, analysis)]), game.replay.bitboards[:-1]
    facts = np.zeros(game.plies + 1, FACTS)
    facts["cp"], facts["choice"], facts["published"] = batch.cp, batch.choice, batch.published
    facts["number"] = (game.start.ply() + np.arange(len(facts)) + 1) // 2
    facts["san"][1:] = game.sans
    facts["phase"] = game.division.phases(game.plies)
    origins = np.array([[chess.BB_SQUARES[move.from_square]] for move in game.moves], np.uint64)
    facts["piece"][1:] = (before[:, 2:] & origins).argmax(axis=1) + chess.PAWN
    facts["material"][1:] = material(before) @ [1, -1]
    facts["clock"] = facts["seconds"] = np.nan
    if expected := game.tags.expected_seconds:
        left = 100 * np.array(game.clocks, float) / expected
        facts["clock"][1 : len(left) + 1] = left.clip(0, 100)
    facts["seconds"][1 : len(game.seconds_spent) + 1] = np.array(game.seconds_spent, float)
    return Scored(
        white_first=game.start.turn,
        evaluated=analysis.plies,
        assumed_start=analysis.assumed_start,
        checkmate=game.is_checkmate,
        is_local=analysis.is_local,
        scale=analysis.scale,
        facts=facts.tobytes(),
    )
