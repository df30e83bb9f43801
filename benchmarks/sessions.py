"""Twenty visitors at once on a shared server, round after round.

One keeps a bulk queue running. In each round the others open a game of their own, one of them
without evaluations, and each page must show its own visitor's name and accuracies.
"""

import sys
import tempfile
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path

from common import URL, browser, data, games_in, paste, serving
from playwright.sync_api import expect

from accuracy import review_game
from accuracy.export.pgn import to_pgn
from accuracy.games.tags import Tags
from accuracy.text import whole

VISITORS = 20
expect.set_options(timeout=60_000)


def one_round(games, number):
    """The text that each reviewing visitor pastes, with the review that it must give."""
    for visitor, game in enumerate(islice(games, VISITORS - 1)):
        game = replace(game, tags=Tags(game.tags, White=f"Visitor {visitor} in round {number}."))
        text = to_pgn(game, review_game(game) if visitor else None)
        yield text, review_game(text)


def main(folder, count=12):
    games = games_in(data("rapid-2021-22.ndjson.gz"), 20)
    games = (game for game in games if 30 <= game.plies <= 80)
    rounds = [list(one_round(games, number)) for number in range(int(count))]
    faults = []
    with browser() as chromium, serving(folder, "--shared") as server:
        bulk, *pages = [chromium.new_context().new_page() for _ in range(VISITORS)]
        for page in (bulk, *pages):
            page.on("pageerror", lambda error: faults.append(error))
            page.goto(f"{URL}/insights" if page is bulk else URL)
            page.get_by_test_id("stChatInputTextArea").wait_for()
        queue = "".join(map(to_pgn, islice(games, 100))).encode()
        upload = {"name": "club.pgn", "mimeType": "text/plain", "buffer": queue}
        bulk.locator("input[type=file]").set_input_files(upload)
        for number, wanted in enumerate(rounds, 1):
            began = time.perf_counter()
            for page, (text, _) in zip(pages, wanted, strict=True):
                paste(page, text)
            for page, (_, review) in zip(pages, wanted, strict=True):
                expect(page.locator(".av-summary")).to_contain_text(review.white.name)
                expect(page.locator(".av-source")).not_to_contain_text("Provisional")
                figures = [whole(player.accuracy, "%") for player in (review.white, review.black)]
                expect(page.locator(".av-accuracy")).to_have_text(figures)
                faults += page.get_by_role("alert").all_inner_texts()
            seconds, memory = time.perf_counter() - began, server.memory_info().rss / 1e6
            print(f"Round {number}: all right after {seconds:.0f} s, {memory:.0f} MB", flush=True)
        expect(bulk.get_by_role("button", name="Pause")).to_be_visible()
    libraries = len(list((folder / "visitors").glob("*.sqlite")))
    print(f"Errors: {faults or 'none'}. Libraries written, of which one is expected: {libraries}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:])
