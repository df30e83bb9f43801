import json
import resource
import shutil
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import psutil
import pytest
from fsrs import Rating
from helpers import (
    COMMAND,
    EVALUATED,
    OPERA,
    ROOT,
    exports,
    game_of,
    is_alive,
    ndjson,
    pgn,
    run,
    wait_until,
)

from accuracy import Effort, Options, Query, limits, read_games, samples
from accuracy.coach.club import club_table
from accuracy.database import Database
from accuracy.errors import LibraryError
from accuracy.export.pgn import to_pgn
from accuracy.games.links import parse_link
from accuracy.library import training
from accuracy.library.gameset import GameSet
from accuracy.library.importing import Importer, accounts
from accuracy.library.queue import BackgroundQueue
from accuracy.library.store import Library
from accuracy.progress import Progress


def unanalysed(count):
    return [replace(game, analysis=None) for game in samples.games()[:count]]


def many(tmp_path, name, count):
    (path := tmp_path / f"{name}.pgn").write_text(
        "".join(pgn(EVALUATED, White=name, Round=n) for n in range(count))
    )
    return path


def test_a_stored_game_comes_back_whole(library):
    games = [
        samples.game(1),
        game_of(
            pgn(
                "1. O-O {Hi [%emt 0:00:03]} (1. e4) O-O-O",
                FEN="rk5r/8/8/8/8/8/4P3/RK5R w HAha - 0 9",
            )
        ),
    ]
    library.add(games)
    for number, game in enumerate(games, 1):
        stored = library.game(number)
        for name in (
            "tags",
            "start",
            "moves",
            "clocks",
            "elapsed",
            "notes",
            "analysis",
            "division",
        ):
            assert getattr(stored, name) == getattr(game, name)


def test_a_second_copy_adds_only_what_is_new(library):
    game = samples.game(1)
    annotated = to_pgn(game).replace("2. ", "{My note} 2. ", 1)
    assert [
        library.add([copy]) for copy in (game_of(to_pgn(game)), game, game_of(annotated), game)
    ] == [1, 0, 0, 0]
    assert library.game(1).analysis == game.analysis
    library.add([game_of(annotated.replace("My note", "A longer note of the coach's"))])
    notes = "".join(library.game(1).notes)
    assert (notes.count("{My note}"), notes.count("the coach's")) == (1, 1)


def test_the_same_moves_on_another_occasion_are_another_game(library):
    assert (
        library.add(
            [
                game_of(pgn(**tags))
                for tags in ({}, {"Date": "2024.01.01"}, {"Black": "Cy"}, {"Round": "2"})
            ]
        )
        == 4
    )


def test_search_takes_words_literally(library):
    library.add([game_of(pgn(White="100% O'Neil")), game_of(pgn(OPERA, White="Morphy"))])
    assert [list(library.search(words)) for words in ("% o'neil", "philidor MORPHY", "_")] == [
        [1],
        [2],
        [],
    ]


def test_a_sync_fetches_only_what_is_new_and_comes_back_for_games_in_progress(library, sites):
    start = 1_700_000_000_000
    games = [game | {"createdAt": start + n * 60_000} for n, game in enumerate(exports()[:6])]

    def sync():
        importer = Importer(library, Progress())
        importer.sync(Query())
        return importer.tally.added, importer.tally.known

    sites.games = games[:2]
    Importer(library, Progress()).add_link(parse_link("lichess:Ann"), Query())
    assert (accounts(library), library.names, sync()) == (["lichess:ann"], ["Ann"], (0, 0))
    sites.games = [*games[:2], games[2] | {"status": "started"}, games[3]]
    assert sync() == (1, 0)
    sites.games, sites.faults = games, ["cut"]
    sync()
    sync()
    assert (library.count(), sync()) == (6, (0, 0))


def test_a_tournament_can_be_told_from_the_other_games(library, sites):
    sites.games, importer = exports()[:2], Importer(library, Progress())
    importer.add_link(parse_link("lichess.org/tournament/Event001"), Query())
    importer.add(read_games(ndjson(exports()[2:5])))
    games = GameSet.of_rows(library.scored_rows())
    assert club_table(games, games.figures, "Lichess arena Event001")["Games"].tolist() == [2, 1, 1]


def test_a_visitors_queue_is_capped(library, monkeypatch):
    monkeypatch.setattr(limits, "VISITOR_QUEUE", 3)
    with pytest.raises(LibraryError, match="3 of them waiting"):
        Importer(library, Progress(), capped=True).add(
            read_games("".join(map(to_pgn, unanalysed(5))))
        )
    assert len(library.waiting()) == 3


def test_the_queue_can_be_paused_and_resumed(library, analyser):
    library.add(unanalysed(5))
    queue = BackgroundQueue(library, analyser, lambda: True)
    queue.resume(Effort.FAST)
    wait_until(lambda: "left" in queue.progress.text)
    queue.pause()
    restarted = BackgroundQueue(library, analyser, lambda: True)
    restarted.wake()
    assert library.waiting()
    assert not queue.is_running
    assert not restarted.is_running
    restarted.resume(Effort.FAST)
    wait_until(lambda: not library.waiting())


def test_a_review_goes_ahead_of_the_queue(library, analyser):
    library.add(unanalysed(6))
    queue = BackgroundQueue(library, analyser, lambda: True)
    queue.resume(Effort.DEEP)
    analyser.analyse(game_of(OPERA), Effort.FAST)
    assert len(library.waiting()) >= 5
    queue.pause()


