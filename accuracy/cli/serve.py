"""`accuracy serve` and `accuracy engine`."""

import os
import socket
import threading
import time
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from accuracy import settings
from accuracy.cli.terminal import showing_progress, warn
from accuracy.engine.analyser import Analyser
from accuracy.errors import InputError

_DEFAULT_PORT = 8501


def serve(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: 8501, or the next free.")
    ] = None,
    host: Annotated[str, typer.Option(help="Any but loopback implies --shared.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open one.")] = False,
    shared: Annotated[bool, typer.Option("--shared", help="Give each visitor a library.")] = False,
) -> None:
    """Start the dashboard."""
    port = _free_port(host, [port] if port else list(range(_DEFAULT_PORT, _DEFAULT_PORT + 20)))
    if shared:
        os.environ[settings.SHARED] = "1"
    if not no_browser:
        threading.Thread(target=_open_browser, args=(host, port), daemon=True).start()
    from streamlit.web.cli import main as streamlit

    flags = ["--server.address", host, "--server.port", str(port), "--server.headless", "true"]
    streamlit(["run", str(settings.dashboard_folder() / "app.py"), *flags], prog_name="streamlit")


def engine() -> None:
    """Name the engine in use, installing Stockfish if there is none."""
    with Analyser(1, on_notice=warn) as analyser, showing_progress() as progress:
        name = analyser.engine_name(progress)
    print(name)


def _free_port(host: str, ports: list[int]) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            socket.create_server((host, port), family=family).close()
        except (OSError, TypeError) as error:
            cause = getattr(error, "strerror", error)
        else:
            return port
    raise InputError(f"Cannot listen on {host}: {cause}. Choose another --host or --port.")


def _open_browser(host: str, port: int) -> None:
    host = "localhost" if host in ("0.0.0.0", "::") else host
    for _ in range(300):
        with suppress(OSError), socket.create_connection((host, port), 1):
            webbrowser.open(f"http://{f'[{host}]' if ':' in host else host}:{port}")
            return
        time.sleep(0.1)
