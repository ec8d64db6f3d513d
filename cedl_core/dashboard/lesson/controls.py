"""The lesson's editor and sliders. Each slider's value rides in the page's address."""

from dataclasses import replace
from html import escape
from typing import Any

import streamlit as st

from cedl_core.dashboard.frame.sidebar import show_link
from cedl_core.dashboard.lesson.notes import Note
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.address import link_to_page
from cedl_core.lesson.documents import DOCUMENTS, document_name
from cedl_core.lesson.generation import LAST_GENERATION, GeneticChoices
from cedl_core.lesson.stages import Choices
from cedl_core.settings import DECLARATIONS, Declaration

_TEXTS, _EXAMPLES = "lesson-texts", "\n".join(DOCUMENTS)
_SIDEBAR_STYLE = """<style>
.st-key-settings, div:has(> .st-key-settings) { display: none }
.cedl-lesson p { font-size: 0.85rem; line-height: 1.3; margin: 0 0 0.6rem; overflow-wrap: anywhere }
</style>"""
_DEFAULTS = vars(Choices()) | vars(GeneticChoices())
_COUNT = {"kind": int, "low": 1, "high": 30, "step": 1, "help": "How many each object keeps."}
_SMALLER: dict[str, dict[str, Any]] = {
    "m": {"high": 30, "step": 1},
    "h1": _COUNT,
    "h2": _COUNT,
    "l": {"high": 12},
    "k": {"high": 8, "help": "How many clusters k-means looks for."},
    "m_star": {"high": 10},
    "population": {"high": 16, "help": "How many candidates evolve together."},
    "tournament": {"high": 4},
    "mutation": {"step": 0.01, "help": "The chance that each bit flips."},
    "seed": {"high": 20},
}
_SLIDERS = {
    "generation": Declaration(
        "Generation", "Which generation to watch being bred.", int, 1, 1, LAST_GENERATION, 1
    ),
    **{name: replace(each, **_SMALLER.get(name, {})) for name, each in DECLARATIONS.items()},
}


def show_note(note: Note) -> dict[str, Any]:
    """Draws a step's text, and gives the values of its sliders."""
    for part in note.parts:
        if part.startswith("$$"):
            st.latex(part.removeprefix("$$"))
        else:
            st.markdown(part)
    values = {name: _slider(name) for name in note.sliders}
    if note.try_this:
        st.caption(f"**Try this.** {note.try_this}")
    return values


def choices_of(values: dict[str, Any]) -> tuple[Choices, GeneticChoices]:
    cedl, genetic = (
        {name: values[name] for name in vars(each())} for each in (Choices, GeneticChoices)
    )
    return Choices(**cedl), GeneticChoices(**genetic)


def edit_documents() -> str:
    text = view_state.text(
        st.text_area, _TEXTS, "Documents, one a line", _EXAMPLES, private=True, height="content"
    )
    st.button(
        "Restore the examples",
        icon=":material/restart_alt:",
        disabled=text == _EXAMPLES,
        on_click=view_state.forget,
        args=(_TEXTS,),
    )
    return text


def list_in_sidebar(texts: list[str]) -> None:
    """In place of the study's settings, whose sliders of the same names would mislead."""
    lines = (f"<p><b>{document_name(row)}</b> {escape(text)}</p>" for row, text in enumerate(texts))
    st.sidebar.html(f'<div class="cedl-lesson">{"".join(lines)}{_SIDEBAR_STYLE}</div>')
    with st.sidebar:
        show_link(link_to_page(), "this tab and the sliders")


def _slider(name: str) -> Any:
    declared = _SLIDERS[name]
    low, high, step = (declared.kind(each) for each in (declared.low, declared.high, declared.step))
    return view_state.number(
        st.slider, f"lesson_{name}", declared.title.replace("*", r"\*"), low, high,
        _DEFAULTS[name], step=step, help=declared.help,
    )  # fmt: skip
