"""Arguments and options that several commands share."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer

from accuracy import limits
from accuracy.cli.terminal import warn
from accuracy.engine.analyser import Analyser
from accuracy.engine.plan import Effort
from accuracy.games.entry import Entry
from accuracy.games.query import SPEEDS, Query
from accuracy.games.sources import read_argument
from accuracy.progress import Progress

_ONLINE, _ENGINE = "A player's games", "The engine"
_Speed = StrEnum("_Speed", {speed: speed for speed in SPEEDS})  # type: ignore[misc]

Inputs = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT...", help="A file, a folder, -, a link, lichess:NAME or chesscom:NAME."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="One JSON object per game and line.")]
Count = Annotated[
    int,
    typer.Option(
        "--max", min=1, max=limits.FETCHED_GAMES, help="How many.", rich_help_panel=_ONLINE
    ),
]
Day = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Inclusive.", rich_help_panel=_ONLINE)
]
Speeds = Annotated[list[_Speed] | None, typer.Option(help="Repeatable.", rich_help_panel=_ONLINE)]
Color = Annotated[Literal["white", "black"] | None, typer.Option(rich_help_panel=_ONLINE)]
Player = Annotated[
    str | None,
    typer.Option(help="Either player of a Chess.com game link.", rich_help_panel=_ONLINE),
]
EffortOption = Annotated[Effort, typer.Option(help="How hard to search.", rich_help_panel=_ENGINE)]
Workers = Annotated[
    int | None, typer.Option(min=1, max=256, help="Default: one per core.", rich_help_panel=_ENGINE)
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler.", rich_help_panel=_ENGINE)
]


def make_query(
    count: int, since: Day, until: Day, speed: Speeds, color: Color, player: Player
) -> Query:
    return Query(
        count=count,
        since=since.date() if since else None,
        until=until.date() if until else None,
        speeds=tuple(map(str, speed or ())),
        color=color == "white" if color else None,
        player=player,
    )


def entries_of(inputs: list[str], query: Query, progress: Progress) -> Iterator[Entry]:
    for argument in inputs:
        for entry in read_argument(argument, query, progress):
            yield replace(entry, input=argument)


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
