import gzip
import re

import pytest
from dashboard import button, click_row, download, expect_node, paste, square, upload
from helpers import EVALUATED, HOSTILE, OPERA, pgn, run
from playwright.sync_api import expect

from accuracy import Options, review_game, samples
from accuracy.text import whole


@pytest.fixture
def page(server, visit, sites):
    page = visit(server)
    expect(page.locator(".av-summary")).to_contain_text("Anderssen")
    return page


def show(page, text, name="Ann"):
    paste(page, text)
    expect(page.locator(".av-summary")).to_contain_text(name)


def test_the_whole_review_fits_a_laptop_screen(page):
    expect(page.locator("[data-figure=curve] .scatterlayer")).to_be_visible()
    for part in (
        ".av-board",
        ".av-bar",
        ".av-moves",
        "[data-figure=curve]",
        "[data-side=white]",
        "[data-side=black]",
    ):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_a_link_gives_lichess_figures_at_its_move_and_side(page):
    show(page, "https://lichess.org/sample02/black#7", "Opponent 2")
    review = Options().review(samples.game(2), samples.game(2).analysis)
    expect(page.locator(".av-accuracy")).to_have_text(
        [whole(p.accuracy, "%") for p in (review.white, review.black)]
    )
    expect(page.locator(".av-summary")).to_contain_text("Lichess's own analysis")
    expect(page.locator(".av-summary")).to_contain_text("% of games at 1200–1399")
    expect(page.locator("[data-figure=times] .bars")).to_be_visible()
    expect_node(page, 7)
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"game=lichess.org%2Fsample02%2Fblack&ply=8"))
    page.reload()
    expect_node(page, 8)
    expect(page.locator(".av-square").first).to_have_attribute("data-square", "h1")


def test_keys_and_clicks_move_the_board_and_a_rerun_does_not(page):
    show(page, pgn(EVALUATED))
    for key, node in (("End", 7), ("ArrowLeft", 6), ("Home", 0), ("n", 3), ("n", 6), ("p", 3)):
        page.keyboard.press(key)
        expect_node(page, node)
    button(page, "1 blunder").click()
    expect_node(page, 6)
    expect(page.locator(".av-board path")).to_have_count(2)
    expect(page.locator(".av-note")).to_contain_text("Allows mate with 4. Qxf7#.")
    page.locator(".av-line button", has_text="Qxf7#").click()
    expect(square(page, "f7").locator("div")).to_have_attribute("data-piece", "Q")
    page.keyboard.press("Escape")
    expect_node(page, 6)
    page.locator(".av-report tr", has_text="Qh5?!").click()
    expect_node(page, 3)
    curve = page.locator("[data-figure=curve]")
    curve.click(position={"x": curve.bounding_box()["width"] - 10, "y": 50})
    expect_node(page, 7)
    page.locator(".av-moves button", has_text="Nc6").click()
    button(page, "Flip board").click()
    button(page, "Is it good?").click()
    page.get_by_text("1400–1599").click()
    expect(page.locator(".av-summary")).to_contain_text("at 1400–1599")
    expect_node(page, 4)
    expect(page.locator(".av-square").first).to_have_attribute("data-square", "h1")


def test_a_game_without_evaluations_is_analysed_and_can_be_cancelled(page):
    show(page, pgn(OPERA))
    expect(page.locator(".av-source")).to_contain_text(
        re.compile("Stockfish .* at standard effort")
    )
    button(page, "Analyse again").click()
    page.get_by_role("radio", name="Deep").click()
    page.get_by_role("button", name="Analyse", exact=True).click()
    expect(page.locator(".av-source")).to_contain_text("Provisional")
    page.keyboard.press("Escape")
    button(page, "Cancel").click()
    expect(page.get_by_text("The analysis was cancelled")).to_be_visible()
    expect(page.locator(".av-source")).to_contain_text("at standard effort")


def test_moves_can_be_dragged_tapped_typed_and_promoted(page):
    show(
        page,
        pgn(
            "{[%eval 9.0]} 1. Kd2 {[%eval 9.0]} Kd7 {[%eval 9.0]}",
            FEN="4k3/P6p/8/8/8/8/7P/4K3 w - - 0 1",
        ),
    )
    square(page, "h2").drag_to(square(page, "h4"))
    expect(page.locator(".av-note")).to_contain_text(
        re.compile(r"1\. h4\s+Accuracy \d+%.*Reply", re.S)
    )
    page.keyboard.press("ArrowRight")
    expect(page.locator(".av-note b")).to_contain_text("1…")
    page.keyboard.press("Escape")
    square(page, "a7").click()
    square(page, "a8").click()
    button(page, "Knight").click()
    expect(page.locator(".av-note")).to_contain_text("1. a8=N")
    expect(square(page, "a8").locator("div")).to_have_attribute("data-piece", "N")
    page.get_by_label("Type a move").fill("ke7")
    page.keyboard.press("Enter")
    expect_node(page, "0/a7a8n/e8e7")


