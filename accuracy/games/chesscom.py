"""The Chess.com client. Its API gives games only by player and month."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import msgspec

from accuracy import limits, settings
from accuracy.errors import InputError, SiteError
from accuracy.games.entry import Entry
from accuracy.games.files import Allowance, NoGameError, read_bytes
from accuracy.games.links import NAME, Link
from accuracy.games.query import Query
from accuracy.games.tags import Tags
from accuracy.games.web import Reply, StatusError, Website
from accuracy.progress import Progress

_SITE = Website("Chess.com", settings.chesscom_url)


class _Archives(msgspec.Struct):
    archives: list[str]


def fetch(link: Link, query: Query, progress: Progress) -> Iterator[Entry]:
    """Raises `SiteError`, possibly after the games that did arrive."""
    if link.kind == "game":
        yield _find_game(link, query, progress)
        return
    games = (e for e in _newest_first(link.id, query, progress) if _matches(e.tags, link.id, query))
    number = 0
    for number, entry in enumerate(islice(games, min(query.count, limits.FETCHED_GAMES)), 1):
        yield replace(entry, number=number)
    if not number:
        raise NoGameError(f"Chess.com has no games of {link.id} that match.")


def _find_game(link: Link, query: Query, progress: Progress) -> Entry:
    player = query.player or link.part
    if not player or not NAME.fullmatch(player):
        raise InputError(
            "Chess.com finds a game only through one of its players. "
            "Give either player's name (--player NAME), or paste the PGN."
        )
    for entry in _newest_first(player, query, progress):
        if entry.tags.get("Link", "").endswith(f"/{link.id}"):
            return replace(entry, number=0)
    raise SiteError(
        f"That game is not among {player}'s finished games. A new game can take some hours "
        "to appear: paste its PGN instead."
    )


def _newest_first(player: str, query: Query, progress: Progress) -> Iterator[Entry]:
    path = f"/player/{player.lower()}/games"
    try:
        listed = msgspec.json.decode(_get(f"{path}/archives", progress).body, type=_Archives)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise SiteError("Chess.com's reply is malformed. Try again in a few minutes.") from None
    months = {m[0] for url in listed.archives if (m := re.search("[0-9]{4}/[0-9]{2}$", url))}
    first = f"{query.since:%Y/%m}" if query.since else "0"
    last = f"{query.until:%Y/%m}" if query.until else "9"
    wanted = sorted((month for month in months if first <= month <= last), reverse=True)
    for done, month in enumerate(wanted):
        progress.report(f"Reading {month}…", done / len(wanted))
        reply = _get(f"{path}/{month}", progress)
        if not re.match(rb'\s*\{.*?"games"', reply.body, re.DOTALL):
            raise SiteError(f"Chess.com's reply for {month} is malformed. Try again later.")
        entries = [entry for entry in read_bytes(reply.body, Allowance()) if not entry.problem]
        yield from reversed([entry for entry in entries if entry.tags or not reply.interruption])
        if reply.interruption:
            raise SiteError(f"Chess.com's reply is incomplete: {reply.interruption}. Try again.")
        if not entries:
            progress.notice(f"{player} has no games on Chess.com in {month}.")


def _matches(tags: Tags, player: str, query: Query) -> bool:
    if not tags:
        return True  # an unreadable game is reported, not hidden
    # The archives go by the day on which a game ended.
    day = tags.known("EndDate") or tags.date
    return (
        (query.since is None or day >= f"{query.since:%Y.%m.%d}")
        and (query.until is None or day <= f"{query.until:%Y.%m.%d}")
        and (not query.speeds or tags.speed in query.speeds)
        and (query.color is None or tags.side_of([player]) == query.color)
    )


def _get(path: str, progress: Progress) -> Reply:
    try:
        return _SITE.get(path, {"Accept": "application/json"}, {}, progress)
    except StatusError as error:
        if error.status == 404 and path.endswith("archives"):
            raise SiteError("Chess.com has no player of that name. Check the spelling.") from None
        if error.status == 404:
            return Reply(b'{"games": []}', None)
        if error.status == 403:
            raise SiteError(
                "Chess.com wants to know who is asking (403). Set ACCURACY_CONTACT to your "
                "e-mail address or username, and try again."
            ) from None
        raise
