"""The Lab's controls: one for each parameter, and the ways to keep a formula."""

from dataclasses import replace

import streamlit as st

from accuracy.formulas import from_toml, preset_name, to_toml
from accuracy.metric.formula import LICHESS, PARAMETERS, PRESETS, Formula, FormulaError
from accuracy.ui import visitor
from accuracy.ui.widgets import error

_PRESET_HELP = (
    "**lichess**: what Lichess computes. **page**: the constants as its public page prints them, "
    "without the bonus. **mean** and **harmonic**: one of the two means alone. **rating**: a Win% "
    "curve that depends on the players' rating."
)


def use(formula: Formula) -> None:
    st.session_state.formula = formula


def presets() -> None:
    formula = visitor.formula()
    st.session_state.preset = preset_name(formula)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.pills(
            "Preset",
            list(PRESETS),
            key="preset",
            help=_PRESET_HELP,
            on_change=lambda: use(PRESETS[st.session_state.preset or "lichess"]),
        )
        st.button(
            "Reset",
            on_click=use,
            args=[LICHESS],
            disabled=formula == LICHESS,
            icon=":material/restart_alt:",
        )
        st.download_button(
            "Save",
            to_toml(formula),
            "formula.toml",
            "application/toml",
            on_click="ignore",
            icon=":material/download:",
        )
        with st.popover("Load", icon=":material/upload:"):
            st.file_uploader(
                "A saved formula", "toml", key="formula file", on_change=_load, max_upload_size=1
            )
    if problem := st.session_state.pop("formula problem", None):
        error(problem)


def sliders() -> None:
    """In the order of the calculation."""
    formula = visitor.formula()
    groups = list(dict.fromkeys(parameter.group for parameter in PARAMETERS.values()))
    step = st.pills(
        "Step of the calculation",
        groups,
        default=groups[0],
        wrap=True,
        required=True,
        format_func=lambda group: f"{groups.index(group) + 1} {group}",
    )
    for name, (group, label, low, high, size) in PARAMETERS.items():
        if group == step:
            key, decimals = f"parameter {name}", len(f"{size:f}".rstrip("0").partition(".")[2])
            st.session_state[key] = getattr(formula, name)
            st.slider(
                label,
                low,
                high,
                step=size,
                format=f"%.{decimals}f",
                key=key,
                on_change=_move,
                args=[name],
            )


def _move(name: str) -> None:
    # One parameter only: the others have more digits than their sliders can show.
    use(replace(visitor.formula(), **{name: st.session_state[f"parameter {name}"]}))


def _load() -> None:
    if file := st.session_state["formula file"]:
        try:
            use(from_toml(file.getvalue()))
        except FormulaError as problem:
            st.session_state["formula problem"] = problem
