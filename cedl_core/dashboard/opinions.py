"""The parts of the Opinions page: the choices, praise against complaint, and the drivers."""

import pandas as pd
import streamlit as st

from cedl_core.answers.opinions import COMPLAINT, PRAISE, Opinions
from cedl_core.answers.sentiment import ASKED_FOR
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.widgets.documents import document_list
from cedl_core.dashboard.widgets.page import Point, clickable_chart, md, show_chart
from cedl_core.dashboard.widgets.tables import offer_csv
from cedl_core.evaluation.drivers import Drivers
from cedl_core.evaluation.ratings import rating_columns
from cedl_core.export import opinions as tables
from cedl_core.export.findings import Findings
from cedl_core.figures import opinions as figures
from cedl_core.study import Study, choose_asked_for, choose_rating, is_passages

_SIDES = {COMPLAINT: "Complaints", "neutral": "Neutral", PRAISE: "Praise"}


def choose_question(study: Study, opinions: Opinions) -> None:
    now = opinions.asked_for
    st.selectbox(
        "The question asks",
        list(ASKED_FOR),
        list(ASKED_FOR).index(now),
        ASKED_FOR.__getitem__,
        help="To “What could be better?”, “Parking” is a complaint and “Nothing” is praise.",
        width=180,
        **view_state.bound("asked", now, lambda new: choose_asked_for(study, new), study.id),
    )


def choose_rating_column(study: Study, findings: Findings) -> None:
    now = findings.rating
    names = list(dict.fromkeys(["", *rating_columns(findings.corpus), now]))
    if len(names) > 1 and not is_passages(study.corpus):
        st.selectbox(
            "Rating",
            names,
            names.index(now),
            lambda name: name or "(no column)",
            help="A column of numbers, such as stars.",
            width=220,
            **view_state.bound("rating", now, lambda new: choose_rating(study, new), names),
        )


def show_balance(study: Study, opinions: Opinions) -> None:
    def open_bar(bar: Point) -> None:
        view_state.put("cluster", bar["customdata"][0])
        view_state.put("side", bar["customdata"][1])

    chart, listed = st.columns([2, 3], gap="medium")
    with chart:
        caption = f"{figures.balance_caption(opinions)} Click a bar to read it."
        clickable_chart(figures.balance_chart(opinions), caption, "balance", open_bar, alt=caption)
        st.caption(md(tables.sentiment_note(opinions)))
    with listed, st.container(gap="xsmall"):
        balances, labels = opinions.balances, study.clustering.labels
        themes = {n: labels[n] for n in sorted(labels, key=lambda n: -balances[n].complaint_share)}
        with st.container(horizontal=True, vertical_alignment="bottom"):
            number = view_state.choice(st.selectbox, "cluster", "Theme", themes, width="stretch")
            side = view_state.choice(st.segmented_control, "side", "Show", _SIDES)
        rows = opinions.rows_on(number, side)
        if not len(rows):
            st.caption("This theme has no such statement.")
            return
        people = len(opinions.respondents.behind(rows))
        st.caption(f"From {people:,} of the respondents. Correct a sentiment with its buttons.")
        document_list(study, rows, "opinions", identity=f"{number}-{side}", correctable=True)


def show_drivers(study: Study, drivers: Drivers) -> None:
    if drivers.drivers:
        caption = figures.driver_caption(drivers)
        show_chart(figures.driver_chart(drivers), caption, "drivers", alt=caption)
    st.caption(md(tables.drivers_note(drivers)))
    if drivers.drivers:
        show_table(study, tables.driver_table(drivers), "drivers")


def show_table(study: Study, table: pd.DataFrame, content: str) -> None:
    shares = [name for name in table if name.startswith("%")]
    formats = dict.fromkeys(table.select_dtypes(float), "%.2f") | dict.fromkeys(shares, "%.1f%%")
    st.dataframe(
        table.assign(**{name: 100 * table[name] for name in shares}),
        hide_index=True,
        placeholder="",
        column_config={n: st.column_config.NumberColumn(format=f) for n, f in formats.items()},
    )
    offer_csv(table, study, content)
