"""The `accuracy` command."""

import gc
import io
import os
import signal
import sys


def main() -> None:
    # Nothing here multiplies large matrices, and OpenBLAS's idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # imports make many objects and no garbage
    from accuracy.cli.app import app
    from accuracy.cli.terminal import warn
    from accuracy.errors import AccuracyError

    gc.freeze()
    gc.enable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # older Windows consoles lack most letters
    # Leaves through `finally` blocks, which stop the engines and remove unfinished files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    arguments = sys.argv[1:]
    is_option = not arguments or arguments[0].startswith("-")
    serves = is_option and {"-h", "--help", "--version"}.isdisjoint(arguments[:1])
    if not serves and arguments[:1] != ["serve"]:
        gc.set_threshold(20_000)  # quicker, but a server's garbage would linger
    try:
        # Given no arguments, Click reads them itself, and expands *.pgn on Windows.
        app(["serve", *arguments] if serves else None, prog_name="accuracy")
    except AccuracyError as error:
        warn(str(error))
        sys.exit(1)
    except OSError as error:
        warn(f"The output could not be written: {error.strerror}.")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        sys.exit(1)
