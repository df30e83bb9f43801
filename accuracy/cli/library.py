"""The commands that work on the library."""

import sys
from contextlib import suppress
from pathlib import Path

import click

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


@click.command("import", epilog=cli.INPUT_HELP)
@cli.with_inputs
def import_games(inputs: tuple[str, ...], query: Query) -> None:
    """Add games to the library."""
    with showing_progress() as progress:
        importer = Importer(Library(), progress)
        for argument in inputs:
            if link := _link(argument):
                importer.add_link(link, query)
            else:
                importer.add(cli.entries_of([argument], query, progress))
    _finish(importer)


@click.command()
def sync() -> None:
    """Fetch the new games of every account imported so far."""
    if not accounts(Library()):
        raise InputError("No account to sync. Import one first: accuracy import lichess:NAME")
    with showing_progress() as progress:
        importer = Importer(Library(), progress)
        importer.sync(Query())
    _finish(importer)


@click.command()
@cli.with_engine
def analyse(effort: Effort, workers: int | None, cluster: str | None) -> None:
    """Analyse the library's games that lack evaluations. Stop it at any time, and run it again."""
    with cli.make_analyser(workers, cluster) as analyser, showing_progress() as progress:
        done = analyse_waiting(Library(), analyser, effort, progress)
    print(f"Analysed {counted(done, 'game')}.")


@click.group("library")
def group() -> None:
    """Search, export and delete the library's games."""


@group.command("list")
@click.argument("words", nargs=-1)
@cli.as_json
def search(words: tuple[str, ...], as_json: bool) -> None:
    """List the games, or those in which every word occurs."""
    library = Library()
    waiting = library.waiting()
    for game_id, game in library.search(" ".join(words)).items():
        if as_json:
            print_json({"id": game_id, **game._asdict(), "analysed": game_id not in waiting})
        else:
            print(f"{game_id:6}  {game.date:10}  {game.result:7}  {game.white} – {game.black}")


@group.command()
@click.argument("ids", nargs=-1, required=True, type=click.IntRange(1, 2**62))
def delete(ids: tuple[int, ...]) -> None:
    """Delete games, with their analyses and puzzles."""
    deleted = Library().delete(ids)
    print(f"Deleted {counted(deleted, 'game')}.")
    sys.exit(int(deleted < len(set(ids))))


@group.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def export(file: Path) -> None:
    """Write every game, with its analysis, to a .pgn file."""
    if file.suffix.lower() != ".pgn":
        raise click.BadParameter("Use a name that ends in .pgn.")
    write_whole(file, library_pgn(Library()))


@group.command()
@click.argument("names", nargs=-1)
def names(names: tuple[str, ...]) -> None:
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
    sys.exit(int(importer.tally.refused > 0))
