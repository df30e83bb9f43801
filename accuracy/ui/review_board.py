"""The Review page's viewer, and its answers to the moves that are tried on it."""

from dataclasses import dataclass, field

import chess
import streamlit as st

from accuracy.coach.probe import Probe
from accuracy.coach.trying import try_move
from accuracy.errors import AccuracyError
from accuracy.games.notation import typed_move
from accuracy.review import Review
from accuracy.ui import services
from accuracy.ui.open_game import OpenGame
from accuracy.ui.widgets import error
from accuracy.viewer import mount
from accuracy.viewer.nodes import Node, board_at
from accuracy.viewer.review_view import View, review_view, tried_nodes

_NAME = "review board"
_MOST_TRIED_NODES = 3000


@dataclass
class _Shown:
    basis: tuple[object, ...]
    view: View
    key: str
    tried: dict[str, Node] = field(default_factory=dict)
    answer: dict[str, object] = field(default_factory=dict)


@st.fragment
def review_board(opened: OpenGame, review: Review, rating: int | None) -> None:
    coaching, is_provisional = opened.coaching, opened.is_provisional
    basis = review, coaching, is_provisional, rating
    shown: _Shown | None = st.session_state.get("shown view")
    if shown is None or shown.basis != basis or shown.key != opened.key:
        view = review_view(
            review,
            coaching,
            key=opened.key,
            playable=True,
            provisional=is_provisional,
            rating=rating,
        )
        kept = (shown.tried, shown.answer) if shown and shown.key == opened.key else ({}, {})
        shown = st.session_state["shown view"] = _Shown(basis, view, opened.key, *kept)

    problem = None
    request = mount.request(_NAME, opened.key)
    if request and request.number != shown.answer.get("number"):
        try:
            shown.answer = {"number": request.number} | _answer(request, review, shown)
        except AccuracyError as caught:
            shown.answer, problem = (
                {"number": request.number, "go": request.node.partition("/")[0]},
                caught,
            )

    nodes = dict(shown.view["nodes"])
    for node_id, node in shown.tried.items():
        # A line that the review offers keeps its own continuation.
        following = nodes.get(node_id, {}).get("next")
        nodes[node_id] = node | {"next": following} if following else node
    place = {"start": str(opened.ply), "orientation": chess.COLOR_NAMES[opened.color]}
    mount.show(_NAME, shown.view | place | {"nodes": nodes, "answer": shown.answer})
    if problem:
        error(problem)


def _answer(request: mount.Request, review: Review, shown: _Shown) -> dict[str, object]:
    game, node_id, answer = review.game, request.node, {}
    if (board := board_at(game, node_id)) is None:
        return {}
    if request.typed:
        if (move := typed_move(board, request.typed)) is None:
            return {"error": "That is not a legal move here."}
        if node_id.isdecimal() and game.moves[int(node_id) :][:1] == (move,):
            return {"go": str(int(node_id) + 1)}
        board.push(move)
        node_id = answer["go"] = f"{node_id}/{move.uci()}"
    if "/" in node_id and "legal" not in shown.tried.get(node_id, {}):
        before = board.copy()
        move = before.pop()
        tried = try_move(review, Probe(services.analyser(), review.analysis.scale), before, move)
        if len(shown.tried) > _MOST_TRIED_NODES:
            shown.tried = {k: v for k, v in shown.tried.items() if node_id.startswith(k)}
        nodes = tried_nodes(node_id, board, tried)
        shown.tried = nodes | shown.tried | {node_id: nodes[node_id]}
    return dict(answer)
