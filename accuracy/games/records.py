"""The stored form of games and analyses. A change here needs a migration of the library."""

from typing import Any

import chess
import msgspec

from accuracy.errors import GameError
from accuracy.games.analysis import Analysis, decode, encode
from accuracy.games.game import Game
from accuracy.games.replay import replay
from accuracy.games.tags import Tags
from accuracy.metric.judgement import Judgement
from accuracy.metric.phases import Division

DAMAGE = (ValueError, TypeError, GameError)  # what loading a damaged record raises


class _AnalysisRecord(msgspec.Struct):
    source: str
    scores: list[int | None]
    lines: dict[int, str]
    judgements: dict[int, Judgement] | None
    assumed_start: bool
    scale: float | None
    effort: str | None


class _GameRecord(msgspec.Struct):
    tags: dict[str, str]
    fen: str
    chess960: bool
    moves: str
    clocks: tuple[float | None, ...]
    elapsed: tuple[float | None, ...]
    notes: tuple[str, ...]
    division: Division | None


def dump_analysis(analysis: Analysis) -> bytes:
    fields: dict[str, Any] = vars(analysis) | {"scores": [*map(encode, analysis.scores)]}
    return msgspec.json.encode(_AnalysisRecord(**fields))


def load_analysis(data: bytes) -> Analysis:
    record = msgspec.json.decode(data, type=_AnalysisRecord)
    scores = tuple(None if value is None else decode(value) for value in record.scores)
    fields: dict[str, Any] = msgspec.structs.asdict(record) | {"scores": scores}
    return Analysis(**fields)


def dump_game(game: Game) -> bytes:
    """All but the game's analysis, which is stored beside it."""
    start = game.start
    record = _GameRecord(
        tags=dict(game.tags),
        fen=start.fen(),
        chess960=start.chess960,
        moves=" ".join(game.sans),
        clocks=game.clocks,
        elapsed=game.elapsed,
        notes=game.notes,
        division=game.lichess_division,
    )
    return msgspec.json.encode(record)


def load_game(data: bytes, analysis: Analysis | None) -> Game:
    record = msgspec.json.decode(data, type=_GameRecord)
    start, sans = chess.Board(record.fen, chess960=record.chess960), record.moves.split()
    return Game(
        tags=Tags(record.tags),
        start=start,
        replay=replay(start, sans),
        clocks=record.clocks,
        elapsed=record.elapsed,
        notes=record.notes,
        analysis=analysis,
        lichess_division=record.division,
        known_sans=tuple(sans),
    )
