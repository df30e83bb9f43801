"""What `app.py` adds to Streamlit: the guard, plotly.js, and the life of the engines."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route
from streamlit.runtime import forward_msg_queue

from accuracy.errors import AccuracyError
from accuracy.ui import services
from accuracy.ui.access import Guard, is_shared
from accuracy.ui.widgets import UNEXPECTED, error
from accuracy.viewer import assets

NAVIGATION = Path(__file__).with_name("navigation.py")

# A rerun discards the messages that are still unsent, and our progress bars rerun the page unasked.
# Without its reply, an upload or a download would silently never begin. Streamlit has no setting
# for this, and a version without the private name must still start.
_KEPT_IN_A_RERUN = "_LIFECYCLE_MSG_TYPES"
vars(forward_msg_queue)[_KEPT_IN_A_RERUN] = {
    *getattr(forward_msg_queue, _KEPT_IN_A_RERUN, ()),
    "file_urls_response",
    "backend_operation_response",
}


def _plotly(_: Request) -> FileResponse:
    return FileResponse(assets.plotly_path(), headers={"Cache-Control": "max-age=86400"})


ROUTES = [Route(assets.PLOTLY_ROUTE, _plotly)]
MIDDLEWARE = [Middleware(Guard)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    threading.Thread(target=_warm_up, daemon=True).start()
    try:
        yield
    finally:
        services.analyser().close()


def report_failure(problem: Exception) -> bool:
    """For what a callback or a fragment raises. Streamlit logs it."""
    is_expected = isinstance(problem, AccuracyError)
    error(problem if is_expected else UNEXPECTED)
    return True


def _warm_up() -> None:
    """Done while the browser loads: the queue resumes, and the first page finds its code ready."""
    from accuracy import api, samples
    from accuracy.coach.coaching import Coaching
    from accuracy.viewer.review_view import review_view

    review_view(api.review_game(samples.classic()), Coaching(), key="")
    with suppress(AccuracyError):  # a page reports it
        if not is_shared():
            services.queue_of(None).wake()
