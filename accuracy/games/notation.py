"""Piece letters: choosing a game's language, and turning its moves into English SAN."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import chess

from accuracy.errors import GameError
from accuracy.games.pgn_split import COMMENT, DASH
from accuracy.games.replay import MoveError, Replay, numbered, replay

# King, queen, rook, bishop, knight, and in English the pawn. Russian Кр is first made ♔.
_LANGUAGES = {
    "English": "KQRBNP",
    "German": "KDTLS",  # also Scandinavian and South Slavic
    "French": "RDTFC",
    "Spanish": "RDTAC",  # also Italian and Catalan
    "Portuguese": "RDTBC",
    "Dutch": "KDTLP",
    "Polish": "KHWGS",
    "Czech": "KDVSJ",  # also Slovak
    "Hungarian": "KVBFH",
    "Romanian": "RDTNC",
    "Finnish": "KDTLR",
    "Icelandic": "KDHBR",
    "Turkish": "ŞVKFA",
    "Russian": "♔ФЛСК",
    "Ukrainian": "♔ФТСК",
    "Greek": "ΡΒΠΑΙ",
}
_ENGLISH = ("K", "Q", "R", "B", "N", "")
_FIGURINES = dict(zip("♔♕♖♗♘♙♚♛♜♝♞♟", _ENGLISH * 2, strict=True))
# Cyrillic letters that look like files, other capture signs, and decoration.
_LOOKALIKES = str.maketrans("асех×:", "acexxx", "\ufe0e\ufe0f ()/+#")
_MOVE = re.compile(r"(.??)([a-h]?[1-8]?x?[a-h][1-8])=?(.?)")
_PLAIN = re.compile(r"(?:[KQRBN]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[QRBNqrbn])?|O-O(?:-O)?)[+#]?")
_WORD = re.compile(rf"{COMMENT}|(?:[^\W\d]|[♔-♟])[^\s(){{}}!?$,;+#]*")


def _tidy(move: str) -> str:
    """One spelling for dashes, captures and castling, with the piece letters left as they are."""
    move = re.sub(DASH, "", move.replace("Кр", "♔").translate(_LOOKALIKES)) or "--"
    if re.fullmatch("[O0oОо]{2,3}", move):
        return "-".join("O" * len(move))
    move = re.sub(r"(?<=\d)(ep|ch)$", "", move)
    # Capitals, as a phone or a scoresheet has them: E4, E2E4, NF3.
    if re.fullmatch("[A-H][1-8](?:x?[A-H][1-8])?(?:=?\\D)?", move):
        move = move[0].lower() + move[1:]
    return move[0] + re.sub("[A-HX](?=.*[1-8])", lambda letter: letter[0].lower(), move[1:])


@dataclass(frozen=True)
class Notation:
    language: str = "English"
    caseless: bool = False  # then `bc4` may be a pawn's move or a bishop's

    @cached_property
    def pieces(self) -> dict[str, str]:
        letters = dict(zip(_LANGUAGES[self.language], _ENGLISH, strict=False))
        return {"": ""} | _FIGURINES | letters

    def readings(self, written: str) -> list[str]:
        """The moves in English that `written` may stand for."""
        move = _tidy(written)
        if not (match := _MOVE.fullmatch(move)):
            return [move]
        piece, path, promotion = match.groups()
        forms = [(piece, path)]
        is_uci = re.fullmatch("[a-h][1-8]x?[a-h][1-8]", path)
        if self.caseless and not piece and len(path) > 2 and not is_uci:
            forms.append((path[0], path[1:]))
        if re.fullmatch("[A-H]x..", piece + path) and (
            written.isupper() or piece not in self.pieces
        ):
            forms.append(("", piece.lower() + path))
        with suppress(KeyError):
            promoted = self.pieces[promotion.upper()]
            return [
                self.pieces[piece.upper()] + path + promoted
                for piece, path in forms
                if piece.upper() in self.pieces
            ]
        return []

    def parse(self, board: chess.Board, written: str) -> chess.Move:
        moves, fault = set(), ValueError(written)
        for san in self.readings(written):
            try:
                moves.add(board.parse_san(san))
            except ValueError as error:
                fault = error
        if len(moves) > 1:
            raise chess.AmbiguousMoveError(written)
        if not moves:
            raise fault
        return moves.pop()

    def in_english(self, variation: str) -> str:
        """A variation with its moves, but not its comments, translated."""

        def translate(word: re.Match[str]) -> str:
            is_move = word[0][0] != "{" and _MOVE.fullmatch(_tidy(word[0]))
            return next(iter(self.readings(word[0])), word[0]) if is_move else word[0]

        return _WORD.sub(translate, variation)


def read_moves(start: chess.Board, written: list[str]) -> tuple[Replay, Notation | None]:
    """Plays the moves in the one notation that makes them legal. None stands for standard SAN.

    Raises `GameError` if there is no such notation, or if two give different games.
    """
    faults: list[MoveError] = []
    if all(map(_PLAIN.fullmatch, written)):
        try:
            return replay(start, written), None
        except MoveError as error:
            faults.append(error)
    games: dict[tuple[chess.Move, ...], tuple[Replay, Notation]] = {}
    for notation in _candidates(written):
        try:
            played = replay(start, written, notation.parse)
        except MoveError as error:
            faults.append(error)
        else:
            games.setdefault(played.moves, (played, notation))
    if not games:
        raise max(faults, key=lambda fault: fault.ply)
    if len(games) > 1:
        (one, first), (other, second), *_ = games.values()
        ply = next(i for i, move in enumerate(one.moves) if move != other.moves[i])
        raise GameError(
            f"{numbered(start.ply() + ply, written[ply])} is one move in {first.language} and "
            f"another in {second.language}, and both games are legal. Use the letters K Q R B N."
        )
    return next(iter(games.values()))


def _candidates(written: list[str]) -> Iterator[Notation]:
    parts = [match for move in written if (match := _MOVE.fullmatch(_tidy(move)))]
    caseless = not any(match[1].isupper() for match in parts)
    letters = {letter.upper() for match in parts for letter in (match[1], match[3])}
    yield Notation("English", caseless)
    if letters - {""} == {"R"}:
        yield Notation("French", caseless)
    elif letters <= {*"KQRBN", ""} and not caseless:
        return  # an illegal move in an English game must not send it looking for another language
    else:
        # One that lacks a letter or two cannot succeed, but may place a mistyped move best.
        notations = (Notation(language, caseless) for language in list(_LANGUAGES)[1:])
        yield from (n for n in notations if 2 * len(letters & n.pieces.keys()) > len(letters))


def typed_move(board: chess.Board, text: str) -> chess.Move | None:
    """One move as someone types it, if it is legal."""
    for notation in (Notation(), Notation(caseless=True)):
        with suppress(ValueError):
            return notation.parse(board, text[:20]) or None
    return None
