from concurrent.futures import ThreadPoolExecutor

import chess
import pytest
from chess.engine import Cp, Mate
from helpers import EVALUATED, OPERA, game_of, pgn

from accuracy import Effort, Options, review_game, samples
from accuracy.coach import context, story
from accuracy.coach.claims import Comparison, claims, general_reason
from accuracy.coach.coaching import coach, explain_flags
from accuracy.coach.exchanges import settle
from accuracy.coach.probe import Variation
from accuracy.coach.puzzles import judge_answer, make_puzzle
from accuracy.coach.reasons import explain
from accuracy.coach.trying import try_move
from accuracy.games.replay import play_line


def line(fen, moves, score):
    played = [move for move, _ in play_line(chess.Board(fen), moves.split())]
    assert len(played) == len(moves.split())
    return Variation(score if not isinstance(score, int) else Cp(score), played)


def scored(*cps, result="0-1"):
    """A game of knight moves with these scores."""
    sans = ["Nf3", "Nf6", "Ng1", "Ng8"] * 20
    return review_game(
        " ".join(f"{san} {{[%eval {cp / 100}]}}" for san, cp in zip(sans, cps, strict=False))
        + f" {result}"
    )


@pytest.mark.parametrize(
    ("fen", "played", "best", "text"),
    [
        (
            "4k3/8/2p5/8/8/2N5/8/4K3 w - - 0 1",
            ("Nd5 cxd5 Kd2 Kd7", -500),
            ("Kd2 Kd7", 0),
            "Hangs the knight on d5: 1… cxd5 takes it.",
        ),
        (
            "4k3/7p/8/8/1n6/8/7P/R3K3 w - - 0 1",
            ("h3 Nc2+ Kd2 Nxa1 Kc1 Nb3+ Kc2 Nd4+", -500),
            ("Kd2 Kd7", 100),
            "Loses a rook to a fork: 1… Nc2+.",
        ),
        (
            "r5k1/8/8/8/4N3/8/7P/4K3 w - - 0 1",
            ("h3 Re8 Kd2 Rxe4 Kd3 Re8", -500),
            ("Kd2 Kf7", -100),
            "Loses a knight to a pin: 1… Re8.",
        ),
        (
            "r5k1/8/8/8/4K3/8/7P/4R3 w - - 0 1",
            ("h3 Re8+ Kd3 Rxe1 Kd2 Re8", -500),
            ("Kd3 Kf7", 0),
            "Loses a rook to a skewer: 1… Re8+.",
        ),
        (
            "4r1k1/8/8/4n3/7R/8/P7/4K3 w - - 0 1",
            ("a3 Ng6+ Kd2 Nxh4 a4 Kf7", -900),
            ("Kd2 Kf7", -300),
            "Loses a rook to a discovered attack: 1… Ng6+.",
        ),
        (
            "r3k3/8/8/1N6/8/8/7P/4K3 w - - 0 1",
            ("h3 Kd7 Kd2", -200),
            ("Nc7+ Kd7 Nxa8 Kc6 Kd2", 300),
            "Misses 1. Nc7+, which wins a rook with a fork.",
        ),
        (
            "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1",
            ("Kd2 h6", 500),
            ("Ra8#", Mate(1)),
            "Misses mate with 1. Ra8#.",
        ),
        (
            "r5k1/8/8/8/8/8/5PPP/6K1 w - - 0 1",
            ("Kh1 Ra1#", Mate(-1)),
            ("h3 Kf7", -300),
            "Allows mate with 1… Ra1#.",
        ),
        (
            "k7/8/8/2K5/8/8/8/1Q6 w - - 0 1",
            ("Qb6", 0),
            ("Kc6 Ka7 Qb7#", Mate(2)),
            "Stalemates the opponent.",
        ),
        (
            "6k1/8/8/8/1q6/8/6P1/QR5K w - - 0 1",
            ("Qa2+ Kh8 Qa3 Qh4+ Kg1 Qd4+ Kh1 Qh4+", 0),
            ("Rxb4 Kf7", 900),
            "Allows a draw by repetition.",
        ),
        (
            chess.STARTING_FEN,
            ("f3 e5 e4", -80),
            ("e4 e5", 30),
            "Gives up 9 points of Win%: 1. e4 was better.",
        ),
        (
            "6k1/8/8/8/1q6/8/6P1/QR5K b - - 0 1",
            ("Qf8 Qa2+ Kh7", -900),
            ("Qh4+ Kg1 Qf2+ Kh2 Qh4+ Kg1", 0),
            "Misses 1… Qh4+, which draws by repetition.",
        ),
        (
            "8/8/6pk/8/r7/8/6K1/5R2 w - - 0 1",
            ("Rf4 Rxf4 Kg3 Kg5", -2000),
            ("Kh3 g5", 0),
            "Hangs the rook on f4: 1… Rxf4 takes it.",
        ),
        (
            "8/8/6pk/8/r7/6K1/8/5R2 w - - 0 1",
            ("Rf4 Rxf4 Kxf4 Kh5", -700),
            ("Kh3 g5", 0),
            "Allows a lost pawn ending.",
        ),
        (
            "8/8/6pk/8/r4R2/6K1/8/8 b - - 0 1",
            ("Ra5 Rb4", 0),
            ("Rxf4 Kxf4 Kh5", 700),
            "Misses 1… Rxf4, which leads to a won pawn ending.",
        ),
        (
            "3q1rk1/5ppp/8/8/6n1/8/5PPP/3Q1RK1 w - - 0 1",
            ("Re1 Qh4 h3", -400),
            ("h3 Nf6", -300),
            "Gives up 9 points of Win%: 1. h3 was better.",
        ),
        (
            "3q1rk1/5ppp/8/8/6n1/8/5PPP/2Q2RK1 w - - 0 1",
            ("Qb1 Qh4 h3", -400),
            ("h3 Nf6", -300),
            "Allows 1… Qh4, which threatens mate on h2.",
        ),
        # An even trade, and a line that stops in the middle of one, lose nothing.
        (
            "3rk3/8/8/8/8/8/8/3RK3 w - - 0 1",
            ("Ke2 Rxd1 Kxd1 Kd7", -200),
            ("Rd2 Ke7", 0),
            "Gives up 9 points of Win%: 1. Rd2 was better.",
        ),
        (
            "3rk3/8/8/8/8/8/8/3RK3 w - - 0 1",
            ("Ke2 Rxd1", -200),
            ("Rd2 Ke7", 0),
            "Gives up 9 points of Win%: 1. Rd2 was better.",
        ),
    ],
)
def test_a_reason_states_what_the_line_shows(fen, played, best, text):
    comparison = Comparison(chess.Board(fen), line(fen, *played), line(fen, *best), 9)
    assert next(claims(comparison), general_reason(comparison)).text == text


