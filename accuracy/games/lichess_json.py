"""A game as Lichess's API exports it in JSON."""

import re
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any, Literal

import chess
import msgspec
from chess.engine import Score

from accuracy.errors import GameError
from accuracy.games.analysis import LICHESS, Analysis, centipawns, mate_in
from accuracy.games.entry import Entry
from accuracy.games.game import Game
from accuracy.games.pgn_evals import JUDGEMENT, SAN
from accuracy.games.replay import Replay, play_line, replay, start_position
from accuracy.games.tags import Tags
from accuracy.metric.judgement import Judgement
from accuracy.metric.phases import Division
from accuracy.metric.scale import lichess_scale

ONGOING = "It is still being played. Review it when it is over: help during play is cheating."

_Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]
_Milliseconds = Annotated[int, msgspec.Meta(ge=0, le=3 * 10**13)]
_SANS = re.compile(rf"(?:{SAN}(?: |$))++")


class _User(msgspec.Struct):
    name: str | None = None
    title: str | None = None


class _Player(msgspec.Struct, rename="camel"):
    user: _User = msgspec.field(default_factory=_User)
    name: str | None = None
    rating: int | None = None
    ai_level: int | None = None

    @property
    def shown_name(self) -> str:
        computer = f"lichess AI level {self.ai_level}" if self.ai_level else None
        return self.user.name or self.name or computer or "Anonymous"


class _Clock(msgspec.Struct):
    initial: _Count = 0
    increment: _Count = 0


class _Opening(msgspec.Struct):
    eco: str | None = None
    name: str | None = None


class Header(msgspec.Struct, rename="camel"):
    id: str = ""
    status: str = ""
    players: dict[str, _Player] = {}
    variant: str = "standard"
    speed: str = ""
    rated: bool = False
    source: str = ""
    created_at: _Milliseconds | None = None
    winner: Literal["white", "black"] | None = None
    initial_fen: str | None = None
    clock: _Clock | None = None
    opening: _Opening = msgspec.field(default_factory=_Opening)

    @property
    def is_ongoing(self) -> bool:
        return self.status in ("created", "started") and self.source != "import"


class _Judgement(msgspec.Struct):
    name: Literal["Inaccuracy", "Mistake", "Blunder"]
    comment: str = ""


class _Evaluation(msgspec.Struct):
    eval: int | None = None
    mate: int | None = None
    best: str = ""
    variation: str = ""
    judgment: _Judgement | None = None


class _Body(msgspec.Struct):
    moves: str = ""
    clocks: list[_Count] = []
    analysis: list[_Evaluation] = []
    division: dict[str, _Count | None] | None = None
    players: dict[str, dict[str, Any]] = {}


def lichess_entry(export: dict[str, Any], text: str) -> Entry:
    """Raises `msgspec.ValidationError` if the export's description of the game is malformed."""
    header = msgspec.convert(export, Header, strict=False)
    tags = _tags(header)
    if header.is_ongoing:
        return Entry(tags, refusal=ONGOING)
    # The text takes a tenth of the memory of the parsed export.
    return Entry(tags, partial(_read_game, tags, text))


def _tags(header: Header) -> Tags:
    white, black = (header.players.get(color, _Player()) for color in ("white", "black"))
    created = header.created_at and datetime.fromtimestamp(header.created_at / 1000, UTC)
    result = {"white": "1-0", "black": "0-1", None: "1/2-1/2"}[header.winner]
    draws = ("draw", "stalemate", "outoftime", "timeout", "insufficientMaterialClaim")
    clock, was_imported = header.clock, header.source == "import"
    untimed = "-" if header.speed == "correspondence" else None
    return Tags.of(
        {
            "Event": " ".join(
                f"{'Rated' if header.rated else 'Casual'} {header.speed} game".split()
            ),
            "Site": "?" if was_imported else f"https://lichess.org/{header.id}",
            "Date": f"{created:%Y.%m.%d}" if created else None,
            "White": white.shown_name,
            "Black": black.shown_name,
            "Result": result if header.winner or header.status in draws else "*",
            "GameId": header.id or None,
            "UTCTime": f"{created:%H:%M:%S}" if created else None,
            "WhiteElo": white.rating,
            "BlackElo": black.rating,
            "WhiteTitle": white.user.title,
            "BlackTitle": black.user.title,
            "Variant": re.sub("(?<=[a-z])(?=[A-Z])", " ", header.variant).title(),
            "FEN": header.initial_fen,
            "TimeControl": f"{clock.initial}+{clock.increment}" if clock else untimed,
            "ECO": header.opening.eco,
            "Opening": header.opening.name,
        }
    )


def _read_game(tags: Tags, text: str) -> Game:
    try:
        body = msgspec.json.decode(text, type=_Body, strict=False)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise GameError(f"It is not as Lichess exports a game: {error}.") from None
    start, sans = start_position(tags), body.moves.split()
    played = replay(start, sans)
    division = body.division
    return Game(
        tags=tags,
        start=start,
        replay=played,
        clocks=tuple(centiseconds / 100 for centiseconds in body.clocks[: len(sans)]),
        analysis=_analysis(body, tags, start, played),
        lichess_division=None
        if division is None
        else Division(division.get("middle"), division.get("end")),
        known_sans=tuple(sans) if _SANS.fullmatch(body.moves) else (),
    )


def _analysis(body: _Body, tags: Tags, start: chess.Board, played: Replay) -> Analysis | None:
    scores: list[Score | None] = [None]
    judgements, lines = {}, {}
    for ply, entry in enumerate(body.analysis[: len(played.moves)], 1):
        if entry.mate is not None:
            scores.append(mate_in(entry.mate, start.turn == (ply % 2 == 0)))
        else:
            scores.append(None if entry.eval is None else centipawns(entry.eval))
        if entry.judgment:
            judgements[ply] = Judgement[entry.judgment.name.upper()]
        if (entry.judgment or entry.best) and (line := _line(entry, start, played, ply)):
            lines[ply - 1] = line
    if not any(scores):
        return None
    # A trimmed export has neither labels nor their counts, and so is bare scores.
    summaries = [player.get("analysis") for player in body.players.values()]
    is_judged = judgements or any(isinstance(s, dict) and "blunder" in s for s in summaries)
    return Analysis(
        source=LICHESS,
        scores=tuple(scores),
        lines=lines,
        judgements=judgements if is_judged else None,
        scale=lichess_scale(tags.date),
    )


def _line(entry: _Evaluation, start: chess.Board, played: Replay, ply: int) -> str:
    if _SANS.fullmatch(entry.variation):
        return entry.variation
    if entry.judgment and (match := JUDGEMENT.match(entry.judgment.comment)) and match["best"]:
        return match["best"]
    board = start.copy()
    for move in played.moves[: ply - 1] if entry.best else ():
        board.push(move)
    return " ".join(san for _, san in play_line(board, [entry.best]))
