"""Requests to a chess site: one at a time, with time-outs, and patient with rate limits."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import requests
from urllib3.exceptions import HTTPError

from accuracy import limits, settings
from accuracy.errors import SiteError
from accuracy.progress import Progress
from accuracy.text import duration

TIMEOUT = (5, 20)  # seconds to connect, and of silence
SLOWEST_RATE = 1000  # bytes a second, after the first `TIMEOUT[1]`
_DEFAULT_WAIT, _LONGEST_WAIT = 60, 300


class StatusError(SiteError):
    def __init__(self, site: str, status: int) -> None:
        super().__init__(f"{site} answered with error {status}. Try again in a few minutes.")
        self.status = status


class Reply(NamedTuple):
    body: bytes
    interruption: str | None  # why the body is incomplete


@dataclass
class Website:
    name: str
    base_url: Callable[[], str]
    _turn: threading.Lock = field(default_factory=threading.Lock)
    _quiet_until: float = 0.0

    def get(
        self,
        path: str,
        headers: Mapping[str, str],
        query: Mapping[str, str | int],
        progress: Progress,
        most_lines: int | None = None,
    ) -> Reply:
        """The body, as far as it arrives. Raises `SiteError` if none of it does."""
        with self._one_at_a_time(progress):
            for _ in range(2):
                self._wait_out_rate_limit(progress)
                progress.report(f"Asking {self.name}…", progress.fraction)
                with self._request(path, headers, query) as response:
                    if response.status_code == 200:
                        return self._receive(response, progress, most_lines)
                    if response.status_code != 429:
                        raise StatusError(self.name, response.status_code)
                    asked = response.headers.get("Retry-After", "")[:6]
                    wait = int(asked) if asked.isdecimal() else _DEFAULT_WAIT
                    self._quiet_until = time.monotonic() + wait
            raise self._rate_limited()

    @contextmanager
    def _one_at_a_time(self, progress: Progress) -> Iterator[None]:
        time.sleep(0.01)  # lets a waiting request in between the pages of a long one
        while not self._turn.acquire(timeout=0.2):
            progress.report(f"Waiting for an earlier request to {self.name}…")
        try:
            yield
        finally:
            self._turn.release()

    def _wait_out_rate_limit(self, progress: Progress) -> None:
        wait = self._quiet_until - time.monotonic()
        if wait > _LONGEST_WAIT:
            raise self._rate_limited()
        if wait > 0:
            progress.notice(
                f"{self.name} is limiting requests. Waiting {duration(wait)} as it asks."
            )
            progress.sleep(wait)

    def _rate_limited(self) -> SiteError:
        wait = duration(max(self._quiet_until - time.monotonic(), _DEFAULT_WAIT))
        return SiteError(f"{self.name} is limiting requests (429). Wait {wait}, then try again.")

    def _request(
        self, path: str, headers: Mapping[str, str], query: Mapping[str, str | int]
    ) -> requests.Response:
        try:
            return requests.get(
                self.base_url() + path,
                params=query,
                headers={"User-Agent": settings.user_agent(), **headers},
                timeout=TIMEOUT,
                stream=True,
                allow_redirects=False,
            )
        except requests.RequestException:
            # The library's message can quote a header, and so the token.
            raise SiteError(
                f"{self.name} could not be reached. Check your connection, or paste the PGN."
            ) from None

    def _receive(
        self, response: requests.Response, progress: Progress, most_lines: int | None
    ) -> Reply:
        body, lines, began = bytearray(), 0, time.monotonic()
        try:
            while block := response.raw.read1(1 << 16, decode_content=True):
                body += block
                lines += block.count(b"\n")
                count = f"{lines:,} games" if most_lines else f"{len(body) // 1000:,} kB"
                progress.report(f"Receiving from {self.name}: {count}…", progress.fraction)
                if len(body) > limits.UPLOAD_BYTES:
                    size = limits.UPLOAD_BYTES // limits.MEGABYTE
                    return Reply(bytes(body), f"it passed the limit of {size} MB")
                if most_lines and lines > most_lines:
                    return Reply(bytes(body), f"it passed the limit of {most_lines:,} games")
                if time.monotonic() - began > TIMEOUT[1] + len(body) / SLOWEST_RATE:
                    return Reply(bytes(body), "it came too slowly")
        except (HTTPError, OSError):
            return Reply(bytes(body), "the connection broke")
        return Reply(bytes(body), None)
