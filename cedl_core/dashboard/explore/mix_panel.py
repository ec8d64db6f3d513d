"""Each long document's mix of clusters, when the rows are its passages."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cedl_core.corpus.passages import DOCUMENT_NUMBER, document_mix, document_names
from cedl_core.dashboard.explore.view import View
from cedl_core.dashboard.widgets.charts import show_chart
from cedl_core.figures.document_mix import mix_bars
from cedl_core.study import Study

_PER_PAGE = 10


def mix_panel(study: Study, view: View, tools: DeltaGenerator) -> None:
    mix = document_mix(study.corpus, study.clustering)
    pages = -(-len(mix) // _PER_PAGE)
    page = tools.pagination(pages, max_visible_pages=5, width=260, key=f"mix-page-{study.id}")
    shown, key = mix.iloc[(page - 1) * _PER_PAGE : page * _PER_PAGE], f"mix-{view.picks}"
    show_chart(
        mix_bars(shown, document_names(study.corpus), study.clustering.labels),
        "Each bar is a document, split by how much of its text is in each cluster. Click a part "
        "to read those passages.",
        key,
        on_select=partial(_picked, study, view, shown.index, key),
        selection_mode="points",
        alt="Each document's mix of clusters",
    )


def _picked(study: Study, view: View, documents: pd.Index, key: str) -> None:
    for bar in st.session_state[key]["selection"]["points"][-1:]:
        view.pick(np.flatnonzero(study.corpus.table[DOCUMENT_NUMBER] == documents[int(bar["y"])]))
        view.show(int(np.ravel(bar["customdata"])[0]))
