"""One question at a time, answered by a key: in review, and in the accuracy check."""

from dataclasses import dataclass, field
from html import escape

import streamlit as st

from cedl_core.coding.agreement import FEWEST_CHECKED
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.dashboard.widgets.page import empty_state, md
from cedl_core.dashboard.widgets.tables import offer_csv
from cedl_core.runtime.errors import CedlError
from cedl_core.study import Review, Study, StudyRun, is_statements
from cedl_core.study.coding.assessment import TERMS_NOTE, Assessment
from cedl_core.study.coding.review import Question
from cedl_core.study.edits.of_rows import counted
from cedl_core.study.edits.recode import Recode

_KEYS = "1234567890"


@dataclass
class Asking:
    """What the page remembers between two keystrokes."""

    review: Review
    skipped: set[int] = field(default_factory=set)
    basis: tuple[StudyRun, bool, int] | None = None
    question: Question | None = None
    ticked: list[int] = field(default_factory=list)

    def next(self, is_check: bool) -> Question | None:
        basis = self.review.study.current, is_check, len(self.skipped)
        if basis != self.basis:
            review = self.review
            question = review.next_check() if is_check else review.next_question(self.skipped)
            self.basis, self.question = basis, question
            self.ticked = list(question.suggested) if question and not is_check else []
        return self.question

    def decide(self, question: Question, codes: list[int]) -> None:
        try:
            if self.basis and self.basis[0] is self.review.study.current:
                self.review.decide(question, codes)
        except CedlError as error:
            st.toast(md(error), icon=":material/error:")

    def back(self) -> None:
        self.review.study.undo()

    def toggle(self, number: int) -> None:
        (self.ticked.remove if number in self.ticked else self.ticked.append)(number)


def asking_for(study: Study) -> Asking:
    session = current_session()
    known = session.page_data.get("asking")
    if known is None or known[0] != study.current.id:
        known = session.page_data["asking"] = study.current.id, Asking(Review(study, session.cache))
    return known[1]


def show_review(study: Study) -> None:
    st.caption(
        "These are the rows that teach CEDL most. It learns from each answer at once, and never "
        "changes a row that you coded."
    )
    _ask(study, is_check=False)


def show_check(study: Study, assessment: Assessment) -> None:
    st.caption(
        "Code rows drawn at random, without seeing what CEDL gave them. It does not learn from "
        f"these. There are figures from {FEWEST_CHECKED} rows on, and 100 give the accuracy to "
        "within ten points."
    )
    _ask(study, is_check=True)
    st.subheader(f"Accuracy: {assessment.accuracy}", anchor=False)
    if not assessment.agreement:
        st.progress(assessment.sampled / FEWEST_CHECKED, assessment.lacking)
        return
    table = assessment.agreement.table(study.clustering.labels)
    st.caption(assessment.statement)
    st.dataframe(table, hide_index=True, height="content")
    st.caption(TERMS_NOTE)
    offer_csv(table, study, "accuracy")


def _ask(study: Study, is_check: bool) -> None:
    asking = asking_for(study)
    with st.spinner("Choosing a row…"):
        question = asking.next(is_check)
    if question is None:
        empty_state("No row is left to ask about", "Each has been coded or skipped.")
        return
    with st.container(border=True, gap="small"):
        text, keys = st.columns([5, 6], gap="medium")
        with text, st.container(height="stretch", gap="xsmall"):
            st.html(
                f'<div class="cedl-aside">Row {question.answer + 1:,}</div>'
                f'<div class="cedl-question" dir="auto">{escape(question.text)}</div>'
            )
            st.space("stretch")
            several = view_state.flag(
                st.toggle, "several", "Several codes a row", is_statements(study.corpus)
            )
        with keys, st.container(gap="xsmall", key="answers"):
            _code_buttons(study, asking, question, several)
            _other_buttons(study, asking, question, several)
    if isinstance(last := study.next_undo, Recode) and last.is_review:
        followed = f" {counted(last.followers, f'other {study.corpus.noun}')} changed." * (
            not is_check
        )
        st.caption(f":material/check: {md(last.description)}.{followed}")


def _code_buttons(study: Study, asking: Asking, question: Question, several: bool) -> None:
    """Up to ten codes keep their keys. Of more, the likeliest get them, in the codebook's order."""
    clustering, turn = study.clustering, question.answer
    likely = list(dict.fromkeys([*question.suggested, *question.ranked]))[: len(_KEYS)]
    shown = [number for number in clustering.labels if number in likely]
    rest = [number for number in clustering.labels if number not in likely]

    def chosen(number: int) -> None:
        if several:
            asking.toggle(number)
        else:
            asking.decide(question, [number])

    shown += [number for number in rest if number in asking.ticked]
    columns, half = st.columns(2, gap="xsmall"), -(-len(shown) // 2)
    stacks = [column.container(gap="xsmall") for column in columns]
    for place, number in enumerate(shown):
        # A button is the question's own, so a key that is pressed twice cannot code the next row.
        stacks[place // half].button(
            md(clustering.labels[number]),
            f"give-{number}-{turn}",
            md(clustering.definitions.get(number, "")) or None,
            on_click=chosen,
            args=(number,),
            type="primary" if number in asking.ticked else "secondary",
            shortcut=_KEYS[place : place + 1] or None,
            width="stretch",
        )
    if rest:
        st.selectbox(
            "Another code", rest, None, clustering.labels.__getitem__, label_visibility="collapsed",
            placeholder=f"Another of the {len(clustering.labels)} codes",
            **view_state.bound("another", None, chosen, (turn, tuple(asking.ticked))),
        )  # fmt: skip


def _other_buttons(study: Study, asking: Asking, question: Question, several: bool) -> None:
    turn, ticked = question.answer, list(asking.ticked)
    with st.container(horizontal=True, gap="xsmall", key="verdicts"):
        if several or not question.is_check:
            st.button(
                "Accept", f"agree-{turn}", shortcut="A", disabled=not ticked,
                on_click=lambda: asking.decide(question, asking.ticked),
            )  # fmt: skip
        st.button(
            "None of these", f"none-{turn}", on_click=asking.decide, args=(question, []),
            shortcut="N",
        )  # fmt: skip
        if not question.is_check:  # Skipping the hard rows would flatter the accuracy.
            st.button(
                "Skip", f"skip-{turn}", on_click=asking.skipped.add, args=(turn,), shortcut="S"
            )
        last = study.next_undo
        st.button(
            "Back", f"back-{turn}", on_click=asking.back, shortcut="B",
            disabled=not (isinstance(last, Recode) and last.is_review),
        )  # fmt: skip
