"""The positions that the viewer can show.

A position of the game has its number as id. One off the game adds its moves: `12/e2e4/e7e5`.
"""

from typing import Any, NamedTuple

import chess

from accuracy.games.game import Game
from accuracy.games.replay import numbered, play_line

Node = dict[str, Any]
_LONGEST_PATH = 200


class Step(NamedTuple):
    """A move of a line, as a button."""

    id: str
    text: str


def node(board: chess.Board, parent: str | None = None, playable: bool = False) -> Node:
    """Only a playable node lists its legal moves. The script asks about others as needed."""
    made: Node = {"board": board.board_fen(), "parent": parent}
    if board.move_stack:
        made["move"] = board.peek().uci()
    if board.is_check():
        made["check"] = chess.square_name(board.king(board.turn) or 0)
    if playable:
        made["legal"] = " ".join(move.uci() for move in board.legal_moves)
    return made


def add_line(nodes: dict[str, Node], at: str, board: chess.Board, line: list[str]) -> list[Step]:
    """Adds the positions of a line, in SAN or UCI, that starts at node `at`."""
    steps: list[Step] = []
    board = board.copy(stack=False)
    for move, san in play_line(board, line):
        child, label = f"{at}/{move.uci()}", numbered(board.ply() - 1, san)
        if child not in nodes:
            nodes[child] = node(board, at) | {"label": label}
        if steps:
            nodes[at].setdefault("next", child)
        steps.append(Step(child, san if steps and board.turn else label))
        at = child
    return steps


def board_at(game: Game, node_id: str) -> chess.Board | None:
    """None if the id, which comes from the browser, is no position."""
    position, *path = node_id.split("/", _LONGEST_PATH)
    if not position.isdecimal() or len(position) > 4 or int(position) > game.plies:
        return None
    board = game.board(int(position))
    return board if len(list(play_line(board, path))) == len(path) else None


def ucis(moves: list[chess.Move]) -> list[str]:
    return [move.uci() for move in moves]
