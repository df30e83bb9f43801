"""What a game's PGN tags say, known without reading its moves."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

import chess
import chess.pgn

from accuracy.text import printable, shorten

CHESSCOM_ACCURACY = {chess.WHITE: "WhiteChessComAccuracy", chess.BLACK: "BlackChessComAccuracy"}

POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
_SPEEDS = {"ultraBullet": 30, "bullet": 180, "blitz": 480, "rapid": 1500}  # upper bounds
_LICHESS_GAME = re.compile(r"lichess\.org/(?:game/)?([A-Za-z0-9]{8})(?:/|$)")
_DATE = re.compile(r"(\d{4})[-./]?(\d\d|\?\?)?[-./]?(\d\d|\?\?)?", re.ASCII)


class Tags(dict[str, str]):
    """PGN tags. Odd or missing values read as unknown, and never raise."""

    @classmethod
    def of(cls, values: Mapping[str, object]) -> "Tags":
        return cls({k: printable(str(v)).strip() for k, v in values.items() if v is not None})

    def known(self, name: str) -> str:
        value = self.get(name, "")
        return value if value.strip("?.- ") else ""

    def player(self, color: chess.Color) -> str:
        side = chess.COLOR_NAMES[color].title()
        return self.known(side) or side

    def side_of(self, names: Iterable[str]) -> chess.Color | None:
        """The colour of whoever plays under one of these names."""
        wanted = {name.lower() for name in names}
        return next((c for c in chess.COLORS if self.player(c).lower() in wanted), None)

    def rating(self, color: chess.Color) -> int | None:
        value = self.get("WhiteElo" if color else "BlackElo", "")
        return (int(value) or None) if value.isdecimal() and len(value) <= 4 else None

    def lichess_rating(self, color: chess.Color) -> int | None:
        """The rating, if it is on Lichess's list. Other lists are not comparable with it."""
        return self.rating(color) if self.lichess_id else None

    def chesscom_accuracy(self, color: chess.Color) -> float | None:
        value = self.get(CHESSCOM_ACCURACY[color], "")
        return float(value) if re.fullmatch(r"[0-9]{1,3}(?:\.[0-9]+)?", value) else None

    @property
    def title(self) -> str:
        return " – ".join(shorten(self.player(color), 60) for color in chess.COLORS)

    @property
    def result(self) -> str:
        result = self.get("Result", "*")
        return result if result in POINTS else "*"

    @property
    def points(self) -> float | None:
        """White's score."""
        return POINTS.get(self.result)

    @property
    def date(self) -> str:
        """`YYYY.MM.DD` as far as it is known, or nothing."""
        match = _DATE.fullmatch(self.known("UTCDate") or self.known("Date"))
        return ".".join(p for p in match.groups("") if p.isdigit()) if match else ""

    @property
    def lichess_id(self) -> str | None:
        """The id of a game that was played on Lichess."""
        match = _LICHESS_GAME.search(self.get("Site", ""))
        return match[1] if match else None

    @property
    def source(self) -> str:
        if self.lichess_id:
            return "Lichess"
        return "Chess.com" if self.get("Site", "").lower() == "chess.com" else "Other"

    @property
    def is_daily(self) -> bool:
        return self.get("TimeControl", "").startswith("1/")

    @property
    def clock(self) -> chess.pgn.TimeControlPart | None:
        """The first period of the time control."""
        with suppress(ValueError, IndexError):
            if not self.is_daily:
                return chess.pgn.TimeControl.from_pgn(self.get("TimeControl", "")[:60]).parts[0]
        return None

    @property
    def expected_seconds(self) -> float | None:
        """One player's time for forty moves."""
        clock = self.clock
        return (clock.time + 40 * clock.increment or None) if clock else None

    @property
    def speed(self) -> str:
        """The speed by Lichess's rule, whatever the site."""
        if self.is_daily or (self.lichess_id and self.get("TimeControl") == "-"):
            return "correspondence"
        if (seconds := self.expected_seconds) is None:
            return "unknown"
        return next((name for name, limit in _SPEEDS.items() if seconds < limit), "classical")
