import io
import json
from itertools import islice

import chess.pgn
import pytest
from helpers import EVALUATED, OPERA, exports, game_of, pgn

from accuracy import Effort, Options, read_games, review_game, review_games
from accuracy.export.pgn import to_pgn

ANNOTATED = pgn(
    "{Before} 1. e4! {Mine [%cal Ge2e4]} e5 (1... c5 {Sharp} 2. Nf3 (2. Ke9 oops)) 2. Qh5 $5 Nc6 "
    "3. Bc4 Nf6?! {Blunder. My fault.} 4. Qxf7# 1-0 {Ouch}",
    White='Ann \\"Ace\\" \\\\',
    Annotator="Me",
    Board="3",
)
SET_UP = pgn("12... Kd7 13. Ra7+ Kc6 14. Rc7+ Kxc7", FEN="4k3/8/8/8/8/8/4P3/R3K3 b - - 0 12")


def exported(review):
    return to_pgn(review.game, review)


def assert_survives(review):
    text = exported(review)
    again = review_game(text)
    assert (again.white, again.black) == (review.white, review.black)
    assert [move.judgement for move in again.moves] == [move.judgement for move in review.moves]
    assert again.game.clocks == review.game.clocks
    assert exported(again) == text


@pytest.mark.parametrize(
    "text", [OPERA, EVALUATED, ANNOTATED, SET_UP, json.dumps(exports()[0])], ids=range(5)
)
def test_an_export_reads_back_the_same_and_exports_the_same(text):
    assert_survives(review_game(text, Options(effort=Effort.FAST)))


@pytest.mark.parametrize("aside", ["[a) Mine, b) 2. Nf3]", "[Mine :(]", "[Mine) } {too}]"])
def test_an_aside_with_stray_brackets_is_exported_as_a_comment(aside):
    review = review_game(f"1. e4 {{[%eval 0.2]}} {aside} e5 {{[%eval 0.3]}} *")
    assert_survives(review)
    assert "Mine" in "".join(chess.pgn.read_game(io.StringIO(exported(review))).next().comments)


def test_real_games_survive_an_export(data):
    for name in ("published.ndjson", "evals.pgn.gz"):
        for _, review in review_games(islice(read_games(data / "lichess" / name), 1, 30)):
            assert_survives(review)
            assert not chess.pgn.read_game(io.StringIO(exported(review))).errors


def test_the_annotations_are_in_lichess_style():
    export = {
        "moves": "e4 e5 Qh5 Nc6 Bc4 Nf6",
        "clocks": [18000, 17950],
        "analysis": [
            {"eval": 10},
            {"eval": 200, "variation": "c5 Nf3", "judgment": {"name": "Blunder"}},
            *[{"eval": 200}] * 3,
            {"mate": 1, "best": "g7g6", "judgment": {"name": "Blunder"}},
        ],
    }
    text = exported(review_game(json.dumps(export)))
    assert (
        "1. e4 { [%eval 0.1] [%clk 0:03:00] } 1... e5?? { (0.10 → 2.00) Blunder. c5 was best. } "
        "{ [%eval 2.0] [%clk 0:02:59.5] } (1... c5 2. Nf3) 2. Qh5"
    ) in text
    assert (
        "{ (2.00 → Mate in 1) Checkmate is now unavoidable. g6 was best. } { [%eval #1] }" in text
    )


def test_the_users_own_tags_comments_and_variations_are_kept():
    text = exported(review_game(ANNOTATED, Options(effort=Effort.FAST)))
    kept = [
        "{Before}",
        "e4 $1",
        "{Mine [%cal Ge2e4]}",
        "(1... c5 {Sharp} 2. Nf3 (2. Ke9 oops))",
        "Nf6 $6 $4",
    ]
    for part in [*kept, "{Blunder. My fault.}", "{Ouch}"]:
        assert part in text
    assert game_of(text).tags.items() >= game_of(ANNOTATED).tags.items()


def test_side_lines_are_translated_with_the_game():
    assert "(2. Bc4 {Lc4} Nf6)" in to_pgn(game_of("1. e4 e5 2. Sf3 (2. Lc4 {Lc4} Sf6) Sc6 3. Lb5"))
