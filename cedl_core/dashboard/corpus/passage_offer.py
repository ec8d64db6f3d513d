"""One report or a handful is too few to cluster, but its passages are not."""

import streamlit as st

from cedl_core.dashboard.corpus.loading import is_loading, load_passages
from cedl_core.dashboard.widgets.page import CORPUS_PAGE
from cedl_core.study import Study, has_long_documents, is_passages

_FEW = 10


def offer_passages(study: Study) -> None:
    corpus = study.corpus
    if len(corpus) > _FEW or is_passages(corpus) or not has_long_documents(corpus) or is_loading():
        return
    count = "One long document is" if len(corpus) == 1 else f"{len(corpus)} documents are"
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"{count} too little to group. Look for the topics within?", width="stretch")
        if st.button("Cluster by passage", type="primary", key="offer-passages"):
            load_passages()
            st.switch_page(CORPUS_PAGE)
