"""The Lichess client."""

import re
from collections.abc import Iterator
from dataclasses import replace

import chess
import msgspec

from accuracy import limits, settings
from accuracy.errors import InputError, SiteError
from accuracy.games.entry import Entry
from accuracy.games.files import Allowance, NoGameError, read_bytes
from accuracy.games.lichess_json import ONGOING, Header
from accuracy.games.links import Link
from accuracy.games.query import Query
from accuracy.games.web import Reply, StatusError, Website
from accuracy.progress import Progress

_SITE = Website("Lichess", settings.lichess_url)
_JSON, _NDJSON, _PGN = "application/json", "application/x-ndjson", "application/x-chess-pgn"
# The defaults for these differ between endpoints, games and callers.
_DETAILS = dict.fromkeys(("evals", "accuracy", "clocks", "division", "opening"), "true")
_ENDPOINTS = {
    "game": ("/game/export/{}", _JSON, "game with that id"),
    "current": ("/api/user/{}/current-game", _JSON, "player of that name"),
    "player": ("/api/games/user/{}", _NDJSON, "player of that name"),
    "arena": ("/api/tournament/{}/games", _NDJSON, "tournament with that id"),
    "swiss": ("/api/swiss/{}/games", _NDJSON, "tournament with that id"),
    "study": ("/api/study/{}.pgn", _PGN, "public study with that id"),
    "round": ("/api/broadcast/round/{}.pgn", _PGN, "broadcast round with that id"),
    "broadcast": ("/api/broadcast/{}.pgn", _PGN, "broadcast with that id"),
}
_PAGE = 100  # games a request, so that a long history does not keep other requests waiting
_EARLIEST = 1356998400070  # Lichess refuses earlier dates


def fetch(link: Link, query: Query, progress: Progress) -> Iterator[Entry]:
    """Raises `SiteError`, possibly after the games that did arrive."""
    if link.kind == "player":
        entries = _player_games(link, query, progress)
    else:
        entries = _entries(link, _get(link, query, {}, progress), Allowance())
    found = False
    for entry in entries:
        if link.kind == "round" and link.part and link.part not in entry.tags.get("GameURL", ""):
            continue
        found = True
        is_live = link.kind in ("round", "broadcast") and entry.tags and entry.tags.result == "*"
        yield replace(entry, refusal=ONGOING) if is_live else entry
    if not found:
        raise NoGameError("Lichess has no games there that match.")


def _player_games(link: Link, query: Query, progress: Progress) -> Iterator[Entry]:
    since, until = query.milliseconds
    filters: dict[str, str | int | None] = {
        "since": since and max(since, _EARLIEST),
        "perfType": ",".join(query.speeds) or None,
        "color": None if query.color is None else chess.COLOR_NAMES[query.color],
        "ongoing": "true" if query.ongoing else None,
    }
    allowance, count, wanted = Allowance(), 0, min(query.count, limits.FETCHED_GAMES)
    while count < wanted:
        size = min(wanted - count, _PAGE)
        page = filters | {"max": size, "until": until and max(until, _EARLIEST)}
        progress.report(progress.text, count / wanted)
        reply = _get(link, query, {k: v for k, v in page.items() if v is not None}, progress)
        oldest = _oldest(reply)
        if count and until and oldest and oldest > until:
            return
        before = count
        for entry in _entries(link, reply, allowance):
            count += 1
            yield replace(entry, number=count)
        if count - before < size or oldest is None:
            return
        until = oldest - 1


def _oldest(reply: Reply) -> int | None:
    try:
        return msgspec.json.decode(reply.body.strip().rpartition(b"\n")[2], type=Header).created_at
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None


def _get(link: Link, query: Query, filters: dict[str, str | int], progress: Progress) -> Reply:
    path, accept, thing = _ENDPOINTS[link.kind]
    headers = {"Accept": accept}
    if query.token:
        if not re.fullmatch(r"\w+", query.token, re.ASCII):
            raise InputError("LICHESS_TOKEN has characters that no token has. Copy it again.")
        headers["Authorization"] = f"Bearer {query.token}"
    ids = f"{link.id}/{link.part}" if link.kind == "study" and link.part else link.id
    details = {"clocks": "true", "comments": "true"} if accept == _PGN else _DETAILS
    most = limits.FETCHED_GAMES if accept == _NDJSON else None
    is_bulk = accept == _NDJSON or link.kind == "broadcast"
    try:
        return _SITE.get(path.format(ids), headers, {**details, **filters}, progress, most, is_bulk)
    except StatusError as error:
        if error.status == 404:
            raise SiteError(f"Lichess has no {thing}. Check the link or the spelling.") from None
        if error.status in (401, 403):
            fix = "Check" if query.token else "Download its PGN instead, or set"
            raise SiteError(
                f"Lichess refused access. {fix} LICHESS_TOKEN: studies and broadcasts need a "
                "token with study:read."
            ) from None
        raise


def _entries(link: Link, reply: Reply, allowance: Allowance) -> Iterator[Entry]:
    body = reply.body
    if reply.interruption:
        # What follows the last boundary may be half a game.
        boundary = b"\n[Event " if _ENDPOINTS[link.kind][1] == _PGN else b"\n"
        body = body[: body.rfind(boundary) + 1]
    for entry in read_bytes(body, allowance) if body.strip() else ():
        if isinstance(entry.problem, NoGameError):
            raise SiteError("Lichess's reply holds no games. Try again in a few minutes.")
        yield entry
    if reply.interruption:
        raise SiteError(f"Lichess's reply is incomplete: {reply.interruption}. Try again.")
