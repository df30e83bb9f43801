"""How slow work says where it is, and learns that it should stop."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from accuracy.errors import CancelledError


class Progress:
    """Shared between slow work and whoever waits for it, on any thread."""

    def __init__(self, on_notice: Callable[[str], None] | None = None) -> None:
        self.text = ""
        self.fraction = 0.0
        self._on_notice = on_notice
        self._cancelled = threading.Event()

    def report(self, text: str, fraction: float = 0.0) -> None:
        """Records the current step. Raises `CancelledError` after `cancel`."""
        self.check()
        self.text, self.fraction = text, min(fraction, 1.0)

    def notice(self, text: str) -> None:
        """Reports something that the user should hear of even without a progress bar."""
        self.report(text, self.fraction)
        if self._on_notice:
            self._on_notice(text)

    def cancel(self) -> None:
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def check(self) -> None:
        if self.cancelled:
            raise CancelledError

    def sleep(self, seconds: float) -> None:
        self._cancelled.wait(seconds)
        self.check()

    @contextmanager
    def holding(self, lock: threading.Lock) -> Iterator[None]:
        """Like `with lock`, but the wait can be cancelled."""
        while not lock.acquire(timeout=0.1):
            self.check()
        try:
            yield
        finally:
            lock.release()
