"""What did you read from my files?"""

import streamlit as st

from cedl_core.dashboard.hosting import offered_samples
from cedl_core.dashboard.page import heading
from cedl_core.dashboard.runs import sample_corpus
from cedl_core.dashboard.state import open_corpus

heading("Corpus")
for sample in offered_samples().values():
    if st.button(sample.title):
        open_corpus(sample_corpus(sample), sample=sample.key)
        st.rerun()
