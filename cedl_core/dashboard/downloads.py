"""The download menu. A file is built only when its button is clicked."""

import re
from functools import partial
from pathlib import Path

import streamlit as st

from cedl_core.corpus import FILE_TYPES
from cedl_core.dashboard.crosstab_choice import chosen_crosstabs, crosstab_list
from cedl_core.dashboard.quote_review import review_quotes
from cedl_core.dashboard.safe_text import md
from cedl_core.export.findings import Findings
from cedl_core.export.formats import FORMATS
from cedl_core.export.table import renaming_notes
from cedl_core.study import Study

_STYLE = Path(__file__).with_suffix(".css")
_LONGEST_STEM = 60


def download_menu(study: Study) -> None:
    """What the files will say about people is in view beside their buttons."""
    findings = Findings.of(study, chosen_crosstabs(study.corpus))
    menu = st.popover("Download", icon=":material/download:", key="download", on_change="rerun")
    with menu, st.container(key="download-menu"):
        st.html(_STYLE)
        files, quotes = st.columns([1, 2], gap="medium")
        with files, st.container(gap="xsmall"):
            _buttons(study, findings)
            crosstab_list(study.corpus)
        if menu.open and findings.quotes:
            with quotes:
                review_quotes(study, findings.quotes)


def _buttons(study: Study, findings: Findings) -> None:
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
