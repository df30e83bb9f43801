import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import chess
import pytest
from helpers import OPERA, free_port, game_of, outcomes, pgn, records, run, wait_until

from accuracy import AccuracyError, Query, read_games, review_game
from accuracy.errors import CancelledError
from accuracy.games import lichess, web
from accuracy.games.links import Link, parse_link
from accuracy.progress import Progress


@pytest.fixture(autouse=True)
def _no_rate_limit_carries_over(monkeypatch):
    monkeypatch.setattr(lichess._SITE, "_quiet_until", 0)


@pytest.mark.parametrize(
    "path",
    [
        *(
            "sample01",
            "sample01/white",
            "sample01Seat",
            "sample01?pov=ann",
            "sample01#last",
            "sample01/",
        ),
        *(
            "game/sample01",
            "game/sample01Seat",
            "game/sample01/black/analysis",
            "sample01/black/analysis",
        ),
        *(
            "embed/sample01",
            "embed/game/sample01/black",
            "game/export/sample01",
            "game/export/sample01.pgn",
        ),
        *("game/export/gif/sample01.gif", "game/export/gif/black/sample01.gif"),
        *("game/export/gif/thumbnail/sample01.gif", "game/export/png/sample01.png"),
    ],
)
@pytest.mark.parametrize(
    "host", ["https://lichess.org", "www.lichess.org", " HTTP://en.Lichess.org"]
)
def test_every_game_link_gives_its_id(host, path):
    assert parse_link(f"{host}/{path}").address.removesuffix("/black") == "lichess.org/sample01"


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (
            "lichess.org/sample01/black#37",
            Link("lichess", "game", "sample01", None, chess.BLACK, 37),
        ),
        ("lichess.org/@/Ann/perf/blitz", Link("lichess", "player", "Ann")),
        ("lichess.org/@/Ann/tv", Link("lichess", "current", "Ann")),
        (
            "lichess.org/study/embed/Study001/Chapter1",
            Link("lichess", "study", "Study001", "Chapter1"),
        ),
        ("lichess.org/broadcast/open/Tour0001", Link("lichess", "broadcast", "Tour0001")),
        (
            "lichess.org/broadcast/-/-/Round001/Board001",
            Link("lichess", "round", "Round001", "Board001"),
        ),
        ("lichess.org/swiss/Event001", Link("lichess", "swiss", "Event001")),
        ("chesscom:Ann", Link("chesscom", "player", "Ann")),
        ("https://www.chess.com/member/Ann", Link("chesscom", "player", "Ann")),
        (
            "chess.com/analysis/game/live/123?tab=review&username=ann",
            Link("chesscom", "game", "123", "ann"),
        ),
        ("chess.com/daily/game/123", Link("chesscom", "game", "123")),
    ],
)
def test_other_links(text, link):
    assert parse_link(text) == link


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"lichess.org/{path}"
            for path in ("", "analysis", "training/abcde", "simul/sample01", "insights/ann")
        ),
        *(
            "lichess.org/tournament/featured",
            "lichess.org/study/by/ann",
            "chess.com/news",
            "lichess:a/../b",
        ),
        *(
            "https://lichess.org.example.invalid/sample01",
            "https://lichess.org@example.invalid/sample01",
        ),
    ],
)
def test_a_page_that_is_no_game_is_refused_without_a_request(sites, text):
    with pytest.raises(AccuracyError):
        game_of(text)
    assert not sites.asked


def test_moves_in_a_link_need_no_request(sites):
    assert game_of("https://lichess.org/analysis/pgn/e4_e5_Nf3").plies == 3
    assert not sites.asked


