"""A game that has been found, but whose moves have not been read."""

from collections.abc import Callable
from dataclasses import dataclass, field

from accuracy.errors import AccuracyError, GameError
from accuracy.games.game import Game
from accuracy.games.tags import Tags


@dataclass(frozen=True, eq=False)
class Entry:
    """One item of an input: a game, or the reason why the input gives no more games."""

    tags: Tags = field(default_factory=Tags)
    read: Callable[[], Game] | None = None
    problem: AccuracyError | None = None
    number: int = 0  # within its file, from 1
    file: str = ""  # within its folder or archive

    def game(self) -> Game:
        """Reads the moves. The `AccuracyError` of a refusal names the game and the cause."""
        if self.read is None:
            raise self.problem or GameError("There is no game.")
        try:
            return self.read()
        except GameError as error:
            raise GameError(f"{self.name}: {error}") from None

    @property
    def name(self) -> str:
        name = f"Game {self.number}" if self.number else "Game"
        if self.file:
            name += f" of {self.file}"
        if self.tags.known("White") or self.tags.known("Black"):
            name += f" ({self.tags.title})"
        return name

    @classmethod
    def refused(cls, cause: str, tags: Tags | None = None) -> "Entry":
        """A game that is refused before its moves are read."""

        def refuse() -> Game:
            raise GameError(cause)

        return cls(tags or Tags(), refuse)
