"""`accuracy list` and `accuracy review`."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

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
from accuracy.metric.scale import ScaleName
from accuracy.review import Review
from accuracy.text import counted, printable


@click.command("list", epilog=cli.INPUT_HELP)
@cli.with_inputs
@cli.as_json
def list_games(inputs: tuple[str, ...], query: Query, as_json: bool) -> None:
    """Read games without analysing them."""
    failed = False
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
    sys.exit(int(failed))


@click.command(epilog=cli.INPUT_HELP)
@cli.with_inputs
@cli.as_json
@click.option("--explain", is_flag=True, help="Say why each flagged move was bad.")
@click.option("--formula", metavar="NAME|FILE", default="lichess", help="A preset, or a TOML file.")
@click.option("--rating", type=int, help="For the rating formula, in games not from Lichess.")
@click.option(
    "--export",
    "target",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a .pgn, .html or .csv file.",
)
@cli.with_engine
@click.option("--engine-only", is_flag=True, help="Ignore evaluations that came with a game.")
@click.option(
    "--scale",
    type=click.Choice([19, 18]),
    default=19,
    help="Give centipawns as this Stockfish would.",
)
@click.option("--no-cache", is_flag=True, help="Neither read nor write earlier analyses.")
def review(
    *,
    inputs: tuple[str, ...],
    query: Query,
    as_json: bool,
    explain: bool,
    formula: str,
    rating: int | None,
    target: Path | None,
    effort: Effort,
    workers: int | None,
    cluster: str | None,
    engine_only: bool,
    scale: ScaleName,
    no_cache: bool,
) -> None:
    """Review games: accuracy, centipawn loss and flagged moves."""
    options = Options(
        effort=effort,
        engine_only=engine_only,
        scale=scale,
        formula=_formula(formula, rating),
    )
    suffix = _checked_suffix(target, [*inputs, formula]) if target else None
    failed = False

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
    sys.exit(int(failed))


def _formula(name_or_file: str, rating: int | None) -> Formula:
    try:
        formula = load_formula(name_or_file)
        return (
            formula
            if rating is None or not formula.rating_effect
            else replace(formula, assumed_rating=rating)
        )
    except FormulaError as error:
        raise click.BadParameter(printable(str(error)), param_hint="--formula") from None


def _checked_suffix(target: Path, inputs: list[str]) -> str:
    if target.suffix.lower() not in FORMATS:
        raise click.BadParameter(f"Use one of {', '.join(FORMATS)}.", param_hint="--export")
    if cli.is_an_input(target, inputs):
        raise click.BadParameter(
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
