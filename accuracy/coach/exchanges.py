"""Counting the material that a line wins or loses, once the captures have settled."""

from collections import Counter
from typing import NamedTuple

import chess

from accuracy.games.replay import PIECE_VALUES

_HORIZON = 9  # plies within which material must change hands
_HELD_UNTIL = 13  # and up to which it must not come back


class Outcome(NamedTuple):
    gain: int  # in pawns, for the side that moves first
    plies: int  # how much of the line it takes to show


def captured(board: chess.Board, move: chess.Move) -> chess.PieceType | None:
    if not board.is_capture(move):
        return None
    return board.piece_type_at(move.to_square) or chess.PAWN


def settle(board: chess.Board, line: list[chess.Move]) -> Outcome:
    """The gain or loss that lasts. It is read between exchanges, never during one."""
    board, side, balance = board.copy(stack=False), board.turn, 0
    quiet: list[Outcome] = []
    for plies, move in enumerate(line[:_HELD_UNTIL], 1):
        value = PIECE_VALUES[captured(board, move) or 0]
        value += PIECE_VALUES[move.promotion] - 1 if move.promotion else 0
        balance += value if board.turn == side else -value
        board.push(move)
        if plies == len(line):
            is_quiet = not (value and board.is_attacked_by(board.turn, move.to_square))
        else:
            following = line[plies]
            is_forcing = (
                board.is_capture(following) or following.promotion or board.gives_check(following)
            )
            # The side that is ahead may go on forcing matters without putting its gain in doubt.
            is_ahead = (balance if board.turn == side else -balance) > 0
            is_quiet = not board.is_check() and (is_ahead or not is_forcing)
        if is_quiet:
            quiet.append(Outcome(balance, plies))
    for index, point in enumerate(quiet):
        gains = [later.gain for later in quiet[index:]]
        if point.plies <= _HORIZON and (min(gains) > 0 or max(gains) < 0):
            # The largest part of it that is in hand within the horizon and then stays.
            held = [
                Outcome(min((p.gain for p in quiet[at:]), key=abs), quiet[at].plies)
                for at in range(index, len(quiet))
                if quiet[at].plies <= _HORIZON
            ]
            return max(held, key=lambda outcome: abs(outcome.gain))
    return Outcome(0, 0)


def spoils(
    board: chess.Board, line: list[chess.Move], winner: chess.Color
) -> tuple[list[int], list[int]]:
    """The pieces that the winner takes and gives over a line, less the even trades."""
    board = board.copy(stack=False)
    taken: dict[bool, Counter[int]] = {True: Counter(), False: Counter()}
    for move in line:
        if piece := captured(board, move):
            taken[board.turn == winner][piece] += 1
        board.push(move)
    won, given = taken[True] - taken[False], taken[False] - taken[True]
    for one, other in ((chess.KNIGHT, chess.BISHOP), (chess.BISHOP, chess.KNIGHT)):
        traded = Counter({one: min(won[one], given[other])})
        won, given = won - traded, given - Counter({other: traded[one]})
    return sorted(won.elements(), reverse=True), sorted(given.elements(), reverse=True)


def describe(won: list[int], given: list[int], gain: int) -> str:
    """`a knight`, `the exchange`, `the queen for a rook`; `material` where it is not so simple."""
    net = sum(PIECE_VALUES[piece] for piece in won) - sum(PIECE_VALUES[piece] for piece in given)
    if not won or abs(net - gain) > 1 or len(won) + len(given) > 3:
        return "material"
    if won == [chess.ROOK] and given in ([chess.KNIGHT], [chess.BISHOP]):
        return "the exchange"
    return _listed(won) + (f" for {_listed(given)}" if given else "")


def _listed(pieces: list[int]) -> str:
    names = []
    for piece, count in Counter(pieces).items():
        article = "the" if piece == chess.QUEEN else "a"
        name = chess.piece_name(piece)
        names.append(
            f"{article} {name}" if count == 1 else f"{('two', 'three')[count - 2]} {name}s"
        )
    return " and ".join(names)
