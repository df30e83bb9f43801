"""Games from JSON text: Lichess's exports and Chess.com's monthly archives."""

import json
import re
from collections.abc import Iterator
from typing import Any

import chess
import msgspec

from accuracy import limits
from accuracy.games.decoding import TOO_LARGE, Cursor
from accuracy.games.entry import Entry
from accuracy.games.lichess_json import lichess_entry
from accuracy.games.pgn import pgn_entries
from accuracy.games.replay import unsupported
from accuracy.games.tags import CHESSCOM_ACCURACY, Tags

JSON_START = re.compile(r'^[ \t]*(?:\[\s*)?\{\s*"[^"\n]{0,60}"\s*:', re.MULTILINE)

_ARCHIVE_START = re.compile(r'\{\s*"games"\s*:\s*\[')
_NEXT_OBJECT = re.compile(r"\{")
_NEXT_LINE_OBJECT = re.compile(r"^\{|^ {1,4}\{$", re.MULTILINE)


class _ChessComGame(msgspec.Struct):
    url: str = ""
    pgn: str = ""
    rules: str = "chess"
    accuracies: dict[str, float] = {}


def json_entries(cursor: Cursor) -> Iterator[Entry]:
    """Takes one object after another, so lines, arrays and indented files all stream."""
    decoder = json.JSONDecoder()
    while True:
        cursor.skip_to(_NEXT_OBJECT)
        if not cursor.unread:
            return
        if archive := _ARCHIVE_START.match(cursor.text, cursor.at):
            cursor.at = archive.end()
            continue
        start = cursor.at
        try:
            export, cursor.at = decoder.raw_decode(cursor.text, start)
        except (ValueError, RecursionError):
            following = _NEXT_LINE_OBJECT.search(cursor.text, start + 1)
            too_large = (
                following.start() if following else len(cursor.text)
            ) - start > limits.GAME_CHARACTERS
            if not following and not too_large and cursor.extend():
                continue
            yield Entry(refusal=TOO_LARGE if too_large else "Its JSON is malformed or cut off.")
            cursor.at += 1
            cursor.skip_to(_NEXT_LINE_OBJECT)
        else:
            too_large = cursor.at - start > limits.GAME_CHARACTERS
            yield (
                Entry(refusal=TOO_LARGE)
                if too_large
                else _entry(export, cursor.text[start : cursor.at])
            )


def _entry(export: dict[str, Any], text: str) -> Entry:
    try:
        if "moves" in export or "players" in export:
            return lichess_entry(export, text)
        if "pgn" in export or "rules" in export:
            return _chesscom_entry(msgspec.convert(export, _ChessComGame))
    except (msgspec.ValidationError, UnicodeError) as error:
        return Entry(refusal=f"It is not as Lichess or Chess.com exports a game: {error}.")
    return Entry(refusal="This JSON is not a game exported by Lichess or Chess.com.")


def _chesscom_entry(export: _ChessComGame) -> Entry:
    found = next(pgn_entries(Cursor(iter([export.pgn]))), None)
    entry = found or Entry(refusal="The game has no moves.")
    extra: dict[str, object] = {"Link": export.url or None}
    for color, tag in CHESSCOM_ACCURACY.items():
        extra[tag] = export.accuracies.get(chess.COLOR_NAMES[color])
    entry.tags.update(Tags.of(extra))
    if export.rules not in ("chess", "chess960", "oddschess"):
        entry.tags.update(Tags.of({"Variant": export.rules.title()}))
        return Entry(entry.tags, refusal=unsupported(entry.tags))
    return entry
