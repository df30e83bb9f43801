"""What all sessions of a server share: the engines, and each library's queue."""

import hashlib
import logging
import threading
from dataclasses import dataclass, field

from streamlit import runtime

from accuracy import settings
from accuracy.engine.analyser import Analyser
from accuracy.library.queue import BackgroundQueue
from accuracy.library.store import Library

_lock = threading.Lock()
_analyser = Analyser(on_notice=logging.getLogger("accuracy").warning)


@dataclass
class _Presence:
    """A visitor's open tabs. Their queue runs only while they have one."""

    sessions: set[str] = field(default_factory=set)

    def __call__(self) -> bool:
        return runtime.exists() and any(
            map(runtime.get_instance().is_active_session, [*self.sessions])
        )


_queues: dict[str | None, tuple[BackgroundQueue, _Presence]] = {}


def analyser() -> Analyser:
    return _analyser


def library_of(visitor: str | None) -> Library:
    """None is the owner of a server that is not shared."""
    if visitor is None:
        return Library()
    # Hashed, so that a list of the files does not give away the cookies.
    name = hashlib.sha256(visitor.encode()).hexdigest()[:32]
    return Library(settings.home() / "visitors" / f"{name}.sqlite")


def queue_of(visitor: str | None, session: str | None = None) -> BackgroundQueue:
    with _lock:
        for other, (queue, presence) in list(_queues.items()):
            if other not in (None, visitor) and not presence() and not queue.is_running:
                del _queues[other]
        if visitor not in _queues:
            presence = _Presence()
            is_wanted = presence if visitor else lambda: True
            _queues[visitor] = BackgroundQueue(library_of(visitor), _analyser, is_wanted), presence
        queue, presence = _queues[visitor]
        if visitor and session:
            presence.sessions.add(session)
        return queue