def test_a_link_is_fetched_by_its_id_alone(sites, monkeypatch):
    monkeypatch.setenv("ACCURACY_CONTACT", "ann\r\nX-Other: 1")
    assert review_game("https://lichess.org/sample01Seat?x=1").analysis.source == "lichess"
    [asked] = sites.asked
    assert asked.path == "/game/export/sample01"
    assert asked.headers["User-Agent"] == "chess-accuracy/0.1.0 (ann X-Other: 1)"


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([404], "no game with that id"),
        ([429, 429], "limiting requests"),
        ([500], "error 500"),
        ([302], "error 302"),
        (["cut"], "incomplete"),
        ([b"<html>Maintenance</html>"], "holds no games"),
        ([b'{"id": '], "malformed"),
    ],
)
def test_a_fault_gets_one_message(sites, faults, cause):
    sites.faults = faults
    [message] = outcomes(read_games("lichess.org/sample01"))
    assert cause in message


def test_no_network(monkeypatch):
    monkeypatch.setenv("ACCURACY_LICHESS_URL", f"http://127.0.0.1:{free_port()}")
    assert "could not be reached" in outcomes(read_games("lichess.org/sample01"))[0]


def test_a_game_in_progress_is_refused(sites):
    sites.games[0]["status"] = "started"
    assert "still being played" in outcomes(read_games("lichess.org/sample01"))[0]


def test_a_rate_limit_is_waited_out_and_said(sites):
    sites.faults, notices = [429], []
    assert next(read_games("lichess.org/sample01", progress=Progress(notices.append))).game()
    assert notices == ["Lichess is limiting requests. Waiting 1 s as it asks."]


def test_a_wait_can_be_cancelled(sites):
    sites.faults = [429]
    progress = Progress(lambda _: threading.Timer(0.1, progress.cancel).start())
    with pytest.raises(CancelledError):
        list(read_games("lichess.org/sample01", progress=progress))
    assert len(sites.asked) == 1


@pytest.mark.parametrize("fault", ["cut", "slow"])
def test_a_broken_stream_keeps_its_games(sites, fault, monkeypatch):
    monkeypatch.setattr(web, "TIMEOUT", (5, 0.5))
    sites.faults = [fault]
    *games, message = outcomes(read_games("lichess:ann"))
    assert len(games) > 10
    assert all(isinstance(plies, int) for plies in games)
    assert "incomplete" in message


def test_a_players_games_are_filtered_and_paged(sites):
    start = 1_704_067_200_000  # 2024-01-01
    sites.games = [
        sites.games[0] | {"id": f"game{n:04}", "createdAt": start + n * 3_600_000, "speed": "blitz"}
        for n in range(300)
    ]
    query = Query(
        count=230,
        since=date(2024, 1, 1),
        until=date(2024, 1, 10),
        speeds=("blitz",),
        color=chess.BLACK,
    )
    ids = [entry.tags["GameId"] for entry in read_games("lichess:ann", query)]
    assert ids == [f"game{n:04}" for n in range(239, 9, -1)]
    assert {(a.query["color"], a.query["perfType"]) for a in sites.asked} == {("black", "blitz")}


def test_requests_go_one_at_a_time(sites):
    with ThreadPoolExecutor(6) as threads:
        assert len(list(threads.map(game_of, ["lichess.org/sample01"] * 6))) == 6
    assert sites.most_at_once == 1


def test_a_long_download_makes_way_for_a_review_and_still_ends_whole(sites):
    sites.faults = ["drip"]
    with ThreadPoolExecutor() as threads:
        arena = threads.submit(lambda: outcomes(read_games("lichess.org/tournament/Event001")))
        wait_until(lambda: sites.asked and not sites.faults)
        assert game_of("lichess.org/sample01").plies
        assert arena.result() == outcomes(read_games("lichess.org/tournament/Event001"))
    asked = [request.path.split("/")[2] for request in sites.asked[:3]]
    assert asked == ["tournament", "export", "tournament"]


