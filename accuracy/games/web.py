"""Requests to a chess site: one at a time, with time-outs, and patient with rate limits.

A long download makes way for a game that someone wants to review, and then starts again.
"""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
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
_SECONDS_TO_MAKE_WAY, _MOST_STARTS = 1.0, 10
_MADE_WAY = "it kept having to make way for other requests"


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
    _waiting_since: list[float] = field(default_factory=list)  # of requests that are not bulk
    _quiet_until: float = 0.0

    def get(
        self,
        path: str,
        headers: Mapping[str, str],
        query: Mapping[str, str | int],
        progress: Progress,
        most_lines: int | None = None,
        is_bulk: bool = False,
    ) -> Reply:
        """The body, as far as it arrives. Raises `SiteError` if none of it does."""
        longest = b""
        for _ in range(_MOST_STARTS):
            with (
                self._one_at_a_time(progress, is_bulk),
                self._accepted(path, headers, query, progress) as response,
            ):
                reply = self._receive(response, progress, most_lines, is_bulk)
            if reply.interruption != _MADE_WAY:
                return reply
            longest = max(longest, reply.body, key=len)
        return Reply(longest, _MADE_WAY)

    @contextmanager
    def _one_at_a_time(self, progress: Progress, is_bulk: bool) -> Iterator[None]:
        progress.report(f"Waiting for an earlier request to {self.name}…", progress.fraction)
        with ExitStack() as held:
            if is_bulk:
                progress.sleep(0.01)  # lets another download in between this one's pages
                while self._waiting_since:
                    progress.sleep(0.05)
            else:
                self._waiting_since.append(now := time.monotonic())
                held.callback(self._waiting_since.remove, now)
            held.enter_context(progress.holding(self._turn))
            yield

    def _must_make_way(self) -> bool:
        now = time.monotonic()
        return now - min(self._waiting_since, default=now) > _SECONDS_TO_MAKE_WAY

    def _accepted(
        self,
        path: str,
        headers: Mapping[str, str],
        query: Mapping[str, str | int],
        progress: Progress,
    ) -> requests.Response:
        for _ in range(2):
            self._wait_out_rate_limit(progress)
            progress.report(f"Asking {self.name}…", progress.fraction)
            response = self._request(path, headers, query)
            if response.status_code == 200:
                return response
            response.close()
            if response.status_code != 429:
                raise StatusError(self.name, response.status_code)
            asked = response.headers.get("Retry-After", "")[:6]
            wait = int(asked) if asked.isdecimal() else _DEFAULT_WAIT
            self._quiet_until = time.monotonic() + wait
        raise self._rate_limited()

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
        self, response: requests.Response, progress: Progress, most_lines: int | None, is_bulk: bool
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
                if is_bulk and self._must_make_way():
                    return Reply(bytes(body), _MADE_WAY)
        except (HTTPError, OSError):
            return Reply(bytes(body), "the connection broke")
        return Reply(bytes(body), None)
