"""The objects that `--json` prints. `docs/command-line.md` describes their keys."""

import chess

from accuracy.coach.coaching import Coaching
from accuracy.games.entry import Entry
from accuracy.games.game import Game
from accuracy.review import MoveReview, Review

Record = dict[str, object]


def error_record(entry: Entry, error: Exception) -> Record:
    return {"input": entry.input, "error": str(error)}


def game_record(entry: Entry, game: Game) -> Record:
    tags = game.tags
    return {
        "input": entry.input,
        "white": tags.get("White") or "?",
        "black": tags.get("Black") or "?",
        "result": tags.result,
        "date": tags.date or None,
        "event": tags.known("Event") or None,
        "plies": game.plies,
        "final_fen": game.final_fen,
    }


def review_record(entry: Entry, review: Review, coaching: Coaching) -> Record:
    moves = [*map(_move_record, review.moves)]
    for ply, reason in coaching.reasons.items():
        best = coaching.best_move(review, review.moves[ply - 1])
        moves[ply - 1] |= {"best": best, "reason": reason.text}
    players = {chess.COLOR_NAMES[color]: review.player(color) for color in chess.COLORS}
    theirs = {chess.COLOR_NAMES[c]: review.game.tags.chesscom_accuracy(c) for c in chess.COLORS}
    return game_record(entry, review.game) | {
        "accuracy": {color: player.accuracy for color, player in players.items()},
        "acpl": {color: player.acpl for color, player in players.items()},
        "phases": {
            color: {phase.label: value for phase, value in player.phases.items()}
            for color, player in players.items()
        },
        "evaluated_by": review.analysis.source,
        "evaluated_plies": review.analysis.plies,
        "note": review.provenance,
        **({"chesscom_accuracy": theirs} if any(theirs.values()) else {}),
        "moves": moves,
    }


def _move_record(move: MoveReview) -> Record:
    score = move.score
    cp = score.score() if score else None
    unit, value = ("mate", score.mate()) if score and cp is None else ("cp", cp)
    return {
        "san": move.san,
        unit: value,
        "win": move.win,
        "accuracy": move.accuracy,
        "judgement": move.judgement and move.judgement.label,
        "best": move.best,
    }