def test_studies_broadcasts_and_tournaments(sites):
    over, live = (
        pgn(moves, GameURL=f"x/{board}", Result=moves[-3:].strip())
        for moves, board in ((OPERA, "Board001"), ("1. e4  *", "Board002"))
    )
    sites.files = {
        "/api/study/Study001.pgn": over + live,
        "/api/study/Study001/Chapter1.pgn": live,
        "/api/broadcast/round/Round001.pgn": over + live,
        "/api/broadcast/Tour0001.pgn": over + live,
    }

    def read(path):
        return outcomes(read_games(f"lichess.org/{path}"))

    assert read("study/Study001") == [33, 1]
    assert read("study/Study001/Chapter1") == [1]
    assert read("broadcast/a/b/Round001/Board001") == [33]
    assert "still being played" in read("broadcast/a/Tour0001")[1]
    assert len(read("tournament/Event001")) == len(read("swiss/Event001")) == 50
    assert "no player of that name" in read("@/nobody")[0]


def chesscom_game(number, **fields):
    text = pgn(Site="Chess.com", Date="2025.01.05", TimeControl="300")
    return {
        "url": f"https://www.chess.com/game/live/{number}",
        "pgn": text,
        "rules": "chess",
    } | fields


def test_chesscom_games_come_newest_first_and_faults_are_reported(sites):
    months = {
        "2024/12": [chesscom_game(1)],
        "2025/01": [],
        "2025/02": [chesscom_game(2, rules="bughouse"), chesscom_game(3)],
    }
    sites.add_months("ann", months)
    notices = []
    entries = list(read_games("chesscom:Ann", progress=Progress(notices.append)))
    assert [entry.tags["Link"][-1] for entry in entries] == ["3", "2", "1"]
    assert "Bughouse is not supported" in outcomes(entries)[1]
    assert notices == ["Ann has no games on Chess.com in 2025/01."]
    assert (
        "no games of ann that match"
        in outcomes(read_games("chesscom:ann", Query(speeds=("rapid",))))[0]
    )
    assert "no player of that name" in outcomes(read_games("chesscom:nobody"))[0]
    sites.faults = [403]
    assert "ACCURACY_CONTACT" in outcomes(read_games("chesscom:ann"))[0]
    sites.faults = [None, "cut"]
    assert "incomplete" in outcomes(read_games("chesscom:ann"))[-1]


def test_a_chesscom_link_needs_a_player_and_shows_their_accuracy(sites):
    sites.add_months(
        "ann",
        {"2025/01": [chesscom_game(7, accuracies={"white": 91.5, "black": 40}), chesscom_game(17)]},
    )
    assert "player's name" in records("list", "chess.com/game/live/7")[0]["error"]
    output = run("review", "chess.com/game/live/7", "--player", "Ann", "--effort", "fast").stdout
    assert "91.5" in output
    assert "unpublished formula" in " ".join(output.split())


def test_real_chesscom_archives(sites, data):
    months = {
        p.stem.replace("-", "/"): json.loads(p.read_text())["games"]
        for p in (data / "chesscom").glob("*.json")
    }
    sites.add_months("player22177", months)
    entries = read_games("chesscom:player22177", Query(count=1000))
    expected = [game["fen"].split()[0] for month in sorted(months) for game in months[month]]
    assert [entry.game().replay.final.board_fen() for entry in entries][::-1] == expected


@pytest.mark.parametrize("token", ["lip_secret123", "lip_secret123\nX: 1"])
def test_the_token_goes_to_lichess_alone(sites, monkeypatch, home, token):
    monkeypatch.setenv("LICHESS_TOKEN", token)
    sites.add_months("ann", {"2025/01": [chesscom_game(1)]})
    sites.faults = [401]
    done = run("import", "lichess.org/sample01", "lichess:ann", "chesscom:ann")
    for asked in sites.asked:
        expected = None if asked.path.startswith("/pub") else f"Bearer {token}"
        assert asked.headers.get("Authorization") == expected
    seen = done.stdout + done.stderr + str([asked[:2] for asked in sites.asked]) + repr(Query())
    assert "LICHESS_TOKEN" in done.stderr
    assert "secret123" not in seen
    assert not any(b"secret123" in path.read_bytes() for path in home.glob("*"))
