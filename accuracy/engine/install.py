"""Installing Stockfish: the official release, or else Debian's package. Neither needs root."""

import hashlib
import platform
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from pathlib import Path

import requests

from accuracy import settings
from accuracy.errors import EngineError
from accuracy.progress import Progress

DIGESTS = {
    "stockfish-linux-x86-64-universal.tar.gz": "9defc0d4e55d49c65a6d042f3e571a39fcea499ade6dbe741b53b8c65e03611f",  # noqa: E501
    "stockfish-linux-arm64-universal.tar.gz": "fe26cfd1d9db4c8af3d21e24d9ff34cacb31c1f940085a7583da11796f2bac01",  # noqa: E501
    "stockfish-macos-universal.tar.gz": "a1f0e3bcc5a6927a11fe6fc8e54a779754645f3c2bae2cf13420fd1957adaa77",  # noqa: E501
    "stockfish-windows-x86-64-universal.zip": "3c8bf1f9ea66a09350a40df4f632288285ac206d99f33ab5842c408fc30b48a7",  # noqa: E501
    "stockfish-windows-arm64-universal.zip": "8372ad3f0d7276deb2c70f801f541ec7db463219fc6d9c7592864e542aa4f401",  # noqa: E501
}
_LARGEST_RELEASE = 300_000_000
_ADVICE = "Install it from stockfishchess.org, and set ACCURACY_ENGINE to its path."


def install_stockfish(target: Path, progress: Progress) -> None:
    """Puts the program at `target` whole, or not at all."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            program = _from_release(Path(folder), progress) or _from_debian(Path(folder), progress)
            if program is None:
                raise EngineError(f"Stockfish is missing and could not be downloaded. {_ADVICE}")
            program.chmod(0o755)
            program.replace(target)
    except OSError as error:
        raise EngineError(f"Stockfish could not be saved: {error.strerror}. {_ADVICE}") from None


def release_name() -> str | None:
    system = {"darwin": "macos"}.get(name := platform.system().lower(), name)
    chips = {"x86_64": "x86-64", "amd64": "x86-64", "aarch64": "arm64", "arm64": "arm64"}
    chip = "universal" if system == "macos" else chips.get(platform.machine().lower())
    return next((name for name in DIGESTS if name.startswith(f"stockfish-{system}-{chip}")), None)


def _from_release(folder: Path, progress: Progress) -> Path | None:
    if not (name := release_name()):
        return None
    progress.notice("Downloading Stockfish, about 80 MB…")
    archive, digest = folder / name, hashlib.sha256()
    url, headers = f"{settings.engine_url()}/{name}", {"User-Agent": settings.user_agent()}
    try:
        with (
            requests.get(url, headers=headers, stream=True, timeout=(5, 30)) as response,
            archive.open("wb") as file,
        ):
            response.raise_for_status()
            for block in response.iter_content(1 << 18):
                file.write(block)
                digest.update(block)
                progress.report("Downloading Stockfish…", file.tell() / 80e6)
                if file.tell() > _LARGEST_RELEASE:
                    break
    except requests.RequestException:
        return None
    if digest.hexdigest() != DIGESTS[name]:
        raise EngineError(
            f"The Stockfish download has the wrong SHA-256, and was deleted. {_ADVICE}"
        )
    unpacked = folder / "release"
    if name.endswith(".zip"):
        with zipfile.ZipFile(archive) as zipped:
            zipped.extractall(unpacked)
    else:
        with tarfile.open(archive) as tarred:
            tarred.extraction_filter = getattr(tarfile, "data_filter", None)
            tarred.extractall(unpacked)
    programs = (path for path in unpacked.rglob("stockfish*") if path.is_file())
    return max(programs, key=lambda path: path.stat().st_size)


def _from_debian(folder: Path, progress: Progress) -> Path | None:
    if not shutil.which("apt-get"):
        return None
    progress.notice("The official release is out of reach. Fetching Debian's Stockfish…")
    (folder / "lists" / "partial").mkdir(parents=True)
    apt = ["apt-get", "-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}"]

    def run(*command: str | Path, check: bool = True) -> None:
        subprocess.run(command, cwd=folder, check=check, capture_output=True, timeout=300)

    try:
        run(*apt, "update", check=False)  # one unreachable source does not matter
        run(*apt, "download", "stockfish")
        run("dpkg-deb", "-x", next(folder.glob("stockfish*.deb")), "package")
    except subprocess.SubprocessError:
        return None
    return folder / "package" / "usr" / "games" / "stockfish"
