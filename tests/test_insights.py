import statistics
from collections import defaultdict

import chess
import numpy as np
import pytest
from plotly import graph_objects

from accuracy import Judgement, Options, Phase, samples
from accuracy.charts import formula, game, insights
from accuracy.coach.club import club_table
from accuracy.coach.explorer import METRICS, explore, list_moves
from accuracy.coach.findings import find_weak_spots
from accuracy.coach.moves import DIMENSIONS, Moves
from accuracy.library.gameset import GameSet


@pytest.fixture(scope="module")
def moves():
    games = GameSet.of(enumerate(samples.games(), 1))
    return Moves.of(games, games.figures, [samples.PLAYER.upper()])


@pytest.fixture(scope="module")
def obvious():
    """The player's moves, worked out one at a time from reviews and boards."""
    rows = []
    for number, sample in enumerate(samples.games()):
        review, color = (
            Options().review(sample, sample.analysis),
            sample.tags.side_of([samples.PLAYER]),
        )
        errors = [False, *((m.judgement or 0) >= Judgement.MISTAKE for m in review.moves), False]
        middle, end = sample.division
        for move in review.moves[not color :: 2]:
            board, ply = sample.board(move.ply - 1), move.ply
            win = review.figures.win[ply - 1]
            clock = min(
                100,
                100
                * sample.clocks[ply - 1]
                / (sample.tags.clock.time + 40 * sample.tags.clock.increment),
            )
            values = {
                chess.PAWN: 1,
                chess.KNIGHT: 3,
                chess.BISHOP: 3,
                chess.ROOK: 5,
                chess.QUEEN: 9,
                chess.KING: 0,
            }
            lead = sum(
                values[p.piece_type] * (1 if p.color == color else -1)
                for p in board.piece_map().values()
            )
            rows.append(
                {
                    "game": number,
                    "accuracy": move.accuracy,
                    "game accuracy": review.player(color).accuracy,
                    "errors": errors[ply - 1 : ply + 2],
                    "win": win if color else 100 - win,
                    "points": sample.tags.points if color else 1 - sample.tags.points,
                    "clock": clock,
                    "Phase": Phase(
                        0 if middle is None else (ply >= middle) + (ply >= (end or 999))
                    ).label.title(),
                    "Piece moved": chess.piece_name(
                        board.piece_type_at(sample.moves[ply - 1].from_square)
                    ).title(),
                    "Colour": chess.COLOR_NAMES[color].title(),
                    "Month": sample.tags.date[:7],
                    "Material balance": balance(lead),
                }
            )
    return rows


def balance(lead):
    size = "1–2" if abs(lead) < 3 else "3–5" if abs(lead) < 6 else "6+"
    return f"{'Up' if lead > 0 else 'Down'} {size}" if lead else "Equal"


def per_game(rows, value):
    return {row["game"]: value(row) for row in rows}.values()


OBVIOUS_METRICS = {
    "Accuracy": lambda rows: statistics.harmonic_mean([max(1, r["accuracy"]) for r in rows]),
    "Game accuracy": lambda rows: statistics.mean(per_game(rows, lambda r: r["game accuracy"])),
    "Errors per game": lambda rows: (
        sum(r["errors"][1] for r in rows) / len({r["game"] for r in rows})
    ),
    "Tactical awareness": lambda rows: statistics.mean(
        100 * (not r["errors"][1]) for r in rows if r["errors"][0]
    ),
    "Luck": lambda rows: statistics.mean(100 * r["errors"][2] for r in rows if r["errors"][1]),
    "Time pressure": lambda rows: statistics.mean(r["clock"] for r in rows),
    "Conversion": lambda rows: statistics.mean(
        per_game([r for r in rows if r["win"] >= 75], lambda r: 100 * (r["points"] == 1))
    ),
    "Saves": lambda rows: statistics.mean(
        per_game([r for r in rows if r["win"] <= 25], lambda r: 100 * (r["points"] > 0))
    ),
}


@pytest.mark.parametrize("metric", OBVIOUS_METRICS)
@pytest.mark.parametrize(
    "dimension", ["Phase", "Piece moved", "Colour", "Month", "Material balance"]
)
def test_aggregates_equal_the_slow_and_obvious_calculation(moves, obvious, metric, dimension):
    groups = defaultdict(list)
    for row in obvious:
        groups[row[dimension]].append(row)
    table = explore(moves, METRICS[metric], DIMENSIONS[dimension](moves))
    assert len(table) > 1
    for group, value in zip(table["Group"], table["Value"], strict=True):
        assert value == pytest.approx(OBVIOUS_METRICS[metric](groups[group]), rel=1e-5)


def test_every_metric_crosses_every_dimension(moves):
    for name, metric in METRICS.items():
        for dimension, buckets in DIMENSIONS.items():
            table = explore(moves, metric, buckets(moves))
            assert len(table), (name, dimension)
            assert not (table["Low"] > table["Value"] + 1e-6).any()
            assert not (table["High"] < table["Value"] - 1e-6).any()


def test_an_interval_treats_the_game_as_the_unit(moves):
    white = moves.games[moves.games["colour"] == "White"]["accuracy"]
    row = explore(moves, METRICS["Game accuracy"], DIMENSIONS["Colour"](moves)).iloc[0]
    assert row["High"] - row["Value"] == pytest.approx(2.06 * white.sem(), rel=0.02)


def test_a_planted_weak_spot_is_found(moves):
    losses = np.random.default_rng(1).permutation(METRICS["Win% lost per move"].values(moves))
    losses[moves.fact("piece") == chess.KNIGHT] += 6
    assert [finding.where for finding in find_weak_spots(moves, losses=losses)] == [
        "when you move a knight"
    ]


def test_shuffled_moves_give_findings_to_fewer_than_one_player_in_ten(moves):
    rng, losses = np.random.default_rng(1), METRICS["Win% lost per move"].values(moves)
    assert (
        sum(bool(find_weak_spots(moves, losses=rng.permutation(losses))) for _ in range(100)) < 10
    )


def test_a_listed_move_leads_to_its_game(moves):
    some = moves.only(np.arange(50) % 2 == 1)
    for row in list_moves(some, some.is_error()).head(20).itertuples():
        assert samples.game(row.id).label(row.ply) == row.Move


def test_the_club_table_counts_each_side(moves):
    first = club_table(moves.source, moves.figures).iloc[0]
    assert (first["Player"], first["Games"]) == (samples.PLAYER, 50)
    assert first["Accuracy"] == pytest.approx(moves.games["accuracy"].mean(), abs=0.05)


def test_plotly_accepts_every_figure(moves):
    review = Options().review(samples.game(1), samples.game(1).analysis)
    table = explore(moves, METRICS["Luck"], DIMENSIONS["Phase"](moves)).assign(Group="<b>")
    figures = [
        insights.bars(table, "Luck", "%", "Phase"),
        *(
            game.win_curve(review),
            game.move_times(review),
            formula.game_chart(review, review),
            formula.rating_chart(),
        ),
    ]
    assert all(graph_objects.Figure(figure).data for figure in figures)
    assert figures[0]["data"][0]["x"][0] == "&lt;b&gt;"
