"""Bringing games into the library, and keeping accounts up to date."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import PurePath

from accuracy import limits
from accuracy.errors import AccuracyError, LibraryError
from accuracy.games.entry import Entry
from accuracy.games.files import NoGameError
from accuracy.games.game import Game
from accuracy.games.lichess_json import ONGOING
from accuracy.games.links import Link, parse_link
from accuracy.games.query import Query
from accuracy.games.sources import read_link
from accuracy.games.tags import Tags
from accuracy.library.rows import game_key
from accuracy.library.store import Library
from accuracy.progress import Progress
from accuracy.text import counted, shorten

_GAMES_A_TRANSACTION = 200
_PROBLEMS_KEPT = 100
_COLLECTIONS = ("arena", "swiss", "round", "broadcast", "study")


@dataclass
class Imported:
    added: int = 0
    known: int = 0
    ongoing: int = 0
    refused: int = 0
    problems: list[str] = field(default_factory=list)  # the first few

    def refuse(self, problem: str) -> None:
        self.refused += 1
        if len(self.problems) < _PROBLEMS_KEPT:
            self.problems.append(problem)

    def __str__(self) -> str:
        parts = [f"Added {counted(self.added, 'game')}."]
        parts += [f"{self.known:,} already in the library."] * bool(self.known)
        parts += [f"{self.ongoing:,} still being played."] * bool(self.ongoing)
        return " ".join(parts + [f"{self.refused:,} refused."] * bool(self.refused))


@dataclass
class Importer:
    """Adds games a transaction at a time, so an interruption keeps all that came before it."""

    library: Library
    progress: Progress
    capped: bool = False  # apply the limits of a shared server's visitor
    tally: Imported = field(default_factory=Imported)

    def add(self, entries: Iterable[Entry]) -> None:
        games: list[Game] = []
        try:
            for game in self._within_caps(self._readable(entries)):
                games.append(game)
                if len(games) == _GAMES_A_TRANSACTION:
                    self._store(games)
        finally:
            self._store(games)

    def add_link(self, link: Link, query: Query) -> None:
        """Remembers a player's account, so that `sync` can fetch what is new."""
        if link.kind != "player":
            origin = f"Lichess {link.kind} {link.id}" if link.kind in _COLLECTIONS else ""
            self.add(replace(e, file=origin) for e in read_link(link, query, self.progress))
            return
        account = f"{link.site}:{link.id.lower()}"
        entries = list(read_link(link, replace(query, ongoing=True), self.progress))
        self._add_finished(entries)
        if not any(entry.tags for entry in entries):
            return
        self.library.set("accounts", sorted({*accounts(self.library), account}))
        if not self.library.names:
            self.library.set("names", [link.id])
        # A filtered or broken fetch may have left out games that a sync must still find.
        is_filtered = query.until or query.speeds or query.color is not None
        if not is_filtered and not self.library.setting(f"synced {account}", 0.0):
            self._mark_synced(account, entries)

    def sync(self, query: Query) -> None:
        """Fetches each account's games since its last complete fetch."""
        for account in accounts(self.library):
            link, synced = parse_link(account), self.library.setting(f"synced {account}", 0.0)
            assert link
            since = datetime.fromtimestamp(synced, UTC) if synced else None
            wanted = replace(
                query, since=since, count=limits.FETCHED_GAMES if since else query.count
            )
            entries = list(read_link(link, replace(wanted, ongoing=True), self.progress))
            entries = [entry for entry in entries if not isinstance(entry.problem, NoGameError)]
            self._add_finished(entries)
            self._mark_synced(account, entries)

    def _add_finished(self, entries: list[Entry]) -> None:
        """A game in progress is no failure here: a later sync brings it."""
        finished = [entry for entry in entries if entry.refusal != ONGOING]
        self.tally.ongoing += len(entries) - len(finished)
        self.add(finished)

    def _mark_synced(self, account: str, entries: list[Entry]) -> None:
        if not entries or any(entry.problem for entry in entries):
            return
        # Lichess filters by when a game began, so one still being played must be asked for again.
        ongoing = [_began(entry.tags) for entry in entries if entry.refusal == ONGOING]
        newest = max(_began(entry.tags) for entry in entries) + 1
        self.library.set(f"synced {account}", min([newest, *ongoing]))

    def _readable(self, entries: Iterable[Entry]) -> Iterator[Game]:
        for number, entry in enumerate(entries, 1):
            self.progress.report(f"Importing game {number:,}…")
            try:
                yield replace(
                    entry.game(), origin=shorten(entry.file or PurePath(entry.input).name, 80)
                )
            except AccuracyError as error:
                self.tally.refuse(f"{entry.input}: {error}" if entry.input else str(error))

    def _within_caps(self, games: Iterator[Game]) -> Iterator[Game]:
        if not self.capped:
            yield from games
            return
        room = limits.VISITOR_GAMES - self.library.count()
        queue_room = limits.VISITOR_QUEUE - len(self.library.waiting())
        stored = self.library.keys()
        for game in games:
            if game_key(game) not in stored:
                room, queue_room = room - 1, queue_room - (game.analysis is None)
            if room < 0 or (queue_room < 0 and game.analysis is None):
                raise LibraryError(
                    f"The import stopped part way: this server keeps {limits.VISITOR_GAMES:,} "
                    f"games for each visitor, {limits.VISITOR_QUEUE} of them waiting for analysis."
                )
            yield game

    def _store(self, games: list[Game]) -> None:
        batch, games[:] = games[:], []
        if batch:
            added = self.library.add(batch)
            self.tally.added += added
            self.tally.known += len(batch) - added


def accounts(library: Library) -> list[str]:
    """Such as `lichess:name`."""
    return library.setting("accounts", list[str]())


def _began(tags: Tags) -> float:
    try:
        moment = datetime.strptime(f"{tags.date} {tags.get('UTCTime')}", "%Y.%m.%d %H:%M:%S")
    except ValueError:
        return 0.0
    return moment.replace(tzinfo=UTC).timestamp()
