"""The evaluations, judgements and times in a game's PGN comments."""

import re
from itertools import pairwise

import chess
from chess.engine import Score

from accuracy.games.analysis import FILE, LICHESS, Analysis, centipawns, mate_in
from accuracy.games.pgn_split import COMMENT
from accuracy.games.replay import is_standard
from accuracy.games.tags import Tags
from accuracy.metric.judgement import Judgement
from accuracy.metric.scale import SCALES, lichess_scale

# Tags that our own export adds.
SOURCE_TAG, SCALE_TAG = "EvaluatedBy", "EvalScale"

MATE_CREATED, MATE_LOST = "Checkmate is now unavoidable", "Lost forced checkmate sequence"
SAN = r"(?:[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=[QRBN])?|O-O(?:-O)?)[+#]?"
# With the scores before it or the best move after it, so that a person's "Blunder." is no match.
JUDGEMENT = re.compile(
    rf"(?P<scores>\([^()]{{1,20}} (?:→|->|\?) [^()]{{1,20}}\) )?"
    rf"(?P<label>Inaccuracy|Mistake|Blunder|{MATE_CREATED}|{MATE_LOST})\."
    rf"(?: (?P<best>{SAN}) was best\.| Best move was (?P<old>{SAN})\.|(?(scores)|(?!)))".replace(
        " ", r"\s+"
    )
)
EVAL = re.compile(r"\[%eval\s+(#?)([-+]?(?:\d{1,9}(?:\.\d{0,20})?|\.\d{1,20}))(?:,\s*\d+)?\s*\]")
_TIME = r"\s+(?:(\d{1,6}):)?(\d{1,6}):(\d{1,6}(?:\.\d{1,9})?)\s*\]"
CLOCK, ELAPSED = re.compile(r"\[%clk" + _TIME), re.compile(r"\[%emt" + _TIME)
NAGS = {"$6": Judgement.INACCURACY, "$2": Judgement.MISTAKE, "$4": Judgement.BLUNDER}

_SHORTEST_LICHESS_LIMIT = 200  # plies; newer analyses stop at 300


def read_times(pattern: re.Pattern[str], comments: list[str]) -> tuple[float | None, ...]:
    """Seconds for each ply, or nothing if no ply has any."""
    matches = [pattern.search(comment) for comment in comments[1:]]
    if not any(matches):
        return ()
    return tuple(
        m and round(int(m[1] or 0) * 3600 + int(m[2]) * 60 + float(m[3]), 2) for m in matches
    )


def read_analysis(
    tags: Tags, start: chess.Board, notes: list[list[str]], comments: list[str], checkmate: bool
) -> Analysis | None:
    """The game's evaluations, if they are complete and their unit is beyond doubt."""
    found = [EVAL.search(comment) for comment in comments]
    last = max((position for position, match in enumerate(found) if match), default=0)
    if not last or not _are_white_pawns(found, start):
        return None
    scores = [m and _score(m, start.turn == (i % 2 == 0)) for i, m in enumerate(found[: last + 1])]
    judgements, lines = _read_judgements(notes, comments)

    own_source = tags.get(SOURCE_TAG)
    is_annotated = tags.get("Annotator") == "lichess.org" or bool(lines)
    from_lichess = own_source == LICHESS or (
        own_source is None and (tags.lichess_id is not None or is_annotated or "GameURL" in tags)
    )
    is_judged = own_source is not None or is_annotated
    gaps = scores[1:].count(None)
    is_complete = last >= len(comments) - 1 - checkmate
    if own_source is None:
        stops_at_limit = from_lichess and last >= _SHORTEST_LICHESS_LIMIT
        allowed_gaps = last // 10 if from_lichess and is_judged else 0
        if gaps > allowed_gaps or not (is_complete or stops_at_limit):
            return None
    elif not from_lichess and not is_complete:
        return None

    scale = {str(name): scale for name, scale in SCALES.items()}.get(tags.get(SCALE_TAG, ""))
    return Analysis(
        source=LICHESS if from_lichess else FILE,
        scores=tuple(scores),
        lines=lines,
        judgements=judgements if is_judged else None,
        assumed_start=from_lichess or is_standard(start),
        scale=lichess_scale(tags.date) if from_lichess else scale,
    )


def _score(match: re.Match[str], white_to_move: bool) -> Score:
    value = float(match[2])
    return mate_in(int(value), white_to_move) if match[1] else centipawns(value * 100)


def _are_white_pawns(found: list[re.Match[str] | None], start: chess.Board) -> bool:
    """Some programs write centipawns, and some write from the mover's side."""
    written = {i: match[2] for i, match in enumerate(found) if match and not match[1]}
    if written and not any("." in value for value in written.values()):
        return False
    if abs(float(written.get(1, 0))) > 3 and is_standard(start):
        return False
    values = [float(value) for value in written.values()]
    if len(values) >= 6 and all(v.is_integer() for v in values) and min(map(abs, values[:2])) > 9:
        return False
    # From the mover's side, a steady advantage changes sign with every move.
    pairs = [(a, b) for a, b in pairwise(values) if min(abs(a), abs(b)) >= 0.1]
    return len(pairs) < 6 or sum(a * b < 0 for a, b in pairs) < 0.8 * len(pairs)


def _read_judgements(
    notes: list[list[str]], comments: list[str]
) -> tuple[dict[int, Judgement], dict[int, str]]:
    judgements, lines = {}, {}
    for ply, comment in enumerate(comments):
        if not ply or "." not in comment or not (match := JUDGEMENT.search(comment)):
            continue
        # The words for a mate do not give its label, but the move's glyph does.
        by_glyph = next(
            (NAGS[note] for note in notes[ply][::-1] if note in NAGS), Judgement.BLUNDER
        )
        judgements[ply] = Judgement.__members__.get(match["label"].upper(), by_glyph)
        if best := match["best"] or match["old"]:
            given = (variation_moves(note) for note in notes[ply] if note[0] == "(")
            lines[ply - 1] = " ".join(next((v for v in given if v[:1] == [best]), [best]))
    return judgements, lines


def variation_moves(variation: str) -> list[str]:
    """A variation's moves, up to its first side line."""
    return re.findall(SAN, re.sub(COMMENT, " ", variation[1:]).partition("(")[0])
