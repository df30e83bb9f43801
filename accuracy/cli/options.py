"""Arguments and options that several commands share."""

import functools
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from accuracy import limits
from accuracy.cli.read_ahead import read_ahead
from accuracy.cli.terminal import warn
from accuracy.engine.analyser import Analyser
from accuracy.engine.plan import Effort
from accuracy.games.entry import Entry
from accuracy.games.query import SPEEDS, Query
from accuracy.games.sources import read_argument
from accuracy.progress import Progress

Command = Callable[..., None]
INPUT_HELP = (
    "An INPUT is a file, a folder, - for standard input, a link, lichess:NAME or chesscom:NAME."
)
_DAY = click.DateTime(["%Y-%m-%d"])

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def with_inputs(command: Command) -> Command:
    """Gives a command `inputs`, and a `query` for those that name a player."""

    @click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
    @click.option(
        "--max",
        "count",
        type=click.IntRange(1, limits.FETCHED_GAMES),
        default=Query.count,
        help="Of a player's games.",
    )
    @click.option("--since", type=_DAY, help="A player's games from this day on.")
    @click.option("--until", type=_DAY, help="A player's games up to this day.")
    @click.option("--speed", type=click.Choice(SPEEDS), multiple=True, help="Repeatable.")
    @click.option("--color", type=click.Choice(["white", "black"]), help="The player's colour.")
    @click.option("--player", help="Either player of a Chess.com game given by its link.")
    @functools.wraps(command)
    def with_query(
        count: int,
        since: datetime | None,
        until: datetime | None,
        speed: tuple[str, ...],
        color: str | None,
        player: str | None,
        **others: Any,
    ) -> None:
        query = Query(
            count=count,
            since=since.date() if since else None,
            until=until.date() if until else None,
            speeds=speed,
            color=color == "white" if color else None,
            player=player,
        )
        command(query=query, **others)

    return with_query


def with_engine(command: Command) -> Command:
    """Gives a command `effort`, `workers` and `cluster`."""
    for option in (
        click.option("--cluster", metavar="ADDRESS", help="Analyse on this Dask scheduler."),
        click.option(
            "--workers", type=click.IntRange(1, 256), help="Engines: one per core if not given."
        ),
        click.option(
            "--effort", type=click.Choice(Effort, case_sensitive=False), default="standard"
        ),
    ):
        command = option(command)
    return command


def entries_of(inputs: Sequence[str], query: Query, progress: Progress) -> Iterator[Entry]:
    return read_ahead(
        replace(entry, input=argument)
        for argument in inputs
        for entry in read_argument(argument, query, progress)
    )


def is_an_input(target: Path, inputs: list[str]) -> bool:
    """Also through a link, a folder that is read, or a redirection of standard input."""
    if not target.exists():
        return False
    for argument in inputs:
        with suppress(OSError, ValueError):
            status = os.fstat(0) if argument == "-" else Path(argument).stat()
            is_read = target.suffix.lower() == ".pgn" and Path(argument).is_dir()
            if os.path.samestat(status, target.stat()) or (
                is_read and target.resolve().is_relative_to(Path(argument).resolve())
            ):
                return True
    return False


def make_analyser(workers: int | None, cluster: str | None, cache: bool = True) -> Analyser:
    if cluster is None:
        return Analyser(workers, cache=cache, on_notice=warn)
    from accuracy.engine.cluster import ClusterAnalyser

    return ClusterAnalyser(cluster, cache=cache, on_notice=warn)
