"""The commands, by name. Each imports its heavy libraries only when it runs."""

from typing import Annotated

import typer

from accuracy import settings
from accuracy.cli import games, library, serve

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def root(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Chess game review with Lichess's exact accuracy. Without a command, starts the dashboard."""
    if version:
        typer.echo(f"accuracy {settings.VERSION}")
        raise typer.Exit


app.command("serve")(serve.serve)
app.command("list")(games.list_games)
app.command("review")(games.review)
app.command("import")(library.import_games)
app.command("sync")(library.sync)
app.command("analyse")(library.analyse)
app.command("engine")(serve.engine)
app.add_typer(library.app, name="library")
