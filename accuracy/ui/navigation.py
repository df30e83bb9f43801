"""The script that Streamlit runs for every page.

It lives here because a `pages/` folder beside it would make Streamlit skip `st.navigation` on a
fresh server's first request.
"""

from contextlib import suppress

import chess.svg
import streamlit as st

from accuracy.errors import AccuracyError
from accuracy.ui import visitor
from accuracy.ui.widgets import error, page_path

_ICONS = {
    "review": "chess",
    "lab": "science",
    "insights": "insights",
    "train": "extension",
    "guide": "menu_book",
}

st.set_page_config(page_icon=chess.svg.piece(chess.Piece(chess.KNIGHT, chess.WHITE)), layout="wide")
pages = [
    st.Page(
        page_path(name), title=name.title(), icon=f":material/{icon}:", default=name == "review"
    )
    for name, icon in _ICONS.items()
]
page = st.navigation(pages, position="top")
st.set_page_config(page_title=f"{page.title} · Accuracy")
with suppress(AccuracyError):  # the pages that need the library report it
    visitor.queue().wake()
top = st.empty()
try:
    page.run()
except AccuracyError as problem:
    with top:
        error(problem)
