from dataclasses import replace

import numpy as np
import streamlit as st

from accuracy.charts.formula import accuracy_chart, rating_chart, win_chart
from accuracy.metric import ratings
from accuracy.metric.accuracy import means, move_accuracy
from accuracy.metric.batch import Layout
from accuracy.metric.formula import LICHESS, PRESETS
from accuracy.metric.winning import win_percent
from accuracy.ui.widgets import chart, page_path


def accuracy_of(drop: float) -> float:
    return float(move_accuracy(np.array(drop), LICHESS))


with st.container(horizontal_alignment="center"), st.container(width=760):
    st.title("What the numbers mean", anchor=False)
    st.write(
        "An engine scores each position. Three steps turn those scores into one figure for the "
        "game: Win%, the accuracy of each move, and a blend of two averages."
    )

    st.header("Win%", anchor="win")
    st.write(
        "Engines count in centipawns, hundredths of a pawn. Win% turns that into the score you "
        "can expect from the position, with a draw as half. Lichess fitted the curve to games "
        "between players rated about 2300. It stops at ten pawns, and a forced mate counts as ten."
    )
    rating = st.slider("Compare with how games end at rating", 800, 2600, 1000, 100)
    chart(
        win_chart(replace(PRESETS["rating"], assumed_rating=rating), name=f"Rated {rating}"),
        "Win% by evaluation",
    )

    st.header("Why centipawns mislead", anchor="centipawns")
    before = st.slider(
        "You drop a knight (three pawns) when the evaluation is", -9.0, 12.0, 0.0, 0.5, "%+.1f"
    )
    start, end = win_percent(100 * np.array([before, before - 3]), LICHESS)
    st.write(
        f"Your chances go from **{start:.0f}%** to **{end:.0f}%**, and the move's accuracy is "
        f"**{accuracy_of(start - end):.0f}%**. The knight is always 300 centipawns, but it decides "
        "a level game and hardly matters in a won one. Average centipawn loss cannot tell the two "
        "apart. Accuracy can."
    )

    st.header("Move accuracy", anchor="move")
    st.write(
        f"A move that keeps your Win% scores 100. Losing {LICHESS.inaccuracy:g} points scores "
        f"{accuracy_of(LICHESS.inaccuracy):.0f} and is an inaccuracy (?!), {LICHESS.mistake:g} "
        f"scores {accuracy_of(LICHESS.mistake):.0f} and is a mistake (?), and {LICHESS.blunder:g} "
        f"scores {accuracy_of(LICHESS.blunder):.0f} and is a blunder (??). The engine's own choice "
        "is never flagged. Allowing or missing a mate is flagged even when Win% barely moves."
    )
    chart(accuracy_chart(None), "Move accuracy by Win% lost")

    st.header("Game accuracy", anchor="game")
    st.write(
        "Your moves are averaged twice. The **weighted mean** counts a move more where the "
        "position was swinging. The **harmonic mean** is dragged down by your worst moves. Game "
        "accuracy lies halfway between them, so one disaster outweighs many good moves."
    )
    worst = st.slider("Play 29 moves that score 95, and one that scores", 0, 95, 10)
    scores = np.array([np.nan, worst, *[95.0] * 59])
    blend = means(scores, np.ones(61), Layout.of([61], np.array([True]), np.array([60])), LICHESS)
    with st.container(horizontal=True):
        st.metric("Mean, weights equal", f"{blend.weighted[0, 0]:.0f}%", border=True)
        st.metric("Harmonic mean", f"{blend.harmonic[0, 0]:.0f}%", border=True)
        st.metric("Game accuracy", f"{blend.accuracy[0, 0]:.0f}%", border=True)

    st.header("What counts as good", anchor="good")
    accuracy = st.slider("An accuracy of", 30, 100, 83, format="%d%%")
    low, high = (ratings.percentile(accuracy, band) for band in (1000, 2000))
    st.write(
        f"beats **{low}%** of games at rating {ratings.band_name(1000)}, and **{high}%** at "
        f"{ratings.band_name(2000)}. Accuracy rises with rating, but slowly, and it varies far "
        "more from game to game than from one level to the next. Judge it over many games."
    )
    chart(rating_chart(), "Game accuracy by rating")
    st.caption(
        f"Boxes hold the middle half of games, and whiskers eight in ten. From {ratings.SOURCE}. "
        "Ratings on other sites and at other speeds differ, and players choose "
        "which games to analyse."
    )

    st.header("High accuracy is not evidence of cheating", anchor="cheating")
    st.write(
        f"About {100 - ratings.percentile(90, 1000)} games in 100 at rating "
        f"{ratings.band_name(1000)} score over 90%. A short game, a known opening, a run of forced "
        "moves or an early gift all produce high figures, because once a game is decided almost "
        "no move changes Win%. Accuracy measures what you gave away, not how hard the moves were "
        "to find. The review's “in the balance” figure leaves out the lopsided part."
    )

    st.header("Why sites disagree", anchor="sites")
    st.markdown(
        "- **The formula.** Chess.com's is unpublished and allows for rating. Other tools have "
        "their own.\n"
        "- **The search.** Two runs of one engine differ a little, so a local review is a point or "
        "two from Lichess's. Only Lichess's own evaluations give its figures to the digit.\n"
        "- **The engine's scale.** Stockfish 19 prints about 1.27 times the centipawns of 18, "
        "which lowers accuracy by some three points. We convert local scores to one scale."
    )

    st.header("Where Lichess's page differs from its code", anchor="page")
    printed = float(move_accuracy(np.array(10), PRESETS["page"]))
    st.markdown(
        f"""
| Its page says | Its code does |
|---|---|
| Losing 10 points scores {printed:.1f} | Adds 1 for engine noise: {accuracy_of(10):.1f} |
| Any evaluation has a Win% | Stops at ten pawns, and takes the start as +0.15 |
| 100% means playing the engine's moves | Looks only at the Win% lost |
| Volatility gives the weights | Takes the last 2 to 8 positions, and weights from 0.5 to 12 |
| A plain harmonic mean | Counts no move as less than 1 |
| Nothing about checkmate | Usually leaves the mating move out |
"""
    )
    st.page_link(
        page_path("lab"), label="Try your own formula in the Lab", icon=":material/science:"
    )
