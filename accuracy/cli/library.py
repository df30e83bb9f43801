"""The commands that work on the library."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from accuracy.cli import options as cli
from accuracy.cli.terminal import print_json, showing_progress, warn
from accuracy.engine.plan import Effort
from accuracy.errors import InputError
from accuracy.export.formats import write_whole
from accuracy.export.library import library_pgn
from accuracy.games.links import Link, parse_link
from accuracy.games.query import Query
from accuracy.library.importing import Importer, accounts
from accuracy.library.queue import analyse_waiting
from accuracy.library.store import Library
from accuracy.text import counted, printable

app = typer.Typer(help="Search, export and delete the library's games.", no_args_is_help=True)


def import_games(
    inputs: cli.Inputs,
    count: cli.Count = Query.count,
    since: cli.Day = None,
    until: cli.Day = None,
    speed: cli.Speeds = None,
    color: cli.Color = None,
    player: cli.Player = None,
) -> None:
    """Add games to the library."""
    query = cli.make_query(count, since, until, speed, color, player)
    with showing_progress() as progress:
        importer = Importer(Library(), progress)
        for argument in inputs:
            if link := _link(argument):
                importer.add_link(link, query)
            else:
                importer.add(cli.entries_of([argument], query, progress))
    _finish(importer)


def sync() -> None:
    """Fetch the new games of every account imported so far."""
    if not accounts(Library()):
        raise InputError("No account to sync. Import one first: accuracy import lichess:NAME")
    with showing_progress() as progress:
        importer = Importer(Library(), progress)
        importer.sync(Query())
    _finish(importer)


def analyse(
    effort: cli.EffortOption = Effort.STANDARD,
    workers: cli.Workers = None,
    cluster: cli.Cluster = None,
) -> None:
    """Analyse the library's games that lack evaluations. Stop it at any time, and run it again."""
    with cli.make_analyser(workers, cluster) as analyser, showing_progress() as progress:
        done = analyse_waiting(Library(), analyser, effort, progress)
    print(f"Analysed {counted(done, 'game')}.")


@app.command("list")
def search(
    words: Annotated[
        list[str] | None, typer.Argument(help="Players, event, date, opening.")
    ] = None,
    as_json: cli.AsJson = False,
) -> None:
    """List the games, or those in which every word occurs."""
    library = Library()
    waiting = library.waiting()
    for game_id, game in library.search(" ".join(words or ())).items():
        if as_json:
            print_json({"id": game_id, **game._asdict(), "analysed": game_id not in waiting})
        else:
            print(f"{game_id:6}  {game.date:10}  {game.result:7}  {game.white} – {game.black}")


@app.command()
def delete(
    ids: Annotated[list[int], typer.Argument(min=1, max=2**62, help="From the list.")],
) -> None:
    """Delete games, with their analyses and puzzles."""
    deleted = Library().delete(ids)
    print(f"Deleted {counted(deleted, 'game')}.")
    raise typer.Exit(deleted < len(set(ids)))


@app.command()
def export(file: Path) -> None:
    """Write every game, with its analysis, to a .pgn file."""
    if file.suffix.lower() != ".pgn":
        raise typer.BadParameter("Use a name that ends in .pgn.")
    write_whole(file, library_pgn(Library()))


@app.command()
def names(names: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Show or set the names that you play under."""
    library = Library()
    if names:
        library.set("names", [printable(name) for name in names])
    print("\n".join(library.names))


def _link(argument: str) -> Link | None:
    with suppress(InputError, OSError):
        return None if Path(argument).exists() else parse_link(argument)
    return None


def _finish(importer: Importer) -> None:
    for problem in importer.tally.problems:
        warn(problem)
    print(importer.tally)
    if waiting := len(importer.library.waiting()):
        print(
            f"{counted(waiting, 'game')} to analyse: run `accuracy analyse`, or open the dashboard."
        )
    raise typer.Exit(importer.tally.refused > 0)
