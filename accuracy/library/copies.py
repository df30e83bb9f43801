"""Two copies of one game."""

from dataclasses import replace
from itertools import zip_longest

from accuracy.games.game import Game
from accuracy.games.movetext import split_notes
from accuracy.games.tags import Tags


def merged(stored: Game, new: Game) -> Game:
    """Keeps the notes of both. New evaluations replace only the local engine's."""
    keeps_analysis = new.analysis is None or (stored.analysis and not stored.analysis.is_local)
    return replace(
        stored,
        tags=Tags(new.tags | stored.tags),
        clocks=stored.clocks or new.clocks,
        elapsed=stored.elapsed or new.elapsed,
        notes=tuple(_joined(*pair) for pair in zip_longest(stored.notes, new.notes, fillvalue="")),
        analysis=stored.analysis if keeps_analysis else new.analysis,
    )


def _joined(stored: str, new: str) -> str:
    if stored == new:
        return stored
    return " ".join(dict.fromkeys(split_notes(stored) + split_notes(new)))
