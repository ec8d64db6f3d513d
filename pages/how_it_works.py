"""The five stages and the genetic search, step by step, on a dozen documents."""

from typing import Any

import streamlit as st

from cedl_core.dashboard import how_it_works
from cedl_core.dashboard.how_it_works import NOTES, STEPS, show_generation
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.widgets.page import heading, md
from cedl_core.lesson.generation import watch_generation
from cedl_core.lesson.stages import read_lines, walk
from cedl_core.runtime.errors import CedlError

heading("How it works", "A dozen documents, through every stage, with the real numbers.")

# Every step's sliders are drawn, since each step needs the values of those before it.
opened = view_state.tabs("lesson_step", list(NOTES))
tabs = dict(zip(NOTES, opened, strict=True))
values: dict[str, Any] = {}
boards = {}
for step, tab in tabs.items():
    words, boards[step] = tab.columns([3, 7], gap="medium")
    with words:
        values |= how_it_works.show_note(NOTES[step])
with boards["Documents"]:
    text = how_it_works.edit_documents()

choices, genetic_choices = how_it_works.choices_of(values)
step = next(step for step, tab in tabs.items() if tab.open)
with boards[step]:
    try:
        texts = read_lines(text)
        how_it_works.list_in_sidebar(texts)
        if step in STEPS:
            STEPS[step](walk(texts, choices))
        else:
            show_generation(watch_generation(texts, genetic_choices))
    except CedlError as error:
        st.error(md(error), icon=":material/error:")