def test_uploads_get_a_chooser_and_a_bad_game_loses_no_other(page):
    others = "".join(pgn(EVALUATED, White=f"Player {n}") for n in range(30)) + pgn(
        EVALUATED, White="Zoë"
    )
    upload(
        page,
        {
            "a.pgn": pgn("1. e5") + pgn(EVALUATED),
            "b.pgn.gz": gzip.compress(others.encode("cp1252")),
        },
    )
    expect(page.get_by_role("alert")).to_contain_text(
        "Game 1 of a.pgn (Ann – Bob): 1. e5 is an illegal move"
    )
    expect(page.get_by_text("Choose among 33 games")).to_be_visible()
    expect(page.locator(".av-summary")).to_contain_text("Ann")
    page.get_by_placeholder("Search by player").fill("zoë wayward")
    expect(page.locator("[role=grid]")).to_have_attribute("aria-rowcount", "2")
    click_row(page, 0)
    expect(page.locator(".av-summary")).to_contain_text("Zoë")


def test_a_game_can_be_chosen_by_keyboard_alone(page):
    paste(page, "".join(pgn(EVALUATED, White=f"Player {n}") for n in range(4)))
    expect(page.locator(".av-summary")).to_contain_text("Player 0")
    page.locator("canvas[tabindex]").focus()
    page.keyboard.press("ArrowDown", delay=300)
    page.keyboard.press("Control+End", delay=300)
    button(page, "Open the selected row").press("Enter")
    expect(page.locator(".av-summary")).to_contain_text("Player 3")


def test_a_bare_name_asks_which_site(page, sites):
    paste(page, "ann")
    expect(page.get_by_text("Which site does ann play on?")).to_be_visible()
    button(page, "Fetch from Lichess").click()
    expect(page.get_by_text("Choose among 50 games")).to_be_visible()


def test_a_chesscom_link_asks_for_a_player(page, sites):
    game = {
        "url": "https://www.chess.com/game/live/7",
        "pgn": pgn(),
        "accuracies": {"white": 91.5, "black": 40},
    }
    sites.add_months("ann", {"2025/01": [game]})
    paste(page, "https://www.chess.com/game/live/7")
    page.get_by_label("What is either one's name?").fill("Ann")
    button(page, "Fetch from Chess.com").click()
    expect(page.locator(".av-summary")).to_contain_text("Chess.com says 91.5")


def test_each_error_is_one_plain_message(page, sites):
    sites.games[0]["status"] = "started"
    for text, message in {
        "https://lichess.org/training": "not a game",
        "lichess.org/unknown1": "no game with that id",
        "lichess.org/sample01": "still being played",
        "1. e4 e5 2. Ke3": "2. Ke3 is an illegal move",
        pgn(Variant="Atomic"): "Atomic is not supported",
        "/etc/passwd": "No chess game",
    }.items():
        paste(page, text)
        expect(page.get_by_role("alert")).to_have_text([re.compile(re.escape(message))])
    expect(page.locator(".av-summary")).to_contain_text("Anderssen")


def test_exports_download(page):
    show(page, pgn(EVALUATED))
    expect(page.locator(".av-report")).to_contain_text("Allows mate")
    button(page, "Export").click()
    assert review_game(download(page, "Annotated PGN")).black == review_game(pgn(EVALUATED)).black
    assert "Allows mate" in download(page, "CSV of the moves")
    assert download(page, "HTML report").startswith("<!doctype html>")


def test_the_report_works_offline_and_keeps_text_as_text(visit, tmp_path):
    run(
        "review",
        "-",
        "--export",
        tmp_path / "report.html",
        input=pgn(EVALUATED, White=HOSTILE, Event=HOSTILE),
    )
    page = visit((tmp_path / "report.html").as_uri(), offline=True)
    expect(page.locator("[data-figure=curve] .scatterlayer")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect_node(page, 1)
    expect(page.locator(".av-summary")).to_contain_text(HOSTILE)
    expect(page.locator(".av-report")).to_contain_text("Allows mate")
    assert page.evaluate("window.hacked") is None
