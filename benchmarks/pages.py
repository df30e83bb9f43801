"""What a user waits for in a real browser, which shares the machine's cores with the server."""

import gzip
import re
import statistics
import tempfile
import time
from itertools import islice
from pathlib import Path

from common import URL, browser, data, games_in, paste, serving
from libraries import build

from accuracy.export.pgn import to_pgn

STEP = """async () => {
    const times = [];
    for (let i = 0; i < 30; i++) {
        await new Promise((resolve) => setTimeout(resolve, 50));
        const began = performance.now();
        document.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        times.push(performance.now() - began);
    }
    return times;
}"""
# Timed inside the page, from the last key or click to a change of the text.
WATCH = """([selector, wanted]) => {
    const text = () => [...document.querySelectorAll(selector)].map((e) => e.textContent).join();
    const before = text();
    let began;
    for (const type of ["keydown", "pointerdown", "change"])
        addEventListener(type, () => (began = performance.now()), {capture: true, once: true});
    window.waited = new Promise((resolve, reject) => {
        setTimeout(reject, 20000);
        const observer = new MutationObserver(() => {
            if (text() === before || !text() || !text().includes(wanted)) return;
            observer.disconnect();
            requestAnimationFrame(() => resolve((performance.now() - began) / 1000));
        });
        observer.observe(document.body, {subtree: true, childList: true, characterData: true});
    });
}"""


def waits(label, page, selector, actions, wanted=""):
    seconds = []
    for action in actions:
        page.wait_for_timeout(1200)
        page.get_by_role("button", name="Cancel").wait_for(state="detached")
        page.evaluate(WATCH, [selector, wanted])
        action()
        seconds.append(page.evaluate("window.waited"))
    print(f"{label:64} {statistics.median(seconds):8.3f} s", flush=True)


def review_page(page, folder):
    games = [g for g in islice(games_in(data("published.ndjson")), 50, None) if g.plies >= 50][:3]
    lines = data("published.ndjson").read_text().splitlines()[80:83]
    waits("Paste an evaluated game", page, ".av-moves", [lambda t=t: paste(page, t) for t in lines])
    lines = data("published.ndjson").read_text().splitlines()[83:88]
    pastes = [lambda text=text: paste(page, text) for text in lines]
    waits(
        "Paste an evaluated game, to its first reasons",
        page,
        ".av-report td:last-child",
        pastes,
        ".",
    )
    pastes = [lambda game=game: paste(page, to_pgn(game)) for game in games]
    waits("Paste to the provisional curve", page, ".av-moves", pastes)
    waits("Paste a cached game", page, ".av-moves", pastes)
    page.get_by_role("button", name="Cancel").wait_for(state="detached")
    print(f"{'A step on the board':64} {statistics.median(page.evaluate(STEP)) / 1000:8.3f} s")

    text = re.split(r"(?<=\n\n)(?=\[)", gzip.decompress(data("evals.pgn.gz").read_bytes()).decode())
    (upload := folder / "many.pgn").write_text("".join(text[1:2001] * 5))
    choose = [lambda: page.locator("input[type=file]").set_input_files(upload)]
    waits(
        f"Upload 10,000 games ({upload.stat().st_size / 1e6:.0f} MB), to the chooser",
        page,
        "summary",
        choose,
        "10,000",
    )


def large_library(page):
    page.goto(f"{URL}/lab")
    slider = page.get_by_test_id("stSlider").first
    nudges = [lambda x=x: slider.click(position={"x": x, "y": 44}) for x in (40, 160, 60, 200, 140)]
    page.get_by_text("The working").wait_for()
    waits("Lab: a change, one game", page, "[data-testid=stMetricValue]", nudges)
    opening = [lambda: page.get_by_role("link", name="Insights").click()]
    waits("Open Insights, 10,000 games", page, "[data-testid=stMetricValue]", opening, "10,000")

    def pick(label, option):
        def act():
            page.get_by_role("combobox", name=label).scroll_into_view_if_needed()
            page.wait_for_timeout(500)
            page.get_by_role("combobox", name=label).click()
            page.wait_for_timeout(500)
            page.evaluate(WATCH, watched)
            page.get_by_role("option", name=option, exact=True).click()

        return act

    watched = [".ytitle", ""]
    waits(
        "Insights: change the metric",
        page,
        ".ytitle",
        [pick("Show", m) for m in ("Luck", "Saves", "Errors per game")],
    )
    toggles = [lambda: page.get_by_text("Use my formula").click()] * 3
    waits("Insights: change the formula", page, "[data-testid=stMetricValue]", toggles)
    page.get_by_role("button", name="Filter").click()
    watched = ["[data-testid=stMetricValue]", ""]
    waits("Insights: change a filter", page, watched[0], [pick("Colour", "White")])
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Lab").click()
    page.get_by_role("radio", name="Library").click()
    page.get_by_text("10,000 games.").wait_for()
    waits("Lab: a change, 10,000 games", page, "[data-testid=stMetricValue]", nudges)


def open_dashboard(chromium):
    page = chromium.new_page(viewport={"width": 1366, "height": 768})
    page.goto(URL)
    # Checked on every frame. A locator's wait backs off, and would add up to half a second.
    page.wait_for_function("document.querySelector('.av-accuracy')")
    return page


def start(chromium, folder):
    began = time.perf_counter()
    with serving(folder), open_dashboard(chromium):
        return time.perf_counter() - began


def main(folder):
    build(folder / "library.sqlite")
    with browser() as chromium:
        seconds = statistics.median(start(chromium, folder) for _ in range(5))
        print(f"{'scripts/run to a usable page':64} {seconds:8.3f} s")
        with serving(folder) as server:
            page = open_dashboard(chromium)
            review_page(page, folder)
            large_library(page)
            print(f"The server's memory at the end: {server.memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
