"""The viewer as a Streamlit component."""

import json
from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from accuracy.viewer import assets
from accuracy.viewer.review_view import View

_component = st.components.v2.component(
    "viewer", js=assets.script(), css=assets.stylesheet(), isolate_styles=False
)


class Request(NamedTuple):
    """The browser wants to know about a node, or about a move typed there."""

    number: int
    node: str
    typed: str | None


def request(name: str, view_key: str) -> Request | None:
    """The last request made in this view."""
    match (st.session_state.get(name) or {}).get("request"):
        case {"key": key, "number": int(number), "node": str(node), "typed": str() | None as typed}:
            return Request(number, node, typed) if key == view_key else None
    return None


def show(name: str, view: View, on_request: Callable[[], None] = lambda: None) -> None:
    # As bytes, or Streamlit would import pandas to look for tables in it, and delay the first page.
    data = json.dumps(view | {"plotly": assets.PLOTLY_ROUTE}).encode()
    _component(key=name, data=data, on_request_change=on_request)
