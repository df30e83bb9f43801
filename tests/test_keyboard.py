"""Each page's main job, with no mouse and no jumping of the focus."""

import re

from dashboard import expect_node
from helpers import EVALUATED, pgn
from playwright.sync_api import expect

FOCUSED = """() => {
    const element = document.activeElement;
    return element.matches("main, body") ? "" : element.ariaLabel || element.innerText;
}"""
SLOW_CONNECTION = """window.WebSocket = class extends WebSocket {
    constructor(...options) {
        super(...options);
        this.addEventListener("message", (event) => {
            if (!event.isTrusted) return;
            event.stopImmediatePropagation();
            const late = new MessageEvent("message", {data: event.data});
            setTimeout(() => this.dispatchEvent(late), 400);
        });
    }
}"""


def tab_to(page, name):
    for _ in range(150):
        page.keyboard.press("Tab")
        if re.search(name, page.evaluate(FOCUSED) or ""):
            return
    raise AssertionError(f"{name} cannot be reached")


def press(page, name, key="Enter"):
    tab_to(page, name)
    page.keyboard.press(key)


def enter(page, name, text):
    tab_to(page, name)
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")


def test_a_game_is_reviewed_exported_and_retried(server, visit):
    page = visit(server)
    expect(page.locator(".av-accuracy")).to_have_count(2)
    enter(page, "Paste a Lichess link", pgn(EVALUATED))
    expect(page.locator(".av-summary")).to_contain_text("Ann")
    expect(page.locator(".av-report")).to_contain_text("Allows mate")
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
    press(page, "1 blunder")
    expect_node(page, 6)
    press(page, "Export")
    with page.expect_download() as waiting:
        press(page, "Annotated PGN")
    assert waiting.value.suggested_filename == "review.pgn"
    page.keyboard.press("Escape")
    press(page, "Retry the mistakes")
    expect(page.locator(".av-summary")).to_contain_text("Black to play")
    press(page, "Hint")
    expect(page.locator(".av-summary")).to_contain_text("Look at the")
    enter(page, "Type a move", "g6")
    expect(page.locator(".av-verdict")).to_contain_text("✓")


def test_the_formula_is_changed_and_reset(server, visit):
    page = visit(f"{server}/lab")
    expect(page.get_by_test_id("stMetricDelta")).to_have_text(["same", "same"])
    press(page, "Ceiling, in centipawns", "Home")
    expect(page.get_by_test_id("stMetricDelta").first).to_contain_text("+")
    press(page, "Reset")
    expect(page.get_by_test_id("stMetricDelta")).to_have_text(["same", "same"])
    press(page, "Guide")
    expect(page.get_by_text("Try your own formula")).to_be_visible()
    press(page, "Play 29 moves", "End")
    expect(page.get_by_test_id("stMetricValue")).to_have_text(["95%"] * 3)


def test_a_group_of_moves_is_listed_and_one_is_opened(server, visit):
    """With late replies, so that the table reports its selection after the button is pressed."""
    page = visit(f"{server}/guide")
    page.add_init_script(SLOW_CONNECTION)
    page.goto(f"{server}/insights?by=Colour")
    expect(page.locator(".bars .point")).to_have_count(2)
    tab_to(page, "List the moves of")
    page.keyboard.type("Black")
    expect(page.get_by_role("option", name="Black")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("canvas[tabindex]").first).to_be_visible()
    press(page, "Fullscreen", "Tab")
    page.keyboard.press("ArrowDown", delay=300)
    expect(page.get_by_role("button", name="Open the selected row")).to_be_visible()
    press(page, "Open the selected row")
    page.wait_for_timeout(2000)
    expect(page.locator(".av-note")).to_contain_text("…")
