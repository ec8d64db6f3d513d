"""The sidebar's choice among a survey's open questions."""

from dataclasses import replace

import streamlit as st

from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.sessions import Session
from cedl_core.dashboard.widgets.page import md
from cedl_core.runtime.errors import CedlError
from cedl_core.study import Study, open_question
from cedl_core.study.questions import possible_questions, question_of


def choose_question(session: Session, study: Study) -> None:
    questions, corpus = possible_questions(study), study.corpus.whole or study.corpus
    if len(questions) < 2:
        return

    def turn(question: str) -> None:
        try:
            open_question(study, question)
        except CedlError as error:
            st.toast(md(error), icon=":material/error:", duration="long")
        if not study.runs:
            session.use(replace(session.settings, k=None, seeds=()))

    def worded(name: str) -> str:
        return f"{name}: {corpus.questions[name]}" if name in corpus.questions else name

    now = question_of(study.contents)
    st.selectbox(
        "Question",
        questions,
        questions.index(now),
        worded,
        help="Each has its own themes or codes. All that you have opened leave in one table.",
        **view_state.bound("question", now, turn, questions),
    )
