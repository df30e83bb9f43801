"""Slow work on a thread of its own, so that the page stays alive and can cancel it."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

import streamlit as st

from accuracy.errors import AccuracyError
from accuracy.progress import Progress
from accuracy.ui.widgets import UNEXPECTED, literal

T = TypeVar("T")
_PATIENCE_SECONDS = 0.6


class Job(Generic[T]):
    """`work` must not call Streamlit."""

    def __init__(self, work: Callable[[Progress], T]) -> None:
        self.progress = Progress()
        self.result: T | None = None
        self.error: AccuracyError | None = None
        self._thread = threading.Thread(target=self._run, args=(work,), name="job", daemon=True)
        self._thread.start()
        self._began = time.monotonic()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def takes_a_while(self) -> bool:
        """Waits for a young job, so that quick work needs no progress bar."""
        self._thread.join(self._began + _PATIENCE_SECONDS - time.monotonic())
        return self.is_running

    def stop(self) -> None:
        self.progress.cancel()
        self._thread.join(0.5)

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            self.result = work(self.progress)
        except AccuracyError as error:
            self.error = error
        except Exception:
            logging.getLogger("accuracy").exception("A job failed")
            self.error = AccuracyError(UNEXPECTED)


def watch(
    job: Job[T], key: str, has_news: Callable[[], bool] = lambda: False, every: float = 0.25
) -> None:
    """A progress bar with a Cancel button. Reruns the page when the job ends or has news."""

    @st.fragment(run_every=every)
    def bar() -> None:
        if not job.is_running or has_news():
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.progress(job.progress.fraction, literal(job.progress.text or "Working…"))
            st.button("Cancel", key=f"cancel {key}", on_click=job.progress.cancel)

    bar()
