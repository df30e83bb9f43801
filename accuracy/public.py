"""The names that `accuracy` exports."""

from accuracy.api import Options, review_game, review_games
from accuracy.engine.analyser import Analyser
from accuracy.engine.plan import Effort
from accuracy.errors import AccuracyError
from accuracy.games.entry import Entry
from accuracy.games.game import Game
from accuracy.games.query import Query
from accuracy.games.sources import read_games
from accuracy.metric.formula import PRESETS, Formula, FormulaError
from accuracy.metric.judgement import Judgement
from accuracy.metric.phases import Phase
from accuracy.review import MoveReview, PlayerReview, Review
from accuracy.settings import VERSION as __version__

__all__ = [
    "PRESETS",
    "AccuracyError",
    "Analyser",
    "Effort",
    "Entry",
    "Formula",
    "FormulaError",
    "Game",
    "Judgement",
    "MoveReview",
    "Options",
    "Phase",
    "PlayerReview",
    "Query",
    "Review",
    "__version__",
    "read_games",
    "review_game",
    "review_games",
]
