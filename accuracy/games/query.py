"""Which of a player's games to fetch, and on whose behalf."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta

import chess

from accuracy import settings

SPEEDS = ("ultraBullet", "bullet", "blitz", "rapid", "classical", "correspondence")


@dataclass(frozen=True, kw_only=True)
class Query:
    """Filters for a player's games, which come newest first. Dates are inclusive, in UTC."""

    count: int = 50
    since: date | None = None
    until: date | None = None
    speeds: tuple[str, ...] = ()
    color: chess.Color | None = None
    player: str | None = None  # either player of a Chess.com game given by its link
    ongoing: bool = False  # also report games still being played
    token: str | None = field(default_factory=settings.lichess_token, repr=False)

    @property
    def milliseconds(self) -> tuple[int | None, int | None]:
        """The first and last moment of the dates. `since` may itself be a moment."""
        since = _milliseconds(self.since) if self.since else None
        return since, _milliseconds(self.until + timedelta(days=1)) - 1 if self.until else None


def _milliseconds(day: date) -> int:
    moment = day if isinstance(day, datetime) else datetime.combine(day, time(), UTC)
    return round(moment.timestamp() * 1000)
