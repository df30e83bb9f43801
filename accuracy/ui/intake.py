"""The one box that takes a link, a name or a PGN, with the upload beside it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import streamlit as st

from accuracy import limits
from accuracy.errors import InputError
from accuracy.games.entry import Entry
from accuracy.games.files import Allowance, read_bytes, read_text
from accuracy.games.links import NAME, SITE_NAMES, Link, parse_link
from accuracy.games.query import SPEEDS, Query
from accuracy.games.sources import read_link
from accuracy.progress import Progress
from accuracy.text import shorten
from accuracy.ui import visitor
from accuracy.ui.widgets import error, literal


@dataclass(frozen=True)
class Wanted:
    """Games that the user has asked for. It never names a file of the server."""

    link: Link | None = None
    query: Query = field(default_factory=Query)
    text: str = ""
    files: tuple[tuple[str, bytes], ...] = ()

    def entries(self, progress: Progress) -> Iterator[Entry]:
        allowance = Allowance()
        if self.link:
            yield from read_link(self.link, self.query, progress)
        elif self.text:
            yield from read_text(self.text, allowance)
        for name, data in self.files:
            yield from read_bytes(data, allowance, shorten(name, 80))


def intake(key: str, prompt: str, start: Callable[[Wanted], None]) -> None:
    """Starts on what is handed over, once any question about it is answered."""
    box, upload = st.columns([11, 9], vertical_alignment="center")
    text = box.chat_input(prompt, key=f"{key} box")
    # A new key empties the uploader, which frees the files and lets the same ones come again.
    uploads = st.session_state.setdefault(f"{key} uploads", 0)
    files = upload.file_uploader(
        "Upload PGN files",
        accept_multiple_files=True,
        key=f"{key} files {uploads}",
        max_upload_size=limits.UPLOAD_BYTES // limits.MEGABYTE,
        label_visibility="collapsed",
    )
    asked, pending = f"{key} question", f"{key} wanted"
    if files:
        st.session_state[pending] = Wanted(files=tuple((f.name, f.getvalue()) for f in files))
        st.session_state[f"{key} uploads"] += 1
        st.session_state.pop(asked, None)
        st.rerun()
    if text:
        st.session_state.pop(asked, None)
        st.session_state[pending] = interpret(key, text)
    if asked in st.session_state:
        _ask(key, st.session_state[asked])
    if wanted := st.session_state.get(pending):
        start(wanted)
        del st.session_state[pending]


def interpret(key: str, text: str, links_only: bool = False) -> Wanted | None:
    """None if the text is refused, or if `intake` must first ask about it."""
    text = text.strip()
    try:
        link = parse_link(text)
        if links_only and not link:
            raise InputError("The address names no game. Paste a link or a PGN instead.")
    except InputError as problem:
        error(problem)
        return None
    if link is None and not NAME.fullmatch(text.removeprefix("@")):
        return Wanted(text=text)
    if link and link.kind != "player" and (link.site == "lichess" or link.part):
        return Wanted(link, visitor.query())
    st.session_state[f"{key} question"] = link or text.removeprefix("@")
    return None


def _ask(key: str, subject: Link | str) -> None:
    with st.form(f"{key} form"):
        if isinstance(subject, Link) and subject.kind == "game":
            name = st.text_input(
                "Chess.com finds a game by its players. What is either one's name?"
            )
            subject, query = replace(subject, part=name.strip()), visitor.query()
        else:
            query = _ask_which_games(subject)
        links = (
            [Link(s, "player", subject) for s in SITE_NAMES]
            if isinstance(subject, str)
            else [subject]
        )
        with st.container(horizontal=True):
            chosen = [
                link
                for link in links
                if st.form_submit_button(f"Fetch from {SITE_NAMES[link.site]}", type="primary")
            ]
            dismissed = st.form_submit_button("Cancel")
    if chosen:
        st.session_state[f"{key} wanted"] = Wanted(chosen[0], query)
    if chosen or dismissed:
        del st.session_state[f"{key} question"]
        st.rerun()


def _ask_which_games(subject: Link | str) -> Query:
    if isinstance(subject, str):
        st.markdown(f"Which site does **{literal(subject)}** play on?")
    else:
        st.markdown(f"Recent games of **{literal(subject.id)}**")
    with st.container(horizontal=True):
        count = st.number_input("Games", 1, limits.FETCHED_GAMES, Query.count, 10, width=140)
        since = st.date_input("From", None, width=150, min_value="2007-01-01")
        until = st.date_input("To", None, width=150, min_value="2007-01-01")
        speeds = st.multiselect("Speed", SPEEDS, placeholder="Any", width=240)
        color = st.selectbox("Colour", ["White", "Black"], None, placeholder="Both", width=130)
    return replace(
        visitor.query(),
        count=count,
        since=since,
        until=until,
        speeds=tuple(speeds),
        color=color == "White" if color else None,
    )
