import re

from dashboard import (
    button,
    click_row,
    download,
    expect_node,
    go_to,
    paste,
    serving,
    square,
    upload,
)
from helpers import EVALUATED, HOSTILE, OPERA, exports, ndjson, pgn, script, wait_until
from playwright.sync_api import expect

from accuracy import PRESETS
from accuracy.formulas import from_toml
from accuracy.library import training


def choose(page, label, option):
    # Until a run ends, the page also holds the widgets of the one before.
    page.locator("[data-test-script-state=notRunning]").wait_for()
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_the_lab_agrees_with_lichess_until_it_is_changed_and_never_starts_the_engine(
    visit, tmp_path
):
    engine = script(tmp_path / "engine", f"touch {tmp_path}/started")
    with serving(env={"ACCURACY_ENGINE": engine}) as server:
        page = visit(f"{server.url}/lab")
        expect(page.get_by_test_id("stMetricDelta")).to_have_text(["same", "same"])
        page.get_by_role("slider", name="Ceiling, in centipawns").press("Home")
        expect(page).to_have_url(re.compile(r"formula=ceiling_cp%3A100$"))
        expect(page.get_by_test_id("stMetricDelta").first).to_contain_text("+")
        page.reload()
        assert from_toml(download(page, "Save").encode()).ceiling_cp == 100
        button(page, "Load").click()
        upload(page, {"mine.toml": "harmonic_share = 1"})
        expect(page).to_have_url(re.compile("formula=harmonic"))
        page.keyboard.press("Escape")
        button(page, "Reset").click()
        expect(page.get_by_test_id("stMetricDelta")).to_have_text(["same", "same"])
    assert not (tmp_path / "started").exists()


def test_the_lab_fits_a_set_of_games_and_review_owns_up_to_the_formula(server, visit):
    page = visit(f"{server}/lab?formula=rating")
    assert from_toml(download(page, "Save").encode()) == PRESETS["rating"]
    page.get_by_role("radio", name="Sample games").click()
    expect(page.get_by_text("Games that moved most").first).to_be_visible()
    button(page, "Fit the slope").click()
    expect(page.get_by_text(re.compile(r"The slope is 0\.00\d+ \(95% interval"))).to_be_visible()
    page.get_by_role("slider").nth(-2).press("End")
    button(page, "Fit the slope").click()
    expect(page.get_by_text("Fitting needs at least 30")).to_be_visible()
    go_to(page, "Review")
    expect(page.locator(".av-source")).to_contain_text("these are not Lichess's figures")


def test_a_bar_lists_its_moves_and_each_opens_in_review(server, visit):
    page = visit(f"{server}/insights", viewport={"width": 1366, "height": 1700})
    expect(page.get_by_text(re.compile("You lose most"))).to_be_visible()
    choose(page, "By", "Colour")
    expect(page.locator(".bars .point")).to_have_count(2)
    page.locator(".bars .point").nth(1).click(force=True)
    expect(page.get_by_text("costliest first")).to_be_visible()
    game_id, ply, *_ = download(page, "Download CSV").splitlines()[1].split(",")
    click_row(page, 0)
    expect_node(page, ply)
    expect(page).to_have_url(re.compile(f"game=sample%3A{game_id}"))
    expect(page.locator(".av-note")).to_contain_text(re.compile(r"….*\?\?"))


def test_games_are_imported_analysed_without_the_tab_exported_and_deleted(visit, library):
    with serving() as server:
        page = visit(f"{server.url}/insights")
        upload(
            page,
            {
                "games.ndjson": ndjson(exports()[:3]),
                "new.pgn": pgn(OPERA) + pgn(OPERA[:60].rpartition(" 6.")[0], Round=2),
            },
        )
        expect(page.get_by_text("Added 5 games.")).to_be_visible()
        page.close()
        wait_until(lambda: not library.waiting())
        page = visit(f"{server.url}/insights")
        button(page, "This is me").click()
        wait_until(lambda: library.names == ["Sample player"])
        page.get_by_role("radio", name="Club table").click()
        expect(page.get_by_text("no sign of cheating")).to_be_visible()
        assert "Sample player,3," in download(page, "Download CSV")
        page.get_by_role("radio", name="Games").click()
        assert download(page, "Export all").count("[Event ") == 5
        click_row(page, 0, column_offset=16)
        button(page, "Delete 1 game").click()
        button(page, "Delete for good").click()
        wait_until(lambda: library.count() == 4)


def test_a_mistake_becomes_a_puzzle_that_returns_when_missed(visit, library):
    with serving() as server:
        page = visit(server.url)
        paste(page, pgn(EVALUATED))
        expect(page.locator(".av-summary")).to_contain_text("Ann")
        go_to(page, "Train")
        expect(page.locator(".av-summary")).to_contain_text("Black to play. Find a good move")
        expect(page.locator(".av-summary")).to_contain_text("In the game, 3… Nf6 was played.")
        square(page, "a7").drag_to(square(page, "a6"))
        expect(page.locator(".av-verdict")).to_contain_text("gives up")
        expect(page.get_by_text("This one returns in")).to_be_visible()
        button(page, "Hint").click()
        expect(page.locator(".av-summary")).to_contain_text("Look at the")
        page.get_by_label("Type a move").fill("g6")
        page.keyboard.press("Enter")
        expect(page.locator(".av-verdict")).to_contain_text("✓")
        assert training.tally(library)[:2] == (0, 1)
        button(page, "See it in the game").click()
        expect(page.locator(".av-note")).to_contain_text("3… Nf6??")


def test_the_guide_is_live(server, visit):
    page = visit(f"{server}/guide")
    expect(page.get_by_text("from 50% to 25%")).to_be_visible()
    page.get_by_role("slider", name="You drop a knight").press("End")
    expect(page.get_by_text("from 98% to 96%")).to_be_visible()


def test_users_text_stays_text_on_every_page(visit):
    def expect_text(page):
        expect(page.locator("body")).to_contain_text("**b** [l](http")
        expect(page.locator("img[src=x], a[href*='x.invalid'], .katex")).to_have_count(0)
        assert "😄" not in page.locator("body").inner_text()
        assert page.evaluate("window.hacked") is None

    hostile = pgn(
        EVALUATED.replace("e5", "e5 {<script>window.hacked=1</script>}"),
        **dict.fromkeys(("White", "Black", "Event", "Opening"), HOSTILE),
    )
    with serving() as server:
        page = visit(server.url)
        upload(
            page,
            {"<img src=x> **b** :smile: www.x.invalid.pgn": pgn("1. e5", White=HOSTILE) + hostile},
        )
        expect(page.get_by_role("alert")).to_contain_text("<img src=x> **b**")
        expect(page.locator(".av-summary")).to_contain_text(HOSTILE)
        expect_text(page)
        for name, landmark in (("Lab", "The working"), ("Train", "to play.")):
            go_to(page, name)
            expect(page.get_by_text(landmark)).to_be_visible()
            expect_text(page)
        go_to(page, "Insights")
        expect(page.get_by_text("Errors per game")).to_be_visible()
        paste(page, hostile)
        expect(page.get_by_text("Added 1 game.")).to_be_visible()
        choose(page, "By", "Opening")
        expect(page.locator(".xtick", has_text="<img src=x")).to_be_visible()
        expect_text(page)
