"""Standard output carries results. Messages and progress go to standard error."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from accuracy.progress import Progress
from accuracy.text import printable


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def print_json(record: dict[str, object]) -> None:
    """In ASCII, whatever the console's encoding. msgspec is far quicker, but does not escape."""
    with suppress(UnicodeError):
        print(msgspec.json.encode(record).decode("ascii"), flush=True)
        return
    print(json.dumps(record, separators=(",", ":")), flush=True)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A status line while the block runs, if someone is watching."""
    progress = Progress(on_notice=warn)
    if not sys.stderr.isatty():
        yield progress
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    spinner = Spinner("dots")

    def status() -> Spinner:
        spinner.update(text=Text(printable(progress.text)))
        return spinner

    console, shares_screen = Console(stderr=True), sys.stdout.isatty()
    with Live(
        get_renderable=status, console=console, transient=True, redirect_stdout=shares_screen
    ):
        yield progress
