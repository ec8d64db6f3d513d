"""The download menu. A file is built only when its button is clicked."""

import re
from functools import partial

import streamlit as st

from cedl_core.corpus import FILE_TYPES
from cedl_core.dashboard.safe_text import md
from cedl_core.dashboard.trends.choices import breakdowns_seen
from cedl_core.export.findings import Findings
from cedl_core.export.formats import FORMATS
from cedl_core.export.table import renaming_notes
from cedl_core.study import Study

_LONGEST_STEM = 60


def download_menu(study: Study) -> None:
    findings = Findings.of(study, breakdowns_seen(study))
    with st.popover("Download", icon=":material/download:", key="download"):
        for each in FORMATS.values():
            with st.container(gap="xxsmall"):
                st.download_button(
                    each.title,
                    partial(each.content, findings),
                    file_name=file_name(study, "clusters", each.suffix),
                    mime=each.media_type,
                    on_click="ignore",
                    key=f"download_{each.suffix.lstrip('.')}",
                    width="stretch",
                )
                st.caption(each.help)
        for note in renaming_notes(findings)[:1]:
            st.caption(md(note))


def file_name(study: Study, content: str, suffix: str) -> str:
    """After the study, in characters that every system allows."""
    stem = re.sub(rf"(\.({'|'.join(FILE_TYPES)}))+$", "", study.name, flags=re.IGNORECASE)
    words = re.split(r"[\s\x00-\x1f<>:\"/\\|?*.;%]+", f"{stem[:_LONGEST_STEM]} {content}")
    return "-".join(filter(None, words))[: 2 * _LONGEST_STEM] + suffix
