"""Playing written moves on a board, once, and keeping what later steps need."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import chess
import numpy as np

from accuracy import limits
from accuracy.errors import GameError
from accuracy.games.tags import Tags
from accuracy.metric.batch import Ints
from accuracy.metric.phases import Bitboards
from accuracy.text import shorten

Parser = Callable[[chess.Board, str], chess.Move]
PIECE_VALUES = (0, 1, 3, 3, 5, 9, 0)  # by `chess.PieceType`

_STANDARD = {"", "standard", "chess", "normal", "classical", "fromposition", "odds", "oddschess"}
_STANDARD |= {"blitz", "rapid", "bullet", "lightning", "untimed", "illegal"}
_CHESS960 = {"chess960", "960", "fischerandom", "fischerrandom", "frc", "freestyle", "wildfr"}
_HIGHEST_MOVE_NUMBER = 9999
# Stockfish copes with these; python-chess has already dropped the impossible rights.
_HARMLESS = chess.STATUS_INVALID_CASTLING_RIGHTS | chess.STATUS_INVALID_EP_SQUARE


class MoveError(GameError):
    """A written move that cannot be played."""

    def __init__(self, message: str, ply: int) -> None:
        super().__init__(message)
        self.ply = ply


@dataclass(frozen=True, eq=False)
class Replay:
    moves: tuple[chess.Move, ...]
    # A row per position: White's men, Black's men, then pawns to kings of both colours.
    bitboards: Bitboards
    final: chess.Board  # without its history


def start_position(tags: Tags) -> chess.Board:
    """The position that the tags set up. Refuses variants and impossible positions."""
    variant = "".join(filter(str.isalnum, tags.known("Variant").lower()))
    if variant not in _STANDARD | _CHESS960:
        raise GameError(unsupported(tags))
    if not (fen := tags.known("FEN")):
        return chess.Board(chess960=variant in _CHESS960)
    try:
        board = chess.Board(fen, chess960=variant in _CHESS960)
    except ValueError:
        raise GameError(f"The FEN tag is not a position: {shorten(fen, 90)}") from None
    board.chess960 = board.chess960 or board.has_chess960_castling_rights()
    if faults := board.status() & ~_HARMLESS:
        cause = str(next(iter(faults)).name).lower().replace("_", " ")
        raise GameError(f"The FEN tag is not a legal position: {cause}.")
    if max(board.fullmove_number, board.halfmove_clock) > _HIGHEST_MOVE_NUMBER:
        raise GameError("The FEN tag's move counters are higher than in any game.")
    board.castling_rights = board.clean_castling_rights()
    if board.status() & chess.STATUS_INVALID_EP_SQUARE:
        board.ep_square = None
    return board


def unsupported(tags: Tags) -> str:
    variant = shorten(tags["Variant"])
    return f"The variant {variant} is not supported. Choose a standard or Chess960 game."


def is_standard(start: chess.Board) -> bool:
    return start.epd() == chess.STARTING_FEN.removesuffix(" 0 1")


def numbered(ply: int, san: str) -> str:
    """`12. Qd2` or `12… Qd7`, where `ply` is `Board.ply()` before the move."""
    return f"{ply // 2 + 1}{'…' if ply % 2 else '.'} {san}"


def replay(start: chess.Board, written: list[str], parse: Parser = chess.Board.parse_san) -> Replay:
    """Raises `GameError` unless there are moves, and all of them are legal."""
    if not written:
        raise GameError("The game has no moves.")
    if len(written) > limits.GAME_PLIES:
        raise GameError(f"The game is longer than the limit of {limits.GAME_PLIES:,} plies.")
    board = start.copy()
    moves: list[chess.Move] = []
    bitboards = list(_bitboards(board))
    for text in written:
        try:
            move = parse(board, text)
        except ValueError as error:
            raise MoveError(_fault(board, text, error), len(moves)) from None
        if not move:
            where = numbered(board.ply(), text)
            raise MoveError(f"{where} is a pass, which no review can score.", len(moves))
        board.push(move)
        moves.append(move)
        bitboards += _bitboards(board)
    return Replay(tuple(moves), np.array(bitboards, np.uint64).reshape(-1, 8), board.copy(stack=0))


def play_line(board: chess.Board, line: Iterable[str]) -> Iterator[tuple[chess.Move, str]]:
    """Plays moves in SAN or UCI on `board` while they are legal, giving each with its SAN."""
    for text in line:
        try:
            move = board.parse_san(text)
        except ValueError:
            return
        if not move:
            return
        yield move, board.san_and_push(move)


def _bitboards(b: chess.Board) -> tuple[int, ...]:
    black, white = b.occupied_co
    return white, black, b.pawns, b.knights, b.bishops, b.rooks, b.queens, b.kings


def _fault(board: chess.Board, text: str, error: ValueError) -> str:
    where = numbered(board.ply(), shorten(text, 12))
    if isinstance(error, chess.AmbiguousMoveError):
        return f"{where} is ambiguous: more than one piece can make that move. Say which."
    if any(play_line(board.copy(stack=False), [text.rstrip("+#") + "=Q"])):
        return f"{where} is a promotion that names no piece. Add one, as in =Q."
    if isinstance(error, chess.IllegalMoveError):
        return f"{where} is an illegal move. Check it and the moves before it."
    return f"{where} cannot be read as a move. It is mistyped, or the text is cut off there."


def count_men(bitboards: Bitboards) -> Ints:
    """By position, then White and Black, then pawns to kings."""
    counts: Ints = np.bitwise_count(bitboards[:, :2, None] & bitboards[:, None, 2:]).astype(int)
    return counts


def material(bitboards: Bitboards) -> Ints:
    """White's and Black's material in each position, in pawns."""
    total: Ints = count_men(bitboards) @ np.array(PIECE_VALUES[1:])
    return total


def squares(bitboards: Bitboards) -> list[str]:
    """Each position as 64 piece letters from a1 to h8, with dots for empty squares."""
    octets = bitboards.astype("<u8").view(np.uint8).reshape(-1, 8, 8)
    bits = np.unpackbits(octets, axis=2, bitorder="little")
    piece = (bits[:, 2:] * np.arange(1, 7)[:, None]).sum(axis=1) + 6 * bits[:, 1]
    return [row.tobytes().decode() for row in np.frombuffer(b".PNBRQKpnbrqk", np.uint8)[piece]]