def test_a_loss_that_a_good_defence_avoids_is_not_claimed(probe):
    fen = chess.STARTING_FEN
    careless = line(fen, "a3 e5 e4 Nf6 h3 Nxe4 d3 Nf6", -100)
    comparison = Comparison(chess.Board(), careless, line(fen, "e4 e5", 30), 9)
    assert next(claims(comparison)).text.startswith("Loses a pawn")
    assert explain([comparison], probe)[0].text.startswith("Gives up 9 points")


@pytest.mark.parametrize(
    ("moves", "gain"),
    [
        # Checks and captures never let up, but White is ahead from the first move on.
        ("Qxg6+ Kh8 Qxf7 Bh6 Rxd4 exd4 Qf6+ Bg7 Qxd8+ Qf8 Qxf8+ Bxf8 Bd3 Kg7", 2),
        ("Rxd4 exd4 Bxf7+ Kxf7 Qf4+ Kg8", -4),
    ],
)
def test_material_is_counted_through_forcing_play(moves, gain):
    fen = "3r1bk1/p4p2/1p4p1/4p2p/2BnP1Q1/q5PP/P4PK1/1R1R4 w - - 0 27"
    assert settle(chess.Board(fen), line(fen, moves, 0).moves).gain == gain


def test_another_reply_is_tried_where_the_first_shows_nothing(probe):
    fen = "4k3/pp6/2p5/8/8/2N5/PP6/4K3 w - - 0 1"
    quiet = line(fen, "Nd5 Kd7 Nc3 Kd6", -300)
    comparison = Comparison(chess.Board(fen), quiet, line(fen, "Kd2 Kd7", 300), 50)
    assert not list(claims(comparison))
    assert explain([comparison], probe)[0].text == "Hangs the knight on d5: 1… cxd5 takes it."


def test_bare_evaluations_get_their_better_move_and_reason_from_the_engine(probe):
    review = review_game(EVALUATED)
    coaching = explain_flags(review, probe)
    assert coaching.reasons[6].text == "Allows mate with 4. Qxf7#."
    assert coaching.best_move(review, review.moves[5]) in ("g6", "Qe7", "Qf6")


