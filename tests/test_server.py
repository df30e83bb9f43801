import sys

import psutil
import pytest
import requests
from dashboard import LANDMARKS, button, paste, serving, upload
from helpers import EVALUATED, ROOT, exports, is_alive, ndjson, pgn, wait_until
from playwright.sync_api import expect

from accuracy.library.store import Library


@pytest.mark.parametrize("path", LANDMARKS)
def test_every_page_works_as_a_fresh_servers_first_request_on_a_dark_phone(visit, path):
    with serving() as server:
        page = visit(
            f"{server.url}/{path}", viewport={"width": 390, "height": 844}, color_scheme="dark"
        )
        expect(page.locator(LANDMARKS[path]).first).to_be_attached()
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(26, 25, 23)")
        expect(page).to_have_title(f"{path.title() or 'Review'} · Accuracy")
        assert page.get_by_test_id("stMain").evaluate(
            "main => main.scrollWidth <= main.clientWidth"
        )


def test_streamlit_run_listens_on_loopback_and_answers_only_to_its_own_names(visit):
    command = (
        sys.executable,
        "-m",
        "streamlit",
        "run",
        "app.py",
        "--server.headless=true",
        "--server.port",
    )
    with serving(command=command, cwd=ROOT) as server:
        expect(visit(server.url).locator(".av-accuracy")).to_have_count(2)
        listening = [
            c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"
        ]
        assert listening == ["127.0.0.1"]
        for headers in ({"Host": "rebound.invalid"}, {"Origin": "http://other.invalid"}):
            assert requests.get(server.url, headers=headers).status_code == 400
        reply = requests.get(server.url, headers={"Host": "localhost"})
        assert reply.ok
        assert "accuracy_visitor" not in reply.cookies
        engines = wait_until(psutil.Process(server.pid).children)
    wait_until(lambda: not any(map(is_alive, engines)))


def test_a_missing_engine_and_a_damaged_library_each_get_a_message(visit, library):
    library.path.parent.mkdir()
    library.path.write_text("junk" * 100)
    with serving(env={"ACCURACY_ENGINE": "no-such-engine"}) as server:
        page = visit(server.url)
        expect(page.locator(".av-accuracy")).to_have_count(2)
        paste(page, pgn())
        expect(page.get_by_role("alert")).to_contain_text("ACCURACY_ENGINE does not name a program")
        expect(visit(f"{server.url}/insights").get_by_role("alert")).to_contain_text(
            "The library is damaged"
        )


def test_visitors_have_libraries_of_their_own_and_never_the_hosts_token(
    visit, sites, library, home
):
    with serving("--shared", env={"LICHESS_TOKEN": "lip_secret"}) as server:
        ann = visit(f"{server.url}/insights")
        paste(ann, "lichess.org/sample01")
        expect(ann.get_by_text("Added 1 game.")).to_be_visible()
        ann.reload()
        expect(ann.get_by_role("radio", name="Games")).to_be_visible()
        bob = visit(f"{server.url}/?game=library:1")
        expect(bob.get_by_role("alert")).to_contain_text("The library has no game 1")
        (own := home / "own.pgn").write_text(pgn(EVALUATED))
        bob.goto(f"{server.url}/?game={own}")
        expect(bob.get_by_role("alert")).to_contain_text("names no game")
    assert [asked.headers.get("Authorization") for asked in sites.asked] == [None]
    assert not library.path.exists()
    assert len(list((home / "visitors").iterdir())) == 1


def test_a_visitors_queue_pauses_when_they_leave(visit, home):
    with serving("--shared") as server:
        page = visit(f"{server.url}/insights")
        upload(
            page,
            {
                "games.ndjson": ndjson(
                    {k: v for k, v in game.items() if k != "analysis"} for game in exports()
                )
            },
        )
        expect(button(page, "Pause")).to_be_visible()
        engines = wait_until(psutil.Process(server.pid).children)
        page.close()
        wait_until(lambda: sum(engine.cpu_percent(0.5) for engine in engines) == 0)
        assert len(Library(next((home / "visitors").glob("*.sqlite"))).waiting()) > 40


def test_listening_beyond_loopback_implies_shared(monkeypatch):
    from accuracy.ui import access

    for address, expected in {
        "127.0.0.1": False,
        "::1": False,
        "0.0.0.0": True,
        "club.invalid": True,
        None: True,
    }.items():
        monkeypatch.setattr(access.st, "get_option", lambda _, address=address: address)
        assert access.is_shared() == expected