def test_a_killed_analysis_keeps_finished_games_and_resumes(library):
    library.add(unanalysed(6))
    process = psutil.Popen([*COMMAND, "analyse", "--effort", "fast"])
    wait_until(lambda: len(library.waiting()) < 6)
    engines = process.children()
    process.kill()
    process.wait()
    left = len(library.waiting())
    assert 0 < left < 6
    assert run("analyse", "--effort", "fast").stdout.startswith(f"Analysed {left} game")
    assert not any(map(is_alive, engines))


def test_a_killed_import_keeps_whole_games_and_can_be_repeated(library, tmp_path):
    path = many(tmp_path, "Ann", 5000)
    with psutil.Popen([*COMMAND, "import", path], stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: library.count() >= 600)
        readers = process.children()
        process.kill()
    wait_until(lambda: not any(map(is_alive, readers)))
    assert 0 < library.count() < 5000
    assert not library.waiting()
    run("import", path)
    assert library.count() == 5000


def test_two_processes_share_one_library(library, tmp_path):
    shared = many(tmp_path, "Cy", 300)
    processes = [
        subprocess.Popen([*COMMAND, "import", many(tmp_path, name, 300), shared])
        for name in ("Ann", "Di")
    ]
    assert [process.wait() for process in processes] == [0, 0]
    assert library.count() == 900


def test_a_full_disk_loses_nothing(library, tmp_path):
    library.add(samples.games()[:3])
    size = library.path.stat().st_size + 8192
    done = run(
        "import",
        many(tmp_path, "Ann", 500),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    assert (done.returncode, "full or read-only" in done.stderr) == (1, True)
    assert len(list(library.games())) == 3


def test_a_read_only_library_can_be_read_but_says_it_cannot_be_written(library, monkeypatch):
    library.add(samples.games()[:1])
    # File permissions do not bind root, so the file is opened as a read-only disk would have it.
    connect = sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, *a, **k: connect(f"file:{path}?mode=ro", *a, uri=True, **k)
    )
    with pytest.raises(LibraryError, match="read-only"):
        library.add(samples.games()[1:2])
    assert len(list(library.games())) == 1


def test_a_home_that_cannot_be_made_gets_a_message(home):
    home.write_text("a file")
    assert "cannot be written" in run("import", "-", input=EVALUATED).stderr
    assert run("review", "-", "--effort", "fast", input=pgn()).returncode == 0


@pytest.mark.parametrize(
    "damage", [lambda data: b"junk" * 500, lambda data: data[: len(data) // 2]]
)
def test_a_damaged_library_is_kept(library, damage):
    library.add(samples.games())
    library.path.write_bytes(damaged := damage(library.path.read_bytes()))
    done = run("import", "-", input=EVALUATED)
    assert (done.returncode, "damaged" in done.stderr, library.path.read_bytes()) == (
        1,
        True,
        damaged,
    )


def test_a_library_from_a_newer_release_is_left_alone(library):
    library.add(samples.games()[:1])
    with closing(sqlite3.connect(library.path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = library.path.read_bytes()
    assert "newer release" in run("import", "-", input=EVALUATED).stderr
    assert library.path.read_bytes() == before


def test_a_migration_keeps_what_was_stored(tmp_path):
    first = Database(tmp_path / "a", "library", ("CREATE TABLE t (a); INSERT INTO t VALUES (1)",))
    with first.writing():
        pass
    with replace(
        first, migrations=(*first.migrations, "ALTER TABLE t ADD b DEFAULT 2")
    ).reading() as connection:
        assert connection.execute("SELECT * FROM t").fetchall() == [(1, 2)]


def test_the_library_of_format_1_opens_whole(tmp_path):
    """Never regenerate this file: it stands for the libraries that users have."""
    library = Library(
        shutil.copyfile(ROOT / "tests/fixtures/library-1.sqlite", tmp_path / "old.sqlite")
    )
    expected = json.loads((ROOT / "tests/fixtures/library-1.json").read_text())
    games = list(library.games())
    assert [to_pgn(game) for game in games] == expected["games"]
    reviews = [Options().review(game, game.analysis) for game in games if game.analysis]
    assert [[r.white.accuracy, r.black.accuracy] for r in reviews] == [
        pytest.approx(a) for a in expected["accuracies"]
    ]
    np.testing.assert_allclose(
        GameSet.of_rows(library.scored_rows()).figures.means.accuracy, expected["on one scale"]
    )
    assert (library.names, accounts(library), list(library.waiting())) == (
        ["Ann"],
        ["lichess:ann"],
        [4],
    )
    assert [ply for _, ply in training.due_puzzles(library)] == [6]


def test_games_on_different_scales_are_brought_to_one():
    old = exports()[0] | {"createdAt": 1_700_000_000_000}
    scaled = [e | {"eval": round(1.27 * e["eval"])} if "eval" in e else e for e in old["analysis"]]
    new = old | {"createdAt": 1_796_000_000_000, "analysis": scaled}
    games = GameSet.of(enumerate(entry.game() for entry in read_games(ndjson([old, old, new]))))
    accuracy = games.figures.means.accuracy
    assert accuracy[2] == pytest.approx(accuracy[0], abs=0.05)
    assert "1 were converted" in games.scale_note


def test_only_missed_puzzles_return_and_ever_later(library):
    game, now = game_of(EVALUATED), datetime(2027, 1, 1, tzinfo=UTC)
    assert training.record_attempt(library, game, 3, Rating.Good, now) is None
    dues = [now, training.record_attempt(library, game, 6, Rating.Again, now)]
    assert not training.due_puzzles(library, now)
    assert [ply for _, ply in training.due_puzzles(library, dues[-1])] == [6]
    for _ in range(3):
        dues.append(training.record_attempt(library, game, 6, Rating.Good, dues[-1]))
    assert dues[-1] - dues[-2] > timedelta(days=1)
    library.add([game])
    library.delete([1])
    assert training.tally(library) == (0, 0, 0)
