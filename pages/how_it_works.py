"""The five stages and the genetic search, step by step, on a dozen documents."""

from collections import ChainMap

from cedl_core.dashboard import how_it_works
from cedl_core.dashboard.how_it_works import NOTES, STEPS, show_generation
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.widgets.page import heading, show_error
from cedl_core.lesson.generation import GeneticChoices, watch_generation
from cedl_core.lesson.stages import Choices, read_lines, walk
from cedl_core.runtime.errors import CedlError

heading("How it works", "A dozen documents, through every stage, with the real numbers.")

# Every step's sliders are drawn, since each step needs the values of those before it.
opened = view_state.tabs("lesson_step", list(NOTES))
tabs = dict(zip(NOTES, opened, strict=True))
values, boards = {}, {}
for step, tab in tabs.items():
    words, boards[step] = tab.columns([3, 7], gap="medium")
    with words:
        values[step] = how_it_works.show_note(NOTES[step])
with boards["Documents"]:
    text = how_it_works.edit_documents()

genetic_choices = GeneticChoices(**values.pop("Genetic search"))
choices = Choices(**ChainMap(*values.values()))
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
        show_error(error)
