"""Fuzzes our own parsers. Anything but a clear refusal is a finding, and becomes a test.

.venv/bin/pip install atheris
.venv/bin/python scripts/fuzz.py pgn|json|link|formula [CORPUS] -max_total_time=60
"""

import re
import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["accuracy"]):
    from accuracy import AccuracyError, FormulaError, Options
    from accuracy.coach.coaching import Coaching
    from accuracy.export.pgn import to_pgn
    from accuracy.formulas import from_address, from_toml
    from accuracy.games.files import Allowance, read_bytes, read_text
    from accuracy.games.links import parse_link
    from accuracy.games.records import dump_game
    from accuracy.library.rows import score_row, summarise
    from accuracy.viewer.review_view import review_view


def games(data):
    """What is accepted must also survive being stored, shown and exported."""
    for entry in read_bytes(data, Allowance()):
        try:
            game = entry.game()
        except AccuracyError:
            continue
        summarise(game), dump_game(game)
        review = game.analysis and Options().review(game, game.analysis)
        if review:
            score_row(game, game.analysis), review_view(review, Coaching(), key="")
        [again] = read_text(to_pgn(game, review))
        assert again.game().moves == game.moves


def link(data):
    with suppress(AccuracyError):
        found = parse_link(data.decode("utf-8", "surrogateescape"))
        assert not found or found.kind == "moves" or re.fullmatch(r"[A-Za-z0-9_-]+", found.id)


def formula(data):
    with suppress(FormulaError):
        from_toml(data)
    with suppress(FormulaError):
        from_address(data.decode("latin-1"))


if __name__ == "__main__":
    target = {"pgn": games, "json": games, "link": link, "formula": formula}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
