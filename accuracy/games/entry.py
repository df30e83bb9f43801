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
    refusal: str | None = None  # why the game is refused before its moves are read
    problem: AccuracyError | None = None  # of the input as a whole
    first_moves: str = ""  # the start of the movetext, enough to search by opening
    number: int = 0  # within its file, from 1
    file: str = ""  # within its folder or archive
    input: str = ""  # the command-line argument that named it

    def game(self) -> Game:
        """Reads the moves. The `AccuracyError` of a refusal names the game and the cause."""
        if self.problem:
            raise self.problem
        try:
            if self.refusal or not self.read:
                raise GameError(self.refusal)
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
