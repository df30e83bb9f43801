"""What the environment can change. Values are read when used, never at import."""

import os
from pathlib import Path

import platformdirs

VERSION = "0.1.0"
SHARED = "ACCURACY_SHARED"


def home() -> Path:
    """The folder for the library, the analysis cache and the installed engine."""
    folder = os.environ.get("ACCURACY_HOME") or platformdirs.user_data_dir("chess-accuracy", False)
    return Path(folder).expanduser()


def dashboard_folder() -> Path:
    """Where `app.py` and `pages/` are: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / "dashboard" if (package / "dashboard").is_dir() else package.parent


def extra_host_names() -> list[str]:
    return os.environ.get("ACCURACY_HOSTS", "").lower().replace(",", " ").split()


def engine_path() -> str | None:
    return os.environ.get("ACCURACY_ENGINE") or None


def lichess_url() -> str:
    return _address("ACCURACY_LICHESS_URL", "https://lichess.org")


def chesscom_url() -> str:
    return _address("ACCURACY_CHESSCOM_URL", "https://api.chess.com/pub")


def engine_url() -> str:
    releases = "https://github.com/official-stockfish/Stockfish/releases/download/sf_19"
    return _address("ACCURACY_ENGINE_URL", releases)


def lichess_token() -> str | None:
    return os.environ.get("LICHESS_TOKEN", "").strip() or None


def user_agent() -> str:
    contact = " ".join(os.environ.get("ACCURACY_CONTACT", "").split())
    agent = f"chess-accuracy/{VERSION}" + (f" ({contact})" if contact else "")
    return agent.encode("ascii", "replace").decode()


def _address(name: str, default: str) -> str:
    return (os.environ.get(name) or default).rstrip("/")