def test_an_only_move_earns_credit_and_a_recapture_does_not(probe):
    review = review_game(OPERA, Options(effort=Effort.FAST))
    praised = {review.game.label(ply) for ply in coach(review, probe).only_moves}
    assert "10. Nxb5" in praised or "16. Qb8+" in praised
    assert not praised & {"5. Qxf3", "5… dxe5", "11. Bxb5+", "13… Rxd7", "17. Rd8#"}


def test_the_turning_point_is_the_last_chance_thrown_away():
    review = scored(0, 0, -600, 0, 0, 0, -250, -250, -400, -400)
    assert story.turning_point(review).ply == 7


def test_a_loss_without_mistakes_is_shown_as_a_slide():
    review = scored(*(cp for step in range(1, 11) for cp in [15 - 40 * step] * 2))
    assert not review.flagged()
    [remark] = story.tell(review)
    assert remark.text.startswith("White slid from 51% to 20% between 1. Nf3 and 10. Ng1")


def test_a_flag_near_a_threshold_is_a_close_call():
    review = scored(-45, -45, -500, -500)
    assert (len(review.flagged()), story.close_calls(review)) == (2, {1})


def test_a_lopsided_game_has_a_lower_accuracy_in_the_balance():
    review = scored(-60, -60, -160, -160, *[-900] * 30)
    accuracy, moves = context.balanced_accuracy(review)[chess.WHITE]
    assert moves == 3
    assert accuracy < review.white.accuracy - 5
    move, without = context.costliest(review, chess.WHITE)[0]
    assert move.ply == 5
    assert without > review.white.accuracy + 10


def test_only_lichess_ratings_place_an_accuracy():
    elsewhere = review_game(pgn(EVALUATED, WhiteElo=1500, Site="Chess.com"))
    assert not context.standings(elsewhere)
    assert (
        context.standings(elsewhere, 900)[chess.WHITE].percentile
        > context.standings(elsewhere, 2300)[chess.WHITE].percentile
    )
    assert (
        context.standings(Options().review(samples.game(1), samples.game(1).analysis))[
            chess.WHITE
        ].band
        == "1200–1399"
    )


def test_a_tried_move_is_scored_against_the_best(probe):
    review = review_game(EVALUATED)
    board = review.game.board(5)
    good, bad = (try_move(review, probe, board, board.parse_san(san)) for san in ("g6", "a6"))
    assert good.accuracy > 90
    assert (bad.score, bad.reply) == (Mate(1), [chess.Move.from_uci("h5f7")])
    assert bad.accuracy < 15


def solved(puzzle, san, probe):
    return judge_answer(puzzle, puzzle.board.parse_san(san), probe).solved


def test_a_puzzle_with_one_solution_accepts_only_it(probe):
    puzzle = make_puzzle(
        game_of(pgn("1. h3", FEN="r3k3/p6p/8/1N6/8/8/P4PPP/4K3 w - - 0 1")), 1, probe
    )
    assert puzzle.is_unique
    assert [solved(puzzle, san, probe) for san in ("Nc7+", "Kd2", "h3")] == [True, False, False]
    assert puzzle.hint() == "Look at the knight on b5."


def test_a_puzzle_with_several_solutions_accepts_any_good_move(probe):
    puzzle = make_puzzle(game_of(EVALUATED), 6, probe)
    assert "Find a good move" in puzzle.task
    assert [solved(puzzle, san, probe) for san in ("g6", "Qe7", "a6")] == [True, True, False]


def test_any_mate_is_accepted(probe):
    puzzle = make_puzzle(game_of(pgn("1. Qb6", FEN="k7/8/8/2K5/8/8/8/1Q6 w - - 0 1")), 1, probe)
    assert [solved(puzzle, san, probe) for san in ("Kc6", "Kd6", "Qb8+")] == [True, True, False]


def test_a_good_move_makes_no_puzzle(probe):
    assert make_puzzle(game_of("1. e4"), 1, probe) is None


def test_a_position_is_searched_once_however_many_ask(probe, monkeypatch):
    pool, searched = probe.analyser.pool(), []
    run = pool.run
    monkeypatch.setattr(pool, "run", lambda tasks, *a: searched.extend(tasks) or run(tasks, *a))
    boards = [game_of(OPERA).board(ply) for ply in range(4)]
    with ThreadPoolExecutor(5) as threads:
        first, *others = threads.map(lambda _: probe.best(boards[:3], 100_000), range(5))
    assert others == [first] * 4
    assert probe.best(boards[1:], 100_000)[:2] == first[1:]
    assert len(searched) == 4
