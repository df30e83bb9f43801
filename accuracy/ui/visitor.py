"""The person in this session: their library, their queue, their token and their formula."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from accuracy.errors import LibraryError
from accuracy.formulas import from_address, to_address
from accuracy.games.query import Query
from accuracy.library.queue import BackgroundQueue
from accuracy.library.store import Library
from accuracy.metric.formula import LICHESS, Formula, FormulaError
from accuracy.ui import services
from accuracy.ui.access import is_shared, visitor_of
from accuracy.ui.widgets import error


def library() -> Library:
    return services.library_of(_identity())


def queue() -> BackgroundQueue:
    context = get_script_run_ctx()
    return services.queue_of(_identity(), context.session_id if context else None)


def query() -> Query:
    """A visitor never acts with the host's Lichess token."""
    return Query(token=None) if is_shared() else Query()


def formula() -> Formula:
    """The formula of the Lab, first taken from the address."""
    if "formula" not in st.session_state:
        st.session_state.formula = LICHESS
        if text := st.query_params.get("formula"):
            try:
                st.session_state.formula = from_address(text)
                st.session_state.use_formula = True
            except FormulaError as problem:
                error(problem)
    own: Formula = st.session_state.formula
    return own


def keep_in_address(shown: Formula) -> None:
    if shown != LICHESS:
        st.query_params["formula"] = to_address(shown)
    elif "formula" in st.query_params:
        del st.query_params["formula"]


def _identity() -> str | None:
    if not is_shared():
        return None
    if not (visitor := visitor_of(st.context.cookies)):
        raise LibraryError("This server finds your library by a cookie. Allow it, and reload.")
    return visitor
