"""Small pieces that keep users' text as text, and pages alike."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st

from accuracy import settings
from accuracy.charts.style import Figure
from accuracy.engine.plan import Effort
from accuracy.export.csv import BOM, to_csv
from accuracy.text import printable

if TYPE_CHECKING:
    import pandas as pd

UNEXPECTED = "Something went wrong. The server's log has the details."
# Streamlit finds links and emoji in text even after its Markdown has been escaped.
_STILL_ACTIVE = re.compile(r"(?<=:)(?=[\w/+-])|(?<=www)(?=\.)|(?<=\w)(?=@)", re.IGNORECASE)


def literal(text: object) -> str:
    """Markdown that shows exactly this text."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", _STILL_ACTIVE.sub("\u2060", printable(str(text))))


def error(problem: object) -> None:
    st.error(literal(problem), icon=":material/error:")


def effort_then(verb: str, start: Callable[[Effort], None], default: Effort) -> None:
    """A choice of the engine's effort, and the button that starts it."""
    key = f"effort {verb}"
    st.segmented_control(
        "Effort",
        list(Effort),
        default=default,
        required=True,
        format_func=str.title,
        key=key,
        label_visibility="collapsed",
    )
    st.button(verb, type="primary", on_click=lambda: start(st.session_state[key]))


def chart(figure: Figure, description: str, **options: Any) -> Any:
    return st.plotly_chart(figure, config={"displayModeBar": False}, alt=description, **options)


def table(frame: "pd.DataFrame", name: str, opener: Any = None, **options: Any) -> Any:
    """A table with its download. Streamlit's own would let a name run as a spreadsheet formula."""
    result = st.dataframe(
        frame.assign(open="Open") if opener else frame,
        hide_index=True,
        column_config={"id": None, "ply": None, "open": opener},
        placeholder="–",
        alt=name,
        **options,
    )
    download_csv(frame, name)
    return result


def download_csv(frame: "pd.DataFrame", name: str) -> None:
    st.download_button(
        "Download CSV",
        lambda: BOM + to_csv([frame.columns, *frame.itertuples(index=False)]),
        f"{name.lower().replace(' ', '-')}.csv",
        "text/csv",
        key=f"download {name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


@st.fragment
def row_picker(
    frame: "pd.DataFrame", name: str, key: str, open_row: Callable[[int], None], **options: Any
) -> None:
    """A table with an Open button in each row.

    It reports its selection a moment after a click. Outside a fragment, that would rerun the page
    and so call off the visit to Review.
    """

    def remember() -> None:
        st.session_state[f"{key} picked"] = st.session_state[key]["row"]

    opener = st.column_config.ButtonColumn("", width=70, pinned=True, on_click=remember, key=key)
    shown = table(
        frame,
        name,
        opener,
        key=f"{key} table",
        on_select="rerun",
        selection_mode="single-cell",
        **options,
    )
    row: int | None = st.session_state.pop(f"{key} picked", None)
    # The keyboard can select a cell, but cannot press the button in it.
    if shown.selection.cells and st.button("Open the selected row", key=f"{key} open"):
        row = shown.selection.cells[0][0]
    if row is not None and row < len(frame):
        open_row(row)


def page_path(name: str) -> Path:
    return settings.dashboard_folder() / "pages" / f"{name}.py"
