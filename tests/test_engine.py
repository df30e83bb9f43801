import hashlib
import io
import signal
import subprocess
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
import psutil
import pytest
from chess.engine import Cp
from helpers import (
    COMMAND,
    OPERA,
    SCHOLAR,
    game_of,
    is_alive,
    pgn,
    records,
    run,
    script,
    wait_until,
)

from accuracy import Analyser, Effort, Judgement, Options, review_game
from accuracy.engine import install, uci
from accuracy.engine.locate import engine_scale, installed_path
from accuracy.engine.pool import Priority
from accuracy.errors import CancelledError, EngineError
from accuracy.progress import Progress

FAST = Options(effort=Effort.FAST)
SHUFFLE = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8"
QUEEN_ODDS = chess.STARTING_FEN.replace("RNBQ", "RNB1")


def test_any_number_of_workers_gives_the_same_analysis():
    analyses = []
    for workers in (1, 3):
        with Analyser(workers, cache=False) as analyser:
            analyses.append(analyser.analyse(game_of(OPERA), Effort.FAST))
    assert analyses[0] == analyses[1]


def test_watching_the_provisional_curve_does_not_change_the_result():
    game, seen, progress = game_of(OPERA), [], Progress()
    with Analyser(cache=False) as analyser:
        watched = analyser.analyse(game, Effort.FAST, progress, on_provisional=seen.append)
        assert watched == analyser.analyse(game, Effort.FAST)
    assert seen[0].scores != watched.scores
    assert progress.fraction == 1


def test_a_tried_move_overtakes_an_analysis_without_changing_it():
    game, progress, before = game_of(SCHOLAR), Progress(), set(psutil.Process().children())
    tried = uci.Task(chess.STARTING_FEN, False, (uci.Search("e2e4", 1000),))
    with Analyser(1, cache=False) as analyser, ThreadPoolExecutor(1) as threads:
        expected = analyser.analyse(game, Effort.DEEP)
        alone = analyser.search([tried], Progress(), Priority.MOVE)
        analysis = threads.submit(analyser.analyse, game, Effort.DEEP, progress, Priority.BULK)
        wait_until(lambda: progress.fraction > 0)
        assert analyser.search([tried], Progress(), Priority.MOVE) == alone
        assert len(set(psutil.Process().children()) - before) == 2
        assert analysis.result() == expected
        wait_until(lambda: len(set(psutil.Process().children()) - before) == 1)


@pytest.mark.parametrize("plies", [1, 2, 3, 31, 32, 33])
def test_every_position_of_a_game_of_any_length_is_searched(analyser, plies):
    game = game_of(chess.Board().variation_san(game_of(OPERA).moves[:plies]))
    analysis = analyser.analyse(game, Effort.FAST)
    assert all(analysis.best(position) for position in range(len(analysis.scores)))


def test_checkmate_and_the_engines_own_moves():
    review = review_game(OPERA, FAST)
    assert (review.analysis.plies, review.moves[-1].accuracy, review.moves[-1].score.mate()) == (
        32,
        100,
        0,
    )
    assert review.white.accuracy > review.black.accuracy + 5
    assert not [move for move in review.flagged() if move.best == move.san]
    assert "a point or two" in review.provenance


def test_stalemate_ends_at_50():
    review = review_game(
        pgn("1. Kc5 Ka7 2. Kc6 Ka8 3. Qb6", FEN="k7/8/8/8/2K5/8/8/1Q6 w - - 0 1"), FAST
    )
    assert (review.moves[-1].win, review.moves[-1].judgement) == (50, Judgement.BLUNDER)


def test_repetition_ends_at_50_unless_the_game_was_decided_otherwise():
    fen = chess.STARTING_FEN.replace("rnbq", "rnb1")
    drawn, resigned = (
        review_game(pgn(f"{SHUFFLE} {result}", FEN=fen), FAST) for result in ("1/2-1/2", "1-0")
    )
    assert drawn.moves[-1].score == Cp(0)
    assert resigned.moves[-1].win > 55


def test_an_odds_game_starts_from_its_own_score():
    review = review_game(pgn("1. e4 e5 2. Nf3 Nc6", FEN=QUEEN_ODDS), FAST)
    assert review.figures.win[0] < 15
    assert review.white.accuracy > 90


