"""The searches that this study has seen, so that their curves can be overlaid."""

from dataclasses import dataclass
from math import nan

import pandas as pd
import streamlit as st

from cedl_core.cocluster.evolution import Curves
from cedl_core.cocluster.trace import GeneticTrace, curve_notes
from cedl_core.dashboard.runtime.state import current_session, use_settings
from cedl_core.dashboard.widgets.charts import show_chart
from cedl_core.figures.coclustering import diversity_chart, fitness_chart
from cedl_core.settings import DECLARATIONS, Settings
from cedl_core.study import Study, StudyRun

_MEMO, _KEPT = "genetic-searches", 6
_ALWAYS_LISTED = ("population", "crossover", "mutation")


@dataclass(frozen=True, eq=False)
class Search:
    """Enough of a run to compare it, after the study has replaced it with the next."""

    number: int
    settings: Settings
    values: dict[str, object]
    curves: Curves
    found: int
    """How many co-clusters."""
    tau_b: float
    stopped: bool

    @property
    def name(self) -> str:
        return f"Run {self.number}" + " (stopped)" * self.stopped


def searches(study: Study) -> list[Search]:
    """The current one first, then the latest. One that was stopped and went on is one search."""
    seen = current_session().memo.setdefault(_MEMO, {})
    for entry in study.runs:
        if entry.id not in _forgotten() and entry.run.settings not in seen:
            _remember(seen, entry)
    if not _remember(seen, study.current):
        return []
    return list(reversed(seen.values()))[:_KEPT]


def show_curves(found: list[Search], trace: GeneticTrace) -> None:
    """`trace` is that of the first search."""
    runs = {each.name: each.curves for each in found}
    left, right = st.columns([3, 2], gap="medium")
    with left:
        caption = "Solid: the best candidate. Dotted: the mean."
        if any(curves.search.any() for curves in runs.values()):
            caption += " The paper preset starts afresh for each co-cluster."
        caption = " ".join([caption, *curve_notes(trace, found[0].settings)])
        show_chart(fitness_chart(runs, found[0].tau_b), caption, key="fitness")
    with right:
        caption = "The share of genes that differ from the best candidate's. Near 0, all are alike."
        show_chart(diversity_chart(runs), caption, key="diversity")


def show_comparison(found: list[Search]) -> None:
    if len(found) == 1:
        st.caption(
            "Change the population, crossover or mutation in the sidebar, and the new run is "
            "drawn over this one."
        )
        return
    table, decimals = _differences(found), st.column_config.NumberColumn(format="%.3f")
    scores = [name for name in table if name.startswith("τ_b of ")]
    st.dataframe(table, column_config=dict.fromkeys(scores, decimals), placeholder="–")
    if len(scores) > 1:
        st.caption("Fewer co-clusters give a higher τ_b, so compare runs only within one column.")
    with st.container(horizontal=True, gap="xsmall"):
        for earlier in (each for each in found[1:] if not each.stopped):
            label = f"Back to run {earlier.number}"
            st.button(label, on_click=use_settings, args=(earlier.settings,))
        st.button("Clear earlier runs", on_click=_forget, type="tertiary")


def _remember(seen: dict[Settings, Search], entry: StudyRun) -> bool:
    """As the latest search, if the run had one."""
    settings, fitted = entry.run.settings, entry.run.clustering
    if not isinstance(trace := fitted.trace, GeneticTrace) or not len(trace.curves.best):
        return False
    number = seen.pop(settings).number if settings in seen else len(seen) + 1
    values = {name: fitted.resolved.get(name, getattr(settings, name)) for name in DECLARATIONS}
    outcome = trace.blocks.count, trace.tau_b(settings.direction), trace.stopped
    seen[settings] = Search(number, settings, values, trace.curves, *outcome)
    return True


def _differences(found: list[Search]) -> pd.DataFrame:
    columns: dict[str, list[object]] = {
        declared.title: [_shown(each.values[name]) for each in found]
        for name, declared in DECLARATIONS.items()
        if name in _ALWAYS_LISTED or len({getattr(each.settings, name) for each in found}) > 1
    }
    columns["Generations"] = [each.curves.generations for each in found]
    for count in sorted({each.found for each in found}):
        scores = [each.tau_b if each.found == count else nan for each in found]
        columns[f"τ_b of {count} co-cluster{'s' * (count > 1)}"] = [*scores]
    return pd.DataFrame(columns, index=[each.name for each in found])


def _shown(value: object) -> str:
    return ", ".join(value) if isinstance(value, tuple) else "off" if value is None else str(value)


def _forgotten() -> set[str]:
    return current_session().memo.setdefault(f"{_MEMO}-forgotten", set())


def _forget() -> None:
    session = current_session()
    session.memo.pop(_MEMO, None)
    _forgotten().update(entry.id for entry in (session.study.runs if session.study else ()))
