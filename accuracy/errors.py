"""Errors whose message is written for the player: it names the cause and what to do."""


class AccuracyError(Exception):
    """The base of every expected failure."""


class InputError(AccuracyError):
    """A file, link or text holds no games that can be read."""


class GameError(AccuracyError):
    """One game is refused. Others from the same input are unaffected."""


class SiteError(AccuracyError):
    """A site could not be reached, or refused the request."""


class EngineError(AccuracyError):
    """No engine could be found, installed or kept running."""


class LibraryError(AccuracyError):
    """Stored data could not be read or written."""


class ExportError(AccuracyError):
    """An export could not be written."""


class CancelledError(AccuracyError):
    """The user stopped the work."""

    def __init__(self) -> None:
        super().__init__("Cancelled.")