def test_black_may_move_first():
    review = review_game(
        pgn(
            "1... f6 2. d4 g5 3. Qh5#",
            FEN="rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
        ),
        FAST,
    )
    assert review.label(review.flagged(chess.BLACK)[-1]) == "2… g5??"
    assert review.black.accuracy < 50 < review.white.accuracy


def test_chess960_castling():
    fen = "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w KQkq - 0 1"
    review = review_game(pgn("1. O-O O-O-O 2. e4 e5", FEN=fen, Variant="Chess960"), FAST)
    assert all(30 < move.win < 70 for move in review.moves)


def test_a_forced_mate_is_not_blamed_on_the_defence():
    """Edward Lasker's king hunt: after the queen sacrifice, every move is mated."""
    review = review_game(
        "1. d4 e6 2. Nf3 f5 3. Nc3 Nf6 4. Bg5 Be7 5. Bxf6 Bxf6 6. e4 fxe4 7. Nxe4 b6 8. Ne5 O-O "
        "9. Bd3 Bb7 10. Qh5 Qe7 11. Qxh7+ Kxh7 12. Nxf6+ Kh6 13. Neg4+ Kg5 14. h4+ Kf4 15. g3+ Kf3 "
        "16. Be2+ Kg2 17. Rh2+ Kg1 18. Kd2#",
        FAST,
    )
    assert review.label(review.flagged()[-1]) == "10… Qe7??"
    assert all(move.score.is_mate() for move in review.moves[19:])


def test_scales_are_converted():
    old, new = (
        review_game(OPERA, Options(effort=Effort.FAST, scale=s)).moves[11].score.score()
        for s in (18, 19)
    )
    assert new == pytest.approx(1.27 * old, abs=2)
    assert [engine_scale(f"Stockfish {v}") for v in ("17.1", "19", "dev-2027", "20")] == [
        1,
        1.27,
        None,
        None,
    ]


def test_an_unknown_engine_is_unconverted_and_said_to_be(stockfish, tmp_path, monkeypatch):
    monkeypatch.setenv(
        "ACCURACY_ENGINE",
        script(tmp_path / "e", f"{stockfish} | sed -u 's/^id name .*/id name Other/'"),
    )
    old, new = (review_game(SCHOLAR, Options(effort=Effort.FAST, scale=s)) for s in (18, 19))
    assert old.moves == new.moves
    assert "unconverted" in new.provenance


def test_a_cached_game_starts_no_engine_and_the_key_holds_what_matters(
    stockfish, tmp_path, monkeypatch
):
    starts = tmp_path / "starts"
    monkeypatch.setenv(
        "ACCURACY_ENGINE", script(tmp_path / "e", f"echo >> {starts}; exec {stockfish}")
    )
    first = review_game(SCHOLAR, FAST)
    starts.unlink()
    assert review_game(pgn(SCHOLAR, White="Other"), FAST).moves == first.moves
    assert not starts.exists()
    with Analyser() as analyser:
        assert not analyser.cached(first.game, Effort.DEEP)
        assert not analyser.cached(
            game_of(pgn(SCHOLAR, FEN=chess.STARTING_FEN.replace("RNBQ", "R1BQ"))), Effort.FAST
        )


def test_a_damaged_cache_is_kept_and_costs_no_review(home, tmp_path):
    home.mkdir()
    (home / "cache.sqlite").write_bytes(b"not a database" * 100)
    done = run("review", "-", "--effort", "fast", input=SCHOLAR)
    assert (done.returncode, done.stderr.count("damaged")) == (0, 1)
    assert (home / "cache.sqlite").read_bytes() == b"not a database" * 100


