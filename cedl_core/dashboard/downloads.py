"""The download menu. A file is built only when its button is clicked."""

from functools import partial

import streamlit as st

from cedl_core.export.findings import Findings
from cedl_core.export.formats import FORMATS
from cedl_core.study import Study


def download_menu(study: Study) -> None:
    findings = Findings(study.corpus, study.clustering, study.current.run.settings)
    with st.popover("Download", icon=":material/download:"):
        for each in FORMATS.values():
            st.download_button(
                each.title,
                partial(each.content, findings),
                file_name=f"clusters{each.suffix}",
                mime=each.media_type,
                help=each.help,
                on_click="ignore",
                key=f"download_{each.suffix.lstrip('.')}",
                width="stretch",
            )
