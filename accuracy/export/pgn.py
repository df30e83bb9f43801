"""Annotated PGN in Lichess's style, around the user's own tags, comments and variations.

Notes are carried over as text and not through a move tree, so a side line that holds an illegal
move or loose prose survives.
"""

import re

from chess.engine import Cp, Score

from accuracy.coach.coaching import Coaching
from accuracy.games.analysis import FILE, LICHESS
from accuracy.games.game import Game
from accuracy.games.movetext import split_notes
from accuracy.games.pgn_evals import (
    CLOCK,
    EVAL,
    JUDGEMENT,
    MATE_CREATED,
    MATE_LOST,
    NAGS,
    SCALE_TAG,
    SOURCE_TAG,
    variation_moves,
)
from accuracy.games.replay import play_line
from accuracy.metric.scale import SCALES
from accuracy.review import MoveReview, Review

_ROSTER = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "White": "?",
    "Black": "?",
}
_MOVE_GLYPHS = {f"${nag}" for nag in range(1, 7)}
_LINE_PLIES = 12


def to_pgn(game: Game, review: Review | None = None, coaching: Coaching | None = None) -> str:
    """Without a review, the game as it came."""
    notes = [split_notes(text) for text in game.notes] or [[] for _ in range(game.plies + 1)]
    if review:
        notes = [_without_old_analysis(own) for own in notes]
        if not review.analysis.assumed_start and (start := review.analysis.scores[0]):
            notes[0].insert(0, f"{{ {_eval(start)} }}")
    words, needs_number = notes[0], True
    for ply, san in enumerate(game.sans, 1):
        own, commands = notes[ply], []
        if review and ply <= review.analysis.plies and (score := review.analysis.scores[ply]):
            commands.append(_eval(score))
        clock = game.clocks[ply - 1] if ply <= len(game.clocks) else None
        if clock is not None:
            own = _without(CLOCK, own)
            commands.append(_clock(clock))
        glyphs = [note for note in own if note[0] == "$"]
        added = [f"{{ {' '.join(commands)} }}"] if commands else []
        lines = []
        if review and (move := review.moves[ply - 1]).judgement:
            line = _better_line(review, move, coaching)
            added.insert(0, _verdict(review, move, line))
            # The user's own glyph is kept, and ours then follows it.
            nag = next(nag for nag in NAGS if NAGS[nag] == move.judgement)
            glyphs = [glyph for glyph in glyphs if glyph != nag]
            if _MOVE_GLYPHS.isdisjoint(glyphs):
                san += move.judgement.suffix
            else:
                glyphs.append(nag)
            if line and not any(n[0] == "(" and variation_moves(n)[:1] == line[:1] for n in own):
                lines.append(f"({_numbered(game, ply, line, True)})")
        after = [*glyphs, *added, *(note for note in own if note[0] != "$"), *lines]
        words += [_numbered(game, ply, [san], needs_number), *after]
        needs_number = len(after) > len(glyphs)
    return f"{_tags(game, review)}\n{' '.join(words)} {game.tags.result}\n\n"


def _tags(game: Game, review: Review | None) -> str:
    tags = _ROSTER | {"Result": "*"} | game.tags
    if game.start.chess960:
        tags.setdefault("Variant", "Chess960")
    if "FEN" in tags:
        tags.setdefault("SetUp", "1")
    if review:
        analysis = review.analysis
        tags.setdefault("Annotator", "Accuracy")
        tags[SOURCE_TAG] = (
            tags.get(SOURCE_TAG, FILE) if analysis.source == FILE else analysis.source
        )
        tags.pop(SCALE_TAG, None)
        for name, scale in SCALES.items():
            if scale == analysis.scale and analysis.source != LICHESS:
                tags[SCALE_TAG] = str(name)
    escaped = {name: re.sub(r'["\\]', r"\\\g<0>", value) for name, value in tags.items()}
    return "".join(f'[{name} "{value}"]\n' for name, value in escaped.items())


def _without_old_analysis(notes: list[str]) -> list[str]:
    """Drops the scores and the verdict of an earlier export, or of Lichess's."""
    was_judged = any(note[0] == "{" and JUDGEMENT.search(note) for note in notes)
    kept = _without(EVAL, _without(JUDGEMENT, notes))
    glyphs = [index for index, note in enumerate(kept) if note in NAGS]
    if was_judged and glyphs:
        del kept[glyphs[-1]]
    return kept


def _without(pattern: re.Pattern[str], notes: list[str]) -> list[str]:
    kept = []
    for note in notes:
        if note[0] != "{" or not pattern.search(note):
            kept.append(note)
        elif rest := pattern.sub("", note)[1:-1].strip():
            kept.append(f"{{ {rest} }}")
    return kept


def _better_line(review: Review, move: MoveReview, coaching: Coaching | None) -> list[str]:
    line = review.analysis.lines.get(move.ply - 1, "").split()
    if not line and coaching:
        line = [better.uci() for better in coaching.better.get(move.ply, [])]
    return [san for _, san in play_line(review.game.board(move.ply - 1), line[:_LINE_PLIES])]


def _verdict(review: Review, move: MoveReview, line: list[str]) -> str:
    assert move.judgement
    before, after = review.analysis.scores[move.ply - 1], move.score
    if move.ply == 1 and review.analysis.assumed_start:
        before = Cp(review.formula.start_cp)
    text, change = move.judgement.label.title(), ""
    if before and after:
        change = f"({_pawns(before)} → {_pawns(after)}) "
        if before.is_mate() or after.is_mate():
            text = MATE_LOST if before.is_mate() else MATE_CREATED
    return f"{{ {change}{text}.{f' {line[0]} was best.' if line else ''} }}"


def _numbered(game: Game, ply: int, sans: list[str], needs_number: bool) -> str:
    words: list[str] = []
    for index, san in enumerate(sans, game.start.ply() + ply - 1):
        if index % 2 == 0 or (needs_number and not words):
            words.append(f"{index // 2 + 1}{'...' if index % 2 else '.'}")
        words.append(san)
    return " ".join(words)


def _pawns(score: Score) -> str:
    cp = score.score()
    return f"Mate in {abs(score.mate() or 0)}" if cp is None else f"{cp / 100:.2f}"


def _eval(score: Score) -> str:
    cp = score.score()
    return f"[%eval #{score.mate()}]" if cp is None else f"[%eval {cp / 100}]"


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds, 2), 60)
    text = f"{rest:05.2f}".rstrip("0").removesuffix(".")
    return f"[%clk {minutes // 60:.0f}:{minutes % 60:02.0f}:{text}]"
