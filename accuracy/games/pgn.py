"""Games from PGN text."""

import re
from collections.abc import Iterator
from functools import partial

import chess

from accuracy.errors import GameError
from accuracy.games.decoding import Cursor
from accuracy.games.entry import Entry
from accuracy.games.game import Game
from accuracy.games.movetext import Movetext, main_line_result, parse_movetext
from accuracy.games.notation import Notation, read_moves
from accuracy.games.pgn_evals import CLOCK, ELAPSED, read_analysis, read_times
from accuracy.games.pgn_split import split_games
from accuracy.games.replay import MoveError, Replay, numbered, start_position
from accuracy.games.tags import Tags


def pgn_entries(cursor: Cursor) -> Iterator[Entry]:
    for tags, movetext, fault in split_games(cursor):
        if "Result" in tags:
            tags["Result"] = main_line_result(tags["Result"])
        if fault:
            yield Entry(tags, refusal=fault)
        else:
            yield Entry(tags, partial(_read_game, tags, movetext), first_moves=movetext[:600])


def _read_game(tags: Tags, movetext: str) -> Game:
    start = start_position(tags)
    line = parse_movetext(movetext, start)
    played, notation = _play(start, line)
    promised = tags.get("PlyCount", "")
    if not line.result and re.fullmatch(r"\d{1,4}", promised) and int(promised) > len(line.moves):
        last = numbered(start.ply() + len(line.moves) - 1, line.moves[-1])
        raise GameError(f"The text is cut off after {last}: its tags promise {promised} plies.")
    if tags.result == "*" and line.result:
        tags = Tags(tags, Result=line.result)

    notes = line.notes
    if notation:
        notes = [[notation.in_english(n) if n[0] == "(" else n for n in at] for at in notes]
    comments = [" ".join([note for note in at if note[0] == "{"]) if at else "" for at in notes]
    # In Chess.com's daily games, `%clk` is the time spent and not the time left.
    has_times = any(comments) and not tags.is_daily
    return Game(
        tags=tags,
        start=start,
        replay=played,
        clocks=read_times(CLOCK, comments) if has_times else (),
        elapsed=read_times(ELAPSED, comments) if has_times else (),
        notes=tuple(map(" ".join, notes)) if any(notes) else (),
        analysis=read_analysis(tags, start, notes, comments, played.final.is_checkmate()),
    )


def _play(start: chess.Board, line: Movetext) -> tuple[Replay, Notation | None]:
    """Reports the earlier fault: moves that are missing often make a later one illegal."""
    try:
        result = read_moves(start, line.moves)
    except MoveError as error:
        if not line.misnumbered or error.ply < line.misnumbered[0]:
            raise
    else:
        if not line.misnumbered:
            return result
    raise GameError(line.misnumbered[1])
