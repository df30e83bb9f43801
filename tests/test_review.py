import json
import re
from contextlib import redirect_stdout
from io import StringIO
from itertools import islice

import chess
import pytest
from helpers import EVALUATED, ROOT, SCHOLAR, exports, game_of, pgn

import accuracy
from accuracy import AccuracyError, Judgement, Options, read_games, review_game, review_games
from accuracy.formulas import from_address, from_toml, to_address, to_toml
from accuracy.games.pgn_evals import NAGS
from accuracy.text import whole


@pytest.mark.parametrize("name", ["published.ndjson", "phases-and-960.ndjson"])
def test_lichess_evaluations_give_lichess_figures(data, name):
    path = data / "lichess" / name
    lines = path.read_text().splitlines()
    for export, (_, review) in zip(
        map(json.loads, lines), review_games(read_games(path)), strict=True
    ):
        for color in chess.COLORS:
            theirs, ours = (
                export["players"][chess.COLOR_NAMES[color]]["analysis"],
                review.player(color),
            )
            figures = {"accuracy": ours.accuracy, "acpl": ours.acpl} | {
                p.label: v for p, v in ours.phases.items()
            }
            figures |= {
                j.label: sum(m.judgement == j for m in review.flagged(color)) for j in Judgement
            }
            for figure, value in (theirs | theirs.get("phases", {})).items():
                assert figure == "phases" or whole(figures[figure]) == str(value), export["id"]


def test_our_division_is_lichess_own(data):
    games = [entry.game() for entry in read_games(data / "lichess/published.ndjson")]
    same = [
        g.lichess_division == accuracy.Game(**vars(g) | {"lichess_division": None}).division
        for g in games
        if g.lichess_division
    ]
    assert len(same) > 80
    assert same.count(False) <= 1


def test_an_annotated_lichess_pgn_keeps_its_flags(data):
    for _, review in review_games(islice(read_games(data / "lichess/evals.pgn.gz"), 30)):
        written = [NAGS.get(note[:2]) for note in review.game.notes[1:]]
        assert [move.judgement for move in review.moves] == written
        assert all(move.best for move in review.flagged())
        assert review.analysis.source == "lichess"


def test_a_files_evaluations_are_used_and_the_mating_move_stays_out_of_the_means():
    review, without_mate = (
        review_game(EVALUATED),
        review_game(EVALUATED.replace(" 4. Qxf7# 1-0", "")),
    )
    assert review.analysis.source == "file"
    assert review.moves[-1].accuracy == 100
    assert review.white == without_mate.white
    assert [(m.san, m.judgement) for m in review.flagged()] == [
        ("Qh5", Judgement.INACCURACY),
        ("Nf6", Judgement.BLUNDER),
    ]


def test_an_only_legal_move_is_never_flagged():
    review = review_game(
        "1. e4 {[%eval 0.2]} f6 {[%eval 0.5]} 2. Qh5+ {[%eval 0.3]} g6 {[%eval 5.0]}"
    )
    assert review.moves[3].accuracy < 30
    assert not review.flagged()


@pytest.mark.parametrize(
    "text",
    [
        EVALUATED.replace("{[%eval 0.25]}", ""),
        "1. e4 {[%eval 30,18]} e5 {[%eval 25,18]}",
        "1. e4 {[%eval 30]} e5 {[%eval 25]}",
        "1. e4 {[%eval 30.0]} e5 {[%eval 25.0]}",
        " ".join(
            f"{m} {{[%eval {v}]}}"
            for m, v in zip(
                ["e4", "e5", "Nf3", "Nc6", "Bb5", "a6", "Ba4", "Nf6"], [0.3, -0.3] * 4, strict=True
            )
        ),
    ],
    ids=[
        "one missing",
        "centipawns and depth",
        "centipawns",
        "centipawns with a point",
        "mover's side",
    ],
)
def test_doubtful_evaluations_are_left_to_the_engine(text):
    assert game_of(text).analysis is None


def test_a_persons_comment_is_no_judgement():
    game = game_of(EVALUATED.replace("{[%eval 0.25]}", "{[%eval 0.25] Blunder. I knew it.}"))
    assert game.analysis.judgements is None


def test_a_set_up_position_is_not_taken_as_level():
    odds = pgn(
        "1. e4 {[%eval -9.0]} e5 {[%eval -9.0]} 2. d3 {[%eval -9.1]}",
        FEN=chess.STARTING_FEN.replace("RNBQ", "RNB1"),
    )
    assert not review_game(odds).flagged()


def test_an_analysis_that_stops_short_says_so():
    export = exports()[0]
    review = review_game(json.dumps(export | {"analysis": export["analysis"][:20]}))
    assert "first 10 moves" in review.provenance
    assert review.moves[25].accuracy is None


def test_an_own_formula_is_owned_up_to():
    review = review_game(EVALUATED, Options(formula=accuracy.PRESETS["harmonic"]))
    assert "not Lichess's figures" in review.provenance
    assert review.black.accuracy == pytest.approx(
        3 / sum(1 / m.accuracy for m in review.moves[1::2])
    )


def test_clocks_give_the_time_of_each_move():
    moves = (
        "1. e4 {[%clk 0:03:00]} e5 {[%clk 0:03:00]} 2. Nf3 {[%clk 0:02:52]} Nc6 {[%clk 0:03:01]}"
    )
    assert game_of(pgn(moves, TimeControl="180+2")).seconds_spent == (None, None, 10, 1)
    assert game_of(pgn(moves, TimeControl="1/86400")).seconds_spent == ()


def test_an_opening_is_named_through_a_transposition():
    assert game_of("1. Nf3 Nc6 2. e4 e5 3. Bb5").opening == "Ruy Lopez"


def test_review_game_refuses_several_games():
    with pytest.raises(AccuracyError, match="several games"):
        review_game(pgn(SCHOLAR) * 2)


@pytest.mark.parametrize(
    "formula", [*accuracy.PRESETS.values(), accuracy.Formula(slope=0.001, window_max=3)]
)
def test_a_formula_survives_a_file_and_an_address(formula):
    assert from_address(to_address(formula)) == formula
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert from_toml(to_toml(formula).replace("\n", "\r\n").encode(encoding)) == formula


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_the_examples_print_what_they_say(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games.pgn").write_text(pgn(EVALUATED) + pgn("1. e5"))
    examples = re.findall(
        r"```python\n(.*?)```\s+```text\n(.*?)```", (ROOT / name).read_text(), re.S
    )
    assert examples
    for code, expected in examples:
        with redirect_stdout(StringIO()) as printed:
            exec(code, {})
        assert printed.getvalue() == expected
