"""Naming the tactic in a line. A motif counts only if the line goes on to cash it in."""

from collections.abc import Iterator
from typing import NamedTuple

import chess

from accuracy.coach.exchanges import captured
from accuracy.games.replay import PIECE_VALUES


class Motif(NamedTuple):
    name: str
    at: int  # the index of the move that makes it


class _Attack(NamedTuple):
    before: chess.Board
    board: chess.Board  # after the move
    move: chess.Move
    reply: chess.Move
    follow_up: chess.Move  # a capture


def find_motif(board: chess.Board, line: list[chess.Move]) -> Motif | None:
    """The first tactic of the side that begins the line."""
    board = board.copy(stack=False)
    for index in range(0, min(len(line) - 2, 5), 2):
        before = board.copy(stack=False)
        move, reply, follow_up = line[index : index + 3]
        board.push(move)
        struck = board.copy(stack=False)
        board.push(reply)
        if not captured(board, follow_up):
            continue
        tests = {
            "discovered attack": _is_discovery,
            "fork": _is_fork,
            "skewer": _is_skewer,
            "pin": _is_pin,
        }
        for name, test in tests.items():
            if test(_Attack(before, struck, move, reply, follow_up)):
                return Motif(name, index)
    return None


def hangs(board: chess.Board, capture: chess.Move) -> bool:
    """Whether the capture takes a piece that is undefended, or worth more than its taker."""
    if not (victim := captured(board, capture)):
        return False
    taken = board.copy(stack=False)
    taken.push(capture)
    is_defended = taken.is_attacked_by(taken.turn, capture.to_square)
    return not is_defended or PIECE_VALUES[victim] > _worth(board, capture.from_square)


def _worth(board: chess.Board, square: chess.Square) -> int:
    piece = board.piece_type_at(square)
    return 100 if piece == chess.KING else PIECE_VALUES[piece or 0]


def _targets(board: chess.Board, attacker: chess.Square) -> set[chess.Square]:
    """The men of the side to move that `attacker` threatens to win, and a king in check."""
    return {
        square
        for square in board.attacks(attacker) & board.occupied_co[board.turn]
        if _worth(board, square) > _worth(board, attacker)
        or not board.is_attacked_by(board.turn, square)
        or square == board.king(board.turn)
    }


def _skewered(
    board: chess.Board, slider: chess.Square
) -> Iterator[tuple[chess.Square, chess.Square]]:
    """Pairs of men of the side to move that stand one behind the other in the slider's line."""
    if board.piece_type_at(slider) not in (chess.BISHOP, chess.ROOK, chess.QUEEN):
        return
    enemies = board.occupied_co[board.turn]
    for front in board.attacks(slider) & enemies:
        cleared = board.copy(stack=False)
        cleared.remove_piece_at(front)
        for behind in (cleared.attacks(slider) - board.attacks(slider)) & enemies:
            yield front, behind


def _is_fork(attack: _Attack) -> bool:
    _, board, move, _, follow_up = attack
    targets = _targets(board, move.to_square)
    takes_one = follow_up.from_square == move.to_square and follow_up.to_square in targets
    return len(targets) > 1 and takes_one


def _is_skewer(attack: _Attack) -> bool:
    _, board, move, reply, follow_up = attack
    return follow_up.from_square == move.to_square and any(
        _worth(board, front) > _worth(board, behind)
        and (reply.from_square, follow_up.to_square) == (front, behind)
        for front, behind in _skewered(board, move.to_square)
    )


def _is_pin(attack: _Attack) -> bool:
    _, board, move, reply, follow_up = attack
    for slider in chess.SquareSet(board.occupied_co[not board.turn]):
        for front, behind in _skewered(board, slider):
            # The move makes the pin, or attacks a piece that is already pinned.
            if _worth(board, behind) <= max(_worth(board, front), _worth(board, slider)):
                continue
            if front not in board.attacks(move.to_square):
                continue
            if reply.from_square != front:
                falls = follow_up.to_square == front
            else:
                is_forced_trade = _worth(board, front) > _worth(board, slider)
                falls = follow_up.to_square == behind or (
                    is_forced_trade and follow_up.to_square == reply.to_square == slider
                )
            if falls:
                return True
    return False


def _is_discovery(attack: _Attack) -> bool:
    before, board, move, _, follow_up = attack
    for slider in chess.SquareSet(board.occupied_co[not board.turn] & before.occupied):
        if slider == move.to_square:
            continue
        for target in _targets(board, slider) - set(before.attacks(slider)):
            takes_it = (follow_up.from_square, follow_up.to_square) == (slider, target)
            is_check = target == board.king(board.turn)
            if takes_it or (is_check and follow_up.from_square == move.to_square):
                return True
    return False
