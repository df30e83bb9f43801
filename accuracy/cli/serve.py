"""`accuracy serve` and `accuracy engine`."""

import os
import socket
import threading
import time
from contextlib import suppress

import click

from accuracy import settings
from accuracy.cli.terminal import showing_progress, warn
from accuracy.engine.analyser import Analyser
from accuracy.errors import InputError

_DEFAULT_PORT = 8501


@click.command()
@click.option(
    "--port", type=click.IntRange(1, 65535), help="8501 or the next free one, if not given."
)
@click.option("--host", default="127.0.0.1", help="Any but loopback implies --shared.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--shared", is_flag=True, help="Give each visitor a library of their own.")
def serve(port: int | None, host: str, no_browser: bool, shared: bool) -> None:
    """Start the dashboard."""
    port = _free_port(host, [port] if port else list(range(_DEFAULT_PORT, _DEFAULT_PORT + 20)))
    if shared:
        os.environ[settings.SHARED] = "1"
    threading.Thread(target=_announce, args=(host, port, not no_browser), daemon=True).start()
    from streamlit.web.cli import main as streamlit

    flags = ["--server.address", host, "--server.port", str(port), "--server.headless", "true"]
    # Streamlit's own greeting asks an outside service for this machine's address.
    flags += ["--logger.hideWelcomeMessage", "true"]
    streamlit(["run", str(settings.dashboard_folder() / "app.py"), *flags], prog_name="streamlit")


@click.command()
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


def _announce(host: str, port: int, opens_browser: bool) -> None:
    import webbrowser

    host = "localhost" if host in ("0.0.0.0", "::") else host
    for _ in range(300):
        with suppress(OSError), socket.create_connection((host, port), 1):
            url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
            warn(f"Accuracy is at {url} (Ctrl+C stops it).")
            if opens_browser:
                webbrowser.open(url)
            return
        time.sleep(0.1)
