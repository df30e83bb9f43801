"""Twenty visitors at once on a shared server, round after round, while one runs a bulk queue."""

import tempfile
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path

from common import URL, browser, data, games_in, paste, serving
from playwright.sync_api import expect

from accuracy import Options
from accuracy.export.pgn import to_pgn
from accuracy.games.tags import Tags
from accuracy.text import whole

VISITORS, ROUNDS = 20, 6
expect.set_options(timeout=180_000)


def main(folder):
    games = (game for game in games_in(data("rapid-2021-22.ndjson.gz"), 50) if game.plies > 20)
    faults = []
    with browser() as chromium, serving(folder, "--shared") as server:
        pages = [chromium.new_context().new_page() for _ in range(VISITORS)]
        for page in pages:
            page.on("pageerror", lambda error: faults.append(error))
            page.set_default_timeout(180_000)
            page.goto(f"{URL}/insights" if page is pages[0] else URL)
            page.get_by_test_id("stChatInputTextArea").wait_for()
        paste(pages[0], "".join(map(to_pgn, islice(games, 100))))
        for number in range(1, ROUNDS + 1):
            began, expected = time.perf_counter(), {}
            for visitor, page in enumerate(pages[1:]):
                game = next(games)
                game = replace(
                    game, tags=Tags(game.tags, White=f"Visitor {visitor} round {number}")
                )
                expected[page] = Options().review(game, game.analysis)
                paste(page, to_pgn(game, expected[page]))
            for page, review in expected.items():
                expect(page.locator(".av-summary")).to_contain_text(review.white.name)
                figures = [whole(player.accuracy, "%") for player in (review.white, review.black)]
                expect(page.locator(".av-accuracy")).to_have_text(figures)
                faults += page.get_by_role("alert").all_inner_texts()
            memory = server.memory_info().rss / 1e6
            print(
                f"Round {number}: right after {time.perf_counter() - began:.0f} s, {memory:.0f} MB",
                flush=True,
            )
        expect(pages[0].get_by_role("button", name="Pause")).to_be_visible()
    print(f"Errors: {faults or 'none'}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