def test_provisional_analyses_come_first_and_the_work_can_be_cancelled(analyser):
    progress, seen = Progress(), []
    with pytest.raises(CancelledError):
        analyser.analyse(
            game_of(OPERA),
            Effort.DEEP,
            progress,
            on_provisional=lambda a: (seen.append(a), progress.cancel()),
        )
    assert [analysis.plies for analysis in seen] == [32]
    assert not analyser.cached(game_of(OPERA), Effort.DEEP)


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_a_crashed_or_hung_engine_is_restarted(fault, monkeypatch):
    monkeypatch.setattr(uci, "PATIENCE_SECONDS", 2)
    monkeypatch.setattr(uci, "_SLOWEST_NODES_A_SECOND", 300_000)
    game, before = game_of(OPERA), set(psutil.Process().children())
    with Analyser(1, cache=False) as analyser:
        expected = analyser.analyse(game, Effort.FAST)
        [engine] = set(psutil.Process().children()) - before
        threading.Timer(0.05, engine.send_signal, [fault]).start()
        assert analyser.analyse(game, Effort.FAST) == expected
    assert set(psutil.Process().children()) == before


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("exit 1", "crashed"),
        ("exec sleep 60", "stopped answering"),
        ("exec yes nonsense", "nonsense"),
        ("exec cat /dev/zero", "nonsense"),
        ("{} | sed -u 's/ pv .*/ pv a1a1/'", "illegal moves"),
        ("{} | sed -u 's/score/scare/'", "no score"),
    ],
)
def test_a_broken_engine_gets_a_message(stockfish, tmp_path, monkeypatch, body, cause):
    monkeypatch.setattr(uci, "PATIENCE_SECONDS", 1.5)
    monkeypatch.setenv("ACCURACY_ENGINE", script(tmp_path / "engine", body.format(stockfish)))
    before = set(psutil.Process().children())
    with pytest.raises(EngineError, match=cause):
        review_game(SCHOLAR, FAST)
    assert set(psutil.Process().children()) == before


def test_a_missing_engine_costs_only_the_games_that_need_it(monkeypatch):
    monkeypatch.setenv("ACCURACY_ENGINE", "no-such-engine")
    missing, evaluated = records(
        "review", "-", input=pgn() + pgn("1. e4 {[%eval 0.2]} e5 {[%eval 0.3]}")
    )
    assert "ACCURACY_ENGINE" in missing["error"]
    assert evaluated["evaluated_by"] == "file"


def _allow_interrupts():
    """A shell starts background jobs, such as a CI run, with Ctrl+C ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_no_engine_outlives_the_program(tmp_path, how):
    (tmp_path / "games.pgn").write_text(pgn(OPERA) * 9)
    arguments = [
        "review",
        tmp_path / "games.pgn",
        "--effort",
        "deep",
        "--workers",
        "2",
        "--no-cache",
    ]
    process = psutil.Popen(
        [*COMMAND, *arguments], stderr=subprocess.PIPE, text=True, preexec_fn=_allow_interrupts
    )
    wait_until(lambda: len(process.children()) == 2)
    engines = process.children()
    process.send_signal(how)
    assert "Traceback" not in process.communicate(timeout=10)[1]
    wait_until(lambda: not any(map(is_alive, engines)), 10)


@pytest.fixture
def release(sites, stockfish):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz", compresslevel=0) as archive:
        archive.add(Path(stockfish).resolve(), "stockfish/stockfish-universal")
    sites.files[f"/release/{install.release_name()}"] = buffer.getvalue()
    return hashlib.sha256(buffer.getvalue()).hexdigest()


def test_the_release_is_installed_and_then_found(release, monkeypatch):
    monkeypatch.setitem(install.DIGESTS, install.release_name(), release)
    monkeypatch.delenv("ACCURACY_ENGINE")
    install.install_stockfish(installed_path(), Progress())
    assert list(installed_path().parent.iterdir()) == [installed_path()]
    assert run("engine").stdout.startswith("Stockfish")


def test_a_download_with_the_wrong_digest_is_not_kept(release):
    with pytest.raises(EngineError, match="wrong SHA-256"):
        install.install_stockfish(installed_path(), Progress())
    assert not list(installed_path().parent.iterdir())


def test_several_lines_are_different_moves_in_order_wherever_the_search_stops(probe):
    game = game_of(OPERA)
    for nodes in (5_000, 9_000, 14_000):
        for lines in probe.best([game.board(ply) for ply in range(game.plies)], nodes, lines=3):
            assert len({line.moves[0] for line in lines}) == len(lines)
            assert [line.score for line in lines] == sorted((v.score for v in lines), reverse=True)
