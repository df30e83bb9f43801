"""All that the viewer shows of a review."""

from typing import Any

import chess
import numpy as np
from chess.engine import Cp

from accuracy.charts.game import move_times, win_curve
from accuracy.coach import context, story
from accuracy.coach.claims import Kind
from accuracy.coach.coaching import Coaching
from accuracy.coach.trying import Tried
from accuracy.games.analysis import show
from accuracy.games.replay import numbered
from accuracy.metric import ratings
from accuracy.metric.formula import LICHESS
from accuracy.metric.judgement import Judgement
from accuracy.review import CHESSCOM_NOTE, Review
from accuracy.viewer.assets import render
from accuracy.viewer.nodes import Node, add_line, node, ucis

View = dict[str, Any]
_LINE_PLIES = 8
_SLOTS = ("white", "black", "moves", "summary", "report")


def review_view(
    review: Review,
    coaching: Coaching,
    *,
    key: str,
    playable: bool = False,
    provisional: bool = False,
    rating: int | None = None,
) -> View:
    """The viewer keeps its move and orientation for as long as `key` stays the same."""
    game = review.game
    close_calls = story.close_calls(review)
    facts = {
        "review": review,
        "coaching": coaching,
        "close_calls": close_calls,
        "provisional": provisional,
        "judgements": list(Judgement),
        "standings": context.standings(review, rating) if review.formula == LICHESS else {},
        "balanced": context.balanced_accuracy(review),
        "balance": context.BALANCE,
        "remarks": story.tell(review),
        "ratings_source": ratings.SOURCE,
        "chesscom_note": CHESSCOM_NOTE,
    }
    times = move_times(review)
    return {
        "key": key,
        "nodes": _game_nodes(review, coaching, close_calls, playable),
        "last": game.plies,
        "flagged": [move.ply for move in review.flagged()],
        "slots": {name: render(name, facts) for name in _SLOTS},
        "figures": {"curve": win_curve(review), **({"times": times} if times else {})},
    }


def _game_nodes(
    review: Review, coaching: Coaching, close_calls: set[int], playable: bool
) -> dict[str, Node]:
    game, analysis = review.game, review.analysis
    nodes: dict[str, Node] = {}
    boards = [board.copy(stack=1) for board in game.boards()]
    start = Cp(review.formula.start_cp) if analysis.assumed_start else analysis.scores[0]
    for ply, (board, win) in enumerate(zip(boards, review.figures.win.tolist(), strict=True)):
        move = review.moves[ply - 1] if ply else None
        made = nodes[str(ply)] = node(board, str(ply - 1) if ply else None, playable)
        made["next"] = str(ply + 1) if ply < game.plies else None
        made["win"] = None if np.isnan(win) else round(win, 1)
        made["score"] = show(move.score if move else start)
        made["arrows"] = [[made["move"], "played"]] if move else []
        if move and move.judgement:
            lines = {
                title: add_line(nodes, str(ply - 1), boards[ply - 1], line)
                for title, line in _lines_of_flag(review, coaching, ply).items()
            }
            made["flag"] = [move.judgement.label, move.judgement.suffix]
            made["arrows"] = [[made["move"], move.judgement.label]]
            for step in lines["Better"][:1]:
                made["better"] = step.id
                made["arrows"].append([nodes[step.id]["move"], "better"])
        else:
            line = analysis.lines.get(ply, "").split()[:_LINE_PLIES]
            lines = {"Engine": add_line(nodes, str(ply), board, line)}
            if ply in coaching.only_moves:
                made["flag"] = ["only", "!"]
        made["note"] = render("note", review, move, coaching, ply in close_calls, lines)
    return nodes


def _lines_of_flag(review: Review, coaching: Coaching, ply: int) -> dict[str, list[str]]:
    given = review.analysis.lines.get(ply - 1, "").split()
    better = (given if len(given) > 1 else ucis(coaching.better.get(ply, [])) or given)[
        :_LINE_PLIES
    ]
    reason = coaching.reasons.get(ply)
    if reason is None or reason.kind == Kind.GENERAL:
        return {"Better": better}
    if reason.is_miss:
        return {"Better": ucis(reason.line)}
    return {"Why": ucis(reason.line), "Better": better}


def tried_nodes(node_id: str, board: chess.Board, tried: Tried) -> dict[str, Node]:
    """The position after a move off the game, and the engine's reply to it."""
    before = board.copy(stack=1)
    move = before.pop()
    nodes = {node_id: node(board, node_id.rpartition("/")[0], playable=True)}
    reply = add_line(nodes, node_id, board, ucis(tried.reply[:_LINE_PLIES]))
    nodes[node_id] |= {
        "win": round(tried.win, 1),
        "score": show(tried.score),
        "next": reply[0].id if reply else None,
        "arrows": [[move.uci(), "better"] for move in tried.reply[:1]],
        "note": render("tried", numbered(before.ply(), before.san(move)), tried, reply),
    }
    return nodes
