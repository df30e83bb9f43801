"""The `accuracy` command."""

import io
import os
import signal
import sys


def main() -> None:
    from accuracy.cli.app import app
    from accuracy.cli.terminal import warn
    from accuracy.errors import AccuracyError

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # older Windows consoles lack most letters
    # Leaves through `finally` blocks, which stop the engines and remove unfinished files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    arguments = sys.argv[1:]
    if not arguments or (
        arguments[0][:1] == "-" and arguments[0] not in ("-h", "--help", "--version")
    ):
        arguments = ["serve", *arguments]
    try:
        app(arguments, prog_name="accuracy")
    except AccuracyError as error:
        warn(str(error))
        sys.exit(1)
    except OSError as error:
        warn(f"The output could not be written: {error.strerror}.")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        sys.exit(1)
