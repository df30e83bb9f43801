"""Cutting PGN text into games, each with its tags and its unread movetext."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from accuracy import limits
from accuracy.games.decoding import TOO_LARGE, Cursor
from accuracy.games.tags import Tags

_STANDARD_TAGS = ["Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN", "SetUp"]
_STANDARD_TAGS += ["Variant", "WhiteElo", "BlackElo", "TimeControl", "ECO", "Opening", "PlyCount"]
_SPELLING = {name.lower(): name for name in _STANDARD_TAGS}

_QUOTE = "[\"'“”„‟«»‘’″\x93\x94]"
_NAME = r"[A-Za-z][A-Za-z0-9_+#=:-]{0,60}"
_TAG_START = rf"\[[ \t]*+(?:{_NAME}[ \t]*+{_QUOTE}|(?i:{'|'.join(_STANDARD_TAGS)})[ \t\]])"
_TAG = re.compile(
    rf"""\s*+(?:[;%][^\n]*+\s*+)*+\[[ \t]*+({_NAME})[ \t]*+(?:
        "([^"\\\n]*+)"\]                                        # as the standard has it
      | {_QUOTE}([^\n]{{0,9999}}?){_QUOTE}[ \t]*+(?:\]|(?=\n))  # other or inner quotes
      | "([^"\[\]]{{0,999}}+)"\]                                # wrapped by an editor
      | {_QUOTE}?([^\]\n]{{0,999}}+)(?:\]|(?=\n))                       # quotes missing
    )""",
    re.VERBOSE,
)
_NEXT_TAG = re.compile(_TAG_START)
_NEXT_GAME = re.compile(rf"\[Event[ \t]|(?<=\n\n){_TAG_START}")

# Braces may nest once. Where they do not balance, a comment cannot reach into the next game.
COMMENT = rf"\{{(?:[^{{}}]++|\{{[^{{}}]*+\}})*+\}}|\{{(?:[^}}\[]++|(?!{_TAG_START})\[)*+\}}?"
DASH = "[-‐‑‒–—−]"
_TO, _HALF = rf"[ ]?(?:{DASH}|:)[ ]?", "(?:1/2|½|0[.,]5)"
RESULT = rf"(?:1{_TO}0|0{_TO}1|{_HALF}{_TO}{_HALF}|\*)(?![\w/*-])"
_MOVETEXT = re.compile(
    rf"""(?:
        [^{{\[;%*01½]++ | {COMMENT} | ;(?:[^\n\[]++|(?!{_TAG_START})\[)*+ | (?<=\n)%[^\n]*+
      | (?!{_TAG_START})\[ | % | (?<=[\w$/*-])[01*] | (?!{RESULT})[*01½]
    )*+(?P<result>{RESULT}(?:[ \t]*+\{{[^{{}}]*+\}})?)?""",
    re.VERBOSE,
)
_COMMENTS = re.compile(COMMENT)

_MOVE = r"(?:[^\W\d]{0,2}|[♔-♟])[a-h]?[1-8]?[-–x×:]?[a-hA-H][1-8][^\s.]{0,6}|[O0]-[O0]|[PN]-[KQ]\S+"
_GAP = r"(?:\s++|\{[^{}]*+\}|\$\d+)"
# In text without tags: a numbered move or two moves that start a line, or two numbered moves.
_FIRST_MOVE = re.compile(
    rf"""(?:^|(?<=[*\]]))[ \t]*+(?:\{{[^{{}}]*+\}}\s*+)?
        (?:\d{{1,4}}[.)…\s]++(?:{_MOVE})|(?:{_MOVE}),?{_GAP}++(?:{_MOVE}))
      | (?<![\w.])1\.\s*+(?:{_MOVE}){_GAP}++(?:1\.\.\.\s*+)?(?:{_MOVE}){_GAP}*+2\.""",
    re.VERBOSE | re.MULTILINE,
)


class GameText(NamedTuple):
    tags: Tags
    movetext: str
    fault: str | None = None


def split_games(cursor: Cursor) -> Iterator[GameText]:
    """A game ends at its result or at the next game's tags. Prose around games is dropped."""
    while cursor.unread or cursor.extend():
        tags, body = _read_tags(cursor.text, cursor.at)
        end, has_result = _end_of_movetext(cursor.text, body)
        if end - cursor.at > limits.GAME_CHARACTERS:
            yield GameText(Tags.of(tags), "", TOO_LARGE)
            cursor.at = end
            cursor.skip_to(_NEXT_GAME)
            continue
        if end == len(cursor.text) and not cursor.exhausted:
            cursor.extend()
            continue
        movetext = cursor.text[body:end]
        # A tag that cannot be read at all stops both patterns, and costs its line.
        cursor.at = end if end > cursor.at else cursor.text.find("\n", end) + 1 or len(cursor.text)
        if tags:
            yield GameText(Tags.of(tags), movetext)
        elif first := _FIRST_MOVE.search(movetext):
            # A line of moves in the prose above a game's tags is not another game.
            is_title = not has_result and end < len(cursor.text) and _is_prose(movetext, first)
            if not is_title:
                yield GameText(Tags(), movetext[first.start() :])


def _read_tags(text: str, at: int) -> tuple[dict[str, str], int]:
    tags: dict[str, str] = {}
    while match := _TAG.match(text, at):
        name = _SPELLING.get(match[1].lower(), match[1])
        value = match[match.lastindex or 2]
        if "\\" in value:
            value = re.sub(r"\\([\"\\])", r"\1", value)
        # A repeated tag after a gap starts the next game: this one has no moves.
        if name in tags and (name == "Event" or "\n\n" in match[0]):
            break
        tags[name], at = value, match.end()
    return tags, at


def _end_of_movetext(text: str, start: int) -> tuple[int, bool]:
    """Where the movetext ends, and whether a result ends it."""
    at, depth, has_moves = start, 0, False
    while (match := _MOVETEXT.match(text, at)) and match["result"]:
        at = match.end()
        following = text[at : at + 200].lstrip()
        if not following or _NEXT_TAG.match(following):
            return at, True
        # A result inside a variation, or in a title above the moves, ends nothing.
        bare = _COMMENTS.sub("", match[0])
        depth += bare.count("(") - bare.count(")")
        has_moves = has_moves or re.search("[a-hA-H][1-8]", bare) is not None
        if depth <= 0 and has_moves:
            return at, True
    return match.end() if match else at, False


def _is_prose(text: str, first_move: re.Match[str]) -> bool:
    line_start = text.rfind("\n", 0, first_move.start()) + 1
    words = _COMMENTS.sub("", text[line_start:])
    return re.search(r"[^\W\d]{4}|\d{4}", words) is not None
