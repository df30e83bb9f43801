"""All that the viewer shows of a puzzle."""

import chess

from accuracy.coach.puzzles import Puzzle, Verdict
from accuracy.viewer.assets import render
from accuracy.viewer.nodes import add_line, node, ucis
from accuracy.viewer.review_view import View


def puzzle_view(
    puzzle: Puzzle, key: str, verdict: Verdict | None, hinted: bool, is_over: bool
) -> View:
    """Until it is over, the view holds nothing that gives the solution away."""
    board, at = puzzle.board, str(puzzle.ply - 1)
    nodes = {at: node(board, playable=not is_over)}
    lines = {}
    if is_over:
        lines["Best"] = add_line(nodes, at, board, ucis(puzzle.solution.moves[:8]))
        if verdict and verdict.solved and verdict.line != puzzle.solution.moves:
            lines["Yours"] = add_line(nodes, at, board, ucis(verdict.line[:8]))
        is_refutation = puzzle.mistake.line[:1] == [puzzle.game.moves[puzzle.ply - 1]]
        played = puzzle.mistake.line if is_refutation else [puzzle.game.moves[puzzle.ply - 1]]
        lines["Game"] = add_line(nodes, at, board, ucis(played))
        nodes[at] |= {
            "next": lines["Best"][0].id,
            "arrows": [[puzzle.solution.moves[0].uci(), "better"]],
        }
    elif verdict and len(verdict.line) > 1:
        lines["Refutation"] = add_line(nodes, at, board, ucis(verdict.line))
    if hinted and not is_over:
        nodes[at]["hint"] = chess.square_name(puzzle.solution.moves[0].from_square)
    players = {chess.COLOR_NAMES[c]: render("player", puzzle.game.tags, c) for c in chess.COLORS}
    return {
        "key": key,
        "mode": "puzzle",
        "start": at,
        "orientation": chess.COLOR_NAMES[board.turn],
        "nodes": nodes,
        "slots": players | {"summary": render("puzzle", puzzle, verdict, hinted, is_over, lines)},
    }
