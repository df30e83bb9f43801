"""The commands, by name. Each imports its heavy libraries only when it runs."""

import click

from accuracy import settings
from accuracy.cli import games, library, serve


@click.group(
    commands=[
        *(serve.serve, games.list_games, games.review),
        *(library.import_games, library.sync, library.analyse, library.group, serve.engine),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(settings.VERSION, message="accuracy %(version)s")
def app() -> None:
    """Chess game review with Lichess's exact accuracy. Without a command, starts the dashboard."""
