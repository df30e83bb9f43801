"""`accuracy list` and `accuracy review`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from accuracy.api import Options, review_games
from accuracy.cli import options as cli
from accuracy.cli.records import error_record, game_record, review_record
from accuracy.cli.terminal import print_json, showing_progress, warn
from accuracy.coach.coaching import Coaching, coach
from accuracy.coach.probe import Probe
from accuracy.engine.analyser import Analyser
from accuracy.engine.plan import Effort
from accuracy.errors import AccuracyError, EngineError, ExportError
from accuracy.export.formats import FORMATS, export, write_whole
from accuracy.formulas import load_formula
from accuracy.games.entry import Entry
from accuracy.games.query import Query
from accuracy.metric.formula import Formula, FormulaError
from accuracy.review import Review
from accuracy.text import counted, printable


def list_games(
    inputs: cli.Inputs,
    as_json: cli.AsJson = False,
    count: cli.Count = Query.count,
    since: cli.Day = None,
    until: cli.Day = None,
    speed: cli.Speeds = None,
    color: cli.Color = None,
    player: cli.Player = None,
) -> None:
    """Read games without analysing them."""
    query, failed = cli.make_query(count, since, until, speed, color, player), False
    with showing_progress() as progress:
        for entry in cli.entries_of(inputs, query, progress):
            try:
                game = entry.game()
            except AccuracyError as error:
                failed = True
                _report_failure(entry, error, as_json)
                continue
            if as_json:
                print_json(game_record(entry, game))
            else:
                tags, length = game.tags, counted((game.plies + 1) // 2, "move")
                print(f"{tags.date:10}  {tags.result:7}  {length:>9}  {tags.title}", flush=True)
    raise typer.Exit(failed)


def review(
    inputs: cli.Inputs,
    as_json: cli.AsJson = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Say why each flagged move was bad.")
    ] = False,
    formula: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="A preset, or a TOML file.")
    ] = "lichess",
    rating: Annotated[
        int | None, typer.Option(help="For the rating formula, in games not from Lichess.")
    ] = None,
    target: Annotated[
        Path | None, typer.Option("--export", help="Also write a .pgn, .html or .csv file.")
    ] = None,
    effort: cli.EffortOption = Effort.STANDARD,
    engine_only: Annotated[
        bool, typer.Option("--engine-only", help="Ignore evaluations that came with a game.")
    ] = False,
    scale: Annotated[
        Literal["19", "18"], typer.Option(help="Give centipawns as this Stockfish would.")
    ] = "19",
    workers: cli.Workers = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither read nor write it.")
    ] = False,
    cluster: cli.Cluster = None,
    count: cli.Count = Query.count,
    since: cli.Day = None,
    until: cli.Day = None,
    speed: cli.Speeds = None,
    color: cli.Color = None,
    player: cli.Player = None,
) -> None:
    """Review games: accuracy, centipawn loss and flagged moves."""
    options = Options(
        effort=effort,
        engine_only=engine_only,
        scale=18 if scale == "18" else 19,
        formula=_formula(formula, rating),
    )
    suffix = _checked_suffix(target, [*inputs, formula]) if target else None
    query, failed = cli.make_query(count, since, until, speed, color, player), False

    def reviews() -> Iterator[tuple[Review, Coaching]]:
        nonlocal failed
        done = 0
        progress.report("Reviewing…")
        for entry, result in review_games(
            cli.entries_of(inputs, query, progress), options, analyser
        ):
            if isinstance(result, AccuracyError):
                failed = True
                _report_failure(entry, result, as_json)
                continue
            coaching = _coaching(result, analyser) if explain or suffix == ".html" else Coaching()
            _print(entry, result, coaching, as_json)
            done += 1
            progress.report(f"Reviewed {counted(done, 'game')}…")
            yield result, coaching
        if target and not done:
            raise ExportError("No game was reviewed, so nothing was exported.")

    with (
        cli.make_analyser(workers, cluster, not no_cache) as analyser,
        showing_progress() as progress,
    ):
        if target and suffix:
            write_whole(target, export(reviews(), suffix))
        else:
            for _ in reviews():
                pass
    raise typer.Exit(failed)


def _formula(name_or_file: str, rating: int | None) -> Formula:
    try:
        formula = load_formula(name_or_file)
        return (
            formula
            if rating is None or not formula.rating_effect
            else replace(formula, assumed_rating=rating)
        )
    except FormulaError as error:
        raise typer.BadParameter(printable(str(error)), param_hint="--formula") from None


def _checked_suffix(target: Path, inputs: list[str]) -> str:
    if target.suffix.lower() not in FORMATS:
        raise typer.BadParameter(f"Use one of {', '.join(FORMATS)}.", param_hint="--export")
    if cli.is_an_input(target, inputs):
        raise typer.BadParameter(
            "That would overwrite an input. Choose another name.", param_hint="--export"
        )
    return target.suffix.lower()


def _coaching(review: Review, analyser: Analyser) -> Coaching:
    try:
        return coach(review, Probe(analyser, review.analysis.scale))
    except EngineError as error:
        warn(f"The moves are left unexplained. {error}")
        return Coaching()


def _print(entry: Entry, review: Review, coaching: Coaching, as_json: bool) -> None:
    if as_json:
        print_json(review_record(entry, review, coaching))
    else:
        from accuracy.cli.report import print_review

        print_review(review, coaching)


def _report_failure(entry: Entry, error: AccuracyError, as_json: bool) -> None:
    if as_json:
        print_json(error_record(entry, error))
    else:
        warn(f"{entry.input}: {error}")
