"""What a pasted link points to. Only its ids are kept: the address itself is never fetched."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

import chess

from accuracy.errors import InputError

Site = Literal["lichess", "chesscom"]
SITE_NAMES: dict[Site, str] = {"lichess": "Lichess", "chesscom": "Chess.com"}
NAME = re.compile(r"[A-Za-z0-9_-]{2,30}")

_ID = r"(?P<id>[A-Za-z0-9]{8})"
_PART = r"(?P<part>[A-Za-z0-9]{8})"
_COLOR = "(?P<color>white|black)"
_LICHESS_PATHS = {
    "moves": r"analysis/pgn/(?P<id>.+)",
    "current": rf"@/(?P<id>{NAME.pattern})/tv",
    "player": rf"@/(?P<id>{NAME.pattern})(?:/.*)?",
    "study": rf"study/(?:embed/)?{_ID}(?:/{_PART})?(?:\.pgn|\.gif)?",
    "broadcast": rf"(?:embed/)?broadcast/[^/]+/{_ID}(?:\.pgn)?",
    "round": rf"(?:embed/)?broadcast/[^/]+/[^/]+/{_ID}(?:/{_PART})?(?:\.pgn)?",
    "arena": rf"tournament/{_ID}",
    "swiss": rf"swiss/{_ID}",
    "game": rf"game/export/(?:(?:gif|png)/(?:{_COLOR}/|thumbnail/)?)?{_ID}(?:\.pgn|\.gif|\.png)?",
    # The four characters after an id are a player's key to their seat.
    "game ": rf"(?:embed/)?(?:game/)?{_ID}(?:[\w-]{{4}})?(?:/{_COLOR})?(?:/analysis)?",
}
_CHESSCOM_PATHS = {
    "game": r"(?:(?:analysis|live|daily)/)?game/(?:(?:live|daily)/)?(?P<id>\d{1,20})(?:/.*)?",
    "player": rf"(?:member|games/archive|stats/\w+(?:/\w+)?)/(?P<id>{NAME.pattern})(?:/.*)?",
}
_LICHESS_PAGES = {"analysis", "training", "practice", "streamer", "timeline", "features"}
_LICHESS_PAGES |= {"insights", "password", "bookmark", "markdown", "featured", "calendar"}
_ADDRESS = re.compile(
    r"(?:(?P<scheme>[a-z]+)://)?(?P<host>[^/?#\s]+)/*(?P<path>[^?#\s]*)"
    r"(?:\?(?P<query>[^#\s]*))?(?:#(?P<fragment>\S*))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Link:
    site: Site
    kind: str  # a key of the site's paths
    id: str  # for "player" and "current" a name, and for "moves" the moves
    part: str | None = None  # a chapter, a game of a round, or a Chess.com game's player
    color: chess.Color | None = None
    ply: int | None = None

    @property
    def address(self) -> str | None:
        """A link that leads to this one game again."""
        if self.site == "chesscom" and self.kind == "game":
            return f"chess.com/game/{self.id}?username={self.part}"
        if self.kind == "game":
            return f"lichess.org/{self.id}" + "/black" * (self.color == chess.BLACK)
        return (
            f"lichess.org/study/{self.id}/{self.part}"
            if self.kind == "study" and self.part
            else None
        )


def parse_link(text: str) -> Link | None:
    """None if the text is no address at all. Raises `InputError` if it leads to no games."""
    text = text.strip().strip("<>\"'").rstrip(".,")
    site, colon, name = text.partition(":")
    for known in SITE_NAMES:
        if colon and site.lower().replace(".", "") == known and not name.startswith("/"):
            if not NAME.fullmatch(name := name.strip().removeprefix("@")):
                raise InputError("A player's name has 2 to 30 letters, digits, _ or -.")
            return Link(known, "player", name)
    if not (address := _ADDRESS.fullmatch(text)):
        return None
    host, path = address["host"].lower(), address["path"].rstrip("/")
    if re.fullmatch(r"(?:www\.|m\.|[a-z]{2,3}\.)?lichess\.org", host):
        return _lichess_link(path, address["fragment"] or "")
    if re.fullmatch(r"(?:www\.)?chess\.com", host):
        return _chesscom_link(path, address["query"] or "")
    if address["scheme"]:
        raise InputError("Only Lichess and Chess.com links work. Paste the game's PGN instead.")
    return None


def _lichess_link(path: str, fragment: str) -> Link:
    for kind, pattern in _LICHESS_PATHS.items():
        if not (match := re.fullmatch(pattern, path, re.ASCII)):
            continue
        found = match.groupdict()
        if found["id"] in _LICHESS_PAGES and kind not in ("player", "current"):
            break
        return Link(
            "lichess",
            kind.strip(),
            re.sub("[_+]", " ", unquote(found["id"])) if kind == "moves" else found["id"],
            found.get("part"),
            found["color"] == "white" if found.get("color") else None,
            int(fragment) if re.fullmatch("[0-9]{1,4}", fragment) else None,
        )
    raise InputError("That Lichess page is not a game. Open the game and copy its address.")


def _chesscom_link(path: str, query: str) -> Link:
    path = re.sub("^[a-z]{2}(?:-[A-Za-z]{2})?/", "", path)  # a language
    player = re.search(rf"(?:^|&)username=({NAME.pattern})(?:&|$)", query)
    for kind, pattern in _CHESSCOM_PATHS.items():
        if match := re.fullmatch(pattern, path, re.ASCII):
            return Link("chesscom", kind, match["id"], player[1] if player else None)
    raise InputError("That Chess.com page is not a game. Open the game and copy its address.")
