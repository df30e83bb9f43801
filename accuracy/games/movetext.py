"""Normalising movetext: from what people write to a list of moves for python-chess."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

import chess

from accuracy import limits
from accuracy.errors import GameError
from accuracy.games.pgn_split import COMMENT, DASH, RESULT
from accuracy.games.replay import numbered
from accuracy.text import shorten

_TOKEN = re.compile(
    rf"""(?P<comment>{COMMENT})
      | (?P<result>{RESULT})
      | (?P<castle>[O0oОо][ ]?{DASH}[ ]?[O0oОо](?:[ ]?{DASH}[ ]?[O0oОо])?[+#]?|O{{2,3}}(?!\w))
      | (?P<pass>(?:--|Z0|0000|@@@@)(?![\w-]))
      | (?P<number>\d{{1,9}}+)(?:[ \t]*+[.…]++|\))?
      | (?P<glyph>\\?\$\d{{1,3}}|[!?]{{1,2}}|[‼⁇⁈⁉])
      | (?P<remark>;[^\n]*+|(?<![^\n])%[^\n]*+|\[[%#][^\]]*+\])
      | (?P<ignored>e\.?[ ]?p\b\.?|(?:ch|check|mate|TN|N)\b(?![-–×:])(?!\s*+\Z)|\([+=DQ-]\))
      | (?P<open>[(\[]) | (?P<close>[)\]])
      | (?P<move>
            (?:[^\W\d]{{1,3}}|[♔-♟]\ufe0e?\ufe0f?\ ?[a-h]?)[1-8]?(?:{DASH}|[x×х:@])?(?:[^\W\d]?\d)?
            (?<=\d)(?:[=/]?(?:[^\W\d]|[♔-♟])(?![^\W\d]|\d(?!\d*\.))|\((?:[^\W\d]|[♔-♟])\)|ep\b)?
            (?:[+#]++(?![-/=])|ch\b)?(?![^\W\d]{{3}})
        )
      | (?P<word>[^\W\d][\w'’-]*+|[♔-♟]\w*+|[{{}}])""",
    re.VERBOSE,
)
_IN_VARIATION = re.compile(rf"{COMMENT}|;[^\n]*+|[()\[\]]")
_NUMBERED_MOVE = re.compile(r"\d\.+\s*[^\W\d]{1,3}\d")
_DESCRIPTIVE = re.compile(r"\b[PNBRQK]t?[-–][KQ][NBR]?t?[1-8]\b")
_ENDINGS = re.compile(r"(?i)[^\W\d]{4,}|won|and|on|by|the|end|gg|mat|N")
_HOME_RANKS = chess.BB_RANK_1 | chess.BB_RANK_2 | chess.BB_RANK_7 | chess.BB_RANK_8
_GLYPHS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "‼": 3, "⁇": 4, "⁉": 5, "⁈": 6}


@dataclass
class Movetext:
    """The main line as written, and what stands around it."""

    moves: list[str] = field(default_factory=list)
    notes: list[list[str]] = field(default_factory=lambda: [[]])  # per position
    result: str | None = None
    misnumbered: tuple[int, str] | None = None  # the ply where numbers go astray, and how


def parse_movetext(text: str, start: chess.Board) -> Movetext:
    """Raises `GameError` where dropping what is not a move could change the game."""
    line = Movetext()
    numbers = _Numbers(start)
    stray: re.Match[str] | None = None  # a word since the last move number
    moves_before_stray = 0
    dangling = False  # a move number awaits its move
    at = 0
    while token := _TOKEN.search(text, at):
        at, kind, value = token.end(), token.lastgroup, token[0]
        if kind in ("move", "castle", "pass"):
            if len(line.moves) > limits.GAME_PLIES:
                break
            line.moves.append(value)
            line.notes.append([])
            dangling = False
        elif kind == "comment":
            line.notes[-1].append(_checked_comment(value, line, start))
        elif kind == "number":
            if numbers.is_next(int(token["number"]), len(line.moves)):
                stray, dangling = None, True
            if stray is None:
                numbers.note(int(token["number"]), len(line.moves))
        elif kind == "glyph":
            line.notes[-1].append(f"${_GLYPHS[value]}" if value in _GLYPHS else value.lstrip("\\"))
        elif kind == "remark":
            line.notes[-1].append(_as_comment(value.lstrip(";%")))
        elif kind == "open":
            at = _end_of_variation(text, token.start(), line, start)
            line.notes[-1].append(f"({text[token.end() : at - 1]})")
        elif kind == "result" and line.moves:
            line.result = _result(value)
        elif kind == "word" and stray is None:
            stray, moves_before_stray = token, len(line.moves)

    if _is_descriptive(line, stray):
        raise GameError("The moves are in descriptive notation. Write them as in 1. e4 Nf6.")
    if stray:
        _drop_closing_prose(line, stray, moves_before_stray, start)
    elif dangling and line.moves and line.result is None:
        move = (start.ply() + len(line.moves)) // 2 + 1
        raise GameError(f"The text is cut off at move {move}.")
    while line.moves and line.moves[-1] in ("--", "Z0", "0000", "@@@@"):
        line.moves.pop()
        line.notes[-2:] = [line.notes[-2] + line.notes[-1]]
    line.misnumbered = numbers.fault
    return line


def split_notes(text: str) -> list[str]:
    """The glyphs, comments and variations in one of `Game.notes`."""
    with suppress(GameError):
        if " ".join(notes := parse_movetext(text, chess.Board()).notes[0]) == text:
            return notes
    # An aside in square brackets need not balance its round ones, as in [a) or b)].
    return [_as_comment(text)]


def _as_comment(text: str) -> str:
    return "{" + re.sub("[{}]", "", text) + "}"


class _Numbers:
    """Follows the move numbers. A slip is forgiven if later numbers are right again."""

    def __init__(self, start: chess.Board) -> None:
        self._first_ply = start.ply()
        # Moves from a set-up position may be numbered from anywhere.
        self._offset: int | None = 0 if start.occupied == _HOME_RANKS else None
        self.fault: tuple[int, str] | None = None

    def is_next(self, number: int, plies: int) -> bool:
        return self._offset is None or number - self._expected(plies) in (0, self._offset)

    def note(self, number: int, plies: int) -> None:
        expected = self._expected(plies)
        if self._offset is None:
            self._offset = number - expected
        if self.is_next(number, plies):
            self.fault = None
        elif self.fault is None:
            expected += self._offset
            cause = "moves are missing" if number > expected else "moves are repeated"
            self.fault = plies, f"Move {number} stands where move {expected} should: {cause}."

    def _expected(self, plies: int) -> int:
        return (self._first_ply + plies) // 2 + 1


def _place(line: Movetext, start: chess.Board, plies: int | None = None) -> str:
    plies = len(line.moves) if plies is None else plies
    if not plies:
        return "before the first move"
    return "after " + numbered(start.ply() + plies - 1, shorten(line.moves[plies - 1], 12))


def _checked_comment(comment: str, line: Movetext, start: chess.Board) -> str:
    inner = comment.find("{", 1)
    if inner < 0 and comment[-1] == "}":
        return comment
    is_unbalanced = comment.count("{") != comment.count("}")
    if comment[-1] != "}" or (is_unbalanced and _NUMBERED_MOVE.search(comment, 0, inner)):
        raise GameError(f"The comment {_place(line, start)} is never closed. Add its }}.")
    return "{" + comment[1:-1].replace("{", "(").replace("}", ")") + "}"


def _end_of_variation(text: str, at: int, line: Movetext, start: chess.Board) -> int:
    opener = text[at]
    closer, depth = ")" if opener == "(" else "]", 0
    for token in _IN_VARIATION.finditer(text, at):
        depth += (token[0] == opener) - (token[0] == closer)
        if depth == 0:
            return token.end()
        if depth > limits.VARIATION_DEPTH:
            raise GameError(f"Variations nest deeper than the limit of {limits.VARIATION_DEPTH}.")
    raise GameError(f"The variation {_place(line, start)} is never closed. Add its {closer}.")


def _drop_closing_prose(
    line: Movetext, word: re.Match[str], plies: int, start: chess.Board
) -> None:
    """Deals with words that no move number follows: a remark, or a move gone wrong."""
    before = word.string[: word.start()]
    is_paragraph = re.search(r"(\n\s*\n|```)\W*\Z", before[-200:]) is not None
    if plies and is_paragraph and line.result is None and word[0].isalpha():
        if len(word[0]) > 2 or " " in word.string[word.end() :].strip():
            del line.moves[plies:], line.notes[plies + 1 :]
            return
    elif plies == len(line.moves) and (not plies or _ENDINGS.fullmatch(word[0])):
        return
    raise GameError(
        f"“{shorten(word[0], 20)}” {_place(line, start, plies)} cannot be read as a move. "
        "It is mistyped, or the text is cut off there."
    )


def _is_descriptive(line: Movetext, stray: re.Match[str] | None) -> bool:
    return any(_DESCRIPTIVE.match(word) for word in [*line.moves[:4], stray[0] if stray else ""])


def _result(text: str) -> str:
    if text == "*":
        return text
    return "1/2-1/2" if re.search("[/½.,]", text) else "1-0" if text[0] == "1" else "0-1"


def main_line_result(text: str) -> str:
    """A result as people write it, in its standard form."""
    return _result(text) if re.fullmatch(f"{RESULT}|1/2|½", text) else "*"
