import json
import random
import re

import chess
import pytest
from helpers import OPERA, SCHOLAR, game_of, outcomes, pgn
from hypothesis import given, settings
from hypothesis import strategies as st

from accuracy import AccuracyError, read_games
from accuracy.games.files import Allowance, read_bytes

# Both castlings, en passant, a promotion, and every piece.
MOVES = (
    "1. e4 Nf6 2. e5 d5 3. exd6 Nc6 4. Nf3 Bg4 5. Be2 Qd7 6. O-O O-O-O 7. dxe7 Kb8 "
    "8. exd8=Q+ Qxd8 9. Re1 Bc5 10. h3 h5"
)
LETTERS = ["KDTLS", "RDTFC", "RDTAC", "RDTBC", "KDTLP", "KHWGS", "KDVSJ", "KVBFH", "♔♕♖♗♘", "♚♛♜♝♞"]
LETTERS += [["Кр", "Ф", "Л", "С", "К"]]


def translated(text, letters):
    return text.translate(dict(zip(map(ord, "KQRBN"), letters, strict=True)))


FORMS = {
    "no numbers": re.sub(r"\d+\. ", "", MOVES),
    "no spaces after numbers": MOVES.replace(". ", "."),
    "numbers without dots": MOVES.replace(".", ""),
    "numbers with brackets": MOVES.replace(".", ")"),
    "commas": re.sub(r" (\d+\.)", r", \1", MOVES),
    "blank lines between moves": re.sub(r" (\d+\.)", r"\n\n\1", MOVES),
    "table": re.sub(r" ?(\d+)\. ", r"\n\1\t", MOVES),
    "lower case": MOVES.lower(),
    "upper case": MOVES.upper(),
    "a capital after each number": re.sub(r"\. [acdefgh]", lambda m: m[0].upper(), MOVES),
    "typography": MOVES.replace("O-O-O", "0–0–0")
    .replace("O-O", "0–0")
    .replace("x", "×")
    .replace(" ", "\xa0"),
    "colon captures": MOVES.replace("x", ":"),
    "en passant": MOVES.replace("exd6", "exd6 e.p."),
    "en passant attached": MOVES.replace("exd6", "exd6ep"),
    "promotion in brackets": MOVES.replace("=Q", "(Q)"),
    "promotion bare": MOVES.replace("=Q", "Q"),
    "long algebraic": MOVES.replace("e4", "e2-e4")
    .replace("Nf6", "Ng8–f6")
    .replace("Qxd8", "Qd7xd8"),
    "assessments": MOVES.replace("Nc6", "Nc6!? +/-")
    .replace("h3", "h3 ± $14")
    .replace("Bc5", "Bc5 N ="),
    "Black's numbers": MOVES.replace("Nc6", "{Hm} 3... Nc6").replace("h5", "10. … h5"),
    "a mistyped number": MOVES.replace("5. Be2", "15. Be2"),
    "broken side line": MOVES.replace("Nc6", "Nc6 (3... Qxh9 is silly (or 3... a6 1-0) 4. Ke3)"),
    "bracketed side line": MOVES.replace("Nc6", "Nc6 [3... a6 4. a3]"),
    "nested braces": MOVES.replace("Nc6", "Nc6 {a {b} c}"),
    "remark to the end of the line": MOVES.replace("Nc6", "Nc6 ; then 4. a4 {\n"),
    "trailing pass": MOVES + " 11. --",
    "resignation in words": MOVES + " White resigns.",
    "title": "Ann - Bob 1-0, club night 2024\n\n" + MOVES,
    "chat": f"Was 10. h3 slow?\n\n```\n{MOVES}\n```\n\nI think Nc3 was better!",
    "in a sentence": f"Here is my game: {MOVES}",
    "title above tags": "Round 1. A4 sheet\n" + pgn(MOVES),
    "one line": pgn(MOVES).replace("\n", " "),
    "indented": "  " + pgn(MOVES).replace("\n", "\n  "),
    "double spaced": pgn(MOVES + " 1-0").replace("\n", "\n\n"),
    **{"".join(letters): translated(MOVES, letters) for letters in LETTERS},
    "German in lower case": translated(MOVES, "KDTLS").lower(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_game_reads_the_same_however_it_is_written(form):
    assert game_of(FORMS[form]).moves == game_of(MOVES).moves


@pytest.mark.parametrize(
    ("tag", "name"),
    [
        ("[White “Ann”]", "Ann"),
        ("[white 'Ann']", "Ann"),
        ("[White Ann]", "Ann"),
        ('[White "Ann]', "Ann"),
        ('[White "Ann"', "Ann"),
        ('[ White  "Ann" ]', "Ann"),
        ('[White "Ann "Ace" Lee"]', 'Ann "Ace" Lee'),
        (r'[White "Ann \"Ace\" [club]"]', 'Ann "Ace" [club]'),
        ('[White "Ann {1-0"]', "Ann {1-0"),
        ('[White "Ann\x1b[2J"]', "Ann [2J"),
    ],
)
def test_odd_tags(tag, name):
    game = game_of(f'[Event "?"]\n{tag}\n[TimeControl "15 min/game"]\n[Result "½-½"]\n\n{MOVES}')
    assert (game.tags["White"], game.tags.result, game.tags.speed, game.plies) == (
        name,
        "1/2-1/2",
        "unknown",
        20,
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. e4 e5 2. Ke3", r"2\. Ke3 is an illegal move"),
        ("1. e4 e5 2. Rf3 Rc6 3. Bc4", r"2\. Rf3 is an illegal move"),
        ("1. d4 d5 2. Nf3 Nf6 3. Nd2", r"3\. Nd2 is ambiguous"),
        ("1. e4 e5 2. Se2", "one move in German and another in Czech"),
        ("1. b3 d5 2. e3 nf6 3. h3 d4 4. h4 c5 5. h5 c4 6. bxc4", r"6\. bxc4 is ambiguous"),
        (MOVES.replace("=Q+", ""), "promotion that names no piece"),
        (MOVES.replace("9. Re1 Bc5 ", ""), "Move 10 stands where move 9 should"),
        (MOVES.replace("Bg4 ", ""), "moves are missing"),
        ("15. e4 e5", "Move 15 stands where move 1 should"),
        (MOVES + " 11. Nx", "cut off"),
        (MOVES + " 11.", "cut off at move 11"),
        (MOVES[:-1], "cut off"),
        (MOVES.replace("h5", "h9"), "10… h9 cannot be read"),
        (MOVES + " and then Nc3 wins", "cannot be read"),
        (pgn(MOVES, PlyCount=40), "cut off after 10… h5"),
        (MOVES.replace("Nc6", "Nc6 {oops"), "comment after 3… Nc6 is never closed"),
        (MOVES.replace("Nc6", "Nc6 {oops") + " {The end}", "never closed"),
        (MOVES.replace("Nc6", "Nc6 (3... a6"), "variation after 3… Nc6 is never closed"),
        ("1. e4 -- 2. d4", "is a pass"),
        ("1. P-K4 P-K4 2. N-KB3", "descriptive notation"),
        (pgn(Variant="Atomic"), "variant Atomic is not supported"),
        (pgn(FEN="nonsense"), "FEN tag is not a position"),
        (pgn(FEN="8/8/8/8/8/8/8/K7 w - - 0 1"), "missing king"),
        (pgn(FEN=chess.STARTING_FEN + "9" * 30), "move counters"),
        (pgn("*"), r"Game 1 \(Ann – Bob\): The game has no moves"),
        (chess.STARTING_FEN, "FEN"),
        ("Meet me at gate b4 at 5.", "No chess game"),
        (" \n", "empty"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(AccuracyError, match=cause):
        game_of(text)


@pytest.mark.parametrize(
    "bad",
    [pgn("1. e4 {oops e5 1-0"), pgn("1. e5"), pgn(""), pgn("1. e4 (1. d4"), pgn(Variant="Horde")],
)
@pytest.mark.parametrize("gap", ["", " ", "\n", "\n\n\n"])
def test_a_bad_game_loses_no_other(bad, gap):
    games = [
        '[Event "x"]\n' + text.strip() for text in (pgn(OPERA), bad, pgn("1. d4 {Good} d5"), pgn())
    ]
    first, refusal, *rest = outcomes(read_games(gap.join(games)))
    assert [first, *rest] == [33, 2, 7]
    assert refusal.startswith("Game 2")


def test_games_without_tags_are_split_at_their_results():
    assert outcomes(read_games(f"{SCHOLAR}\n{OPERA} 1. d4 d5 *")) == [7, 33, 2]


def random_game(seed):
    rng = random.Random(seed)
    board = chess.Board() if seed % 4 else chess.Board.from_chess960_pos(rng.randrange(960))
    while len(board.move_stack) < 80 and not board.is_game_over():
        board.push(rng.choice(list(board.legal_moves)))
    return board


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    letters=st.sampled_from(["KQRBN", *LETTERS]),
    numbers=st.sampled_from([r"\1. ", r"\1.", r"\n\n\1. ", r"\n\1\t", ""]),
    title=st.sampled_from(["", "My games from the spring open\n\n"]),
    newline=st.sampled_from(["\n", "\r\n", "\r", " ", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quotes=st.sampled_from([r'"\1"', r"“\1”"]),
)
def test_a_random_game_reads_back_the_same(
    seed, letters, numbers, title, newline, encoding, quotes
):
    board = random_game(seed)
    moves = re.sub(
        r"(\d+)\. ", numbers, translated(board.root().variation_san(board.move_stack), letters)
    )
    setup = {"Variant": "Chess960", "FEN": board.root().fen()} if board.chess960 else {}
    text = title + re.sub('"(.*?)"', quotes, pgn(moves + " *", White="Zoë Müller", **setup)) * 2
    games = [
        e.game() for e in read_bytes(text.replace("\n", newline).encode(encoding), Allowance())
    ]
    assert [(list(g.moves), g.tags["White"]) for g in games] == [
        (board.move_stack, "Zoë Müller")
    ] * 2


def test_every_sample_file_is_read_right(data):
    for name, wanted in json.loads((data / "pgn/expected.json").read_text()).items():
        found = [
            r if isinstance(r, int) else None for r in outcomes(read_games(data / "pgn" / name))
        ]
        if "refuse" in wanted:
            assert not any(found), name
        else:
            assert found == [game.get("plies") for game in wanted["games"]], name
