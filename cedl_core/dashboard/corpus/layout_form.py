"""Lets the user correct how the files were read."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from cedl_core.corpus import Layout
from cedl_core.dashboard.corpus.loading import follow_reading_again, load_files
from cedl_core.dashboard.corpus.origin import Files

_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}
_LINES = {True: "On: one document a line", False: "Off: one document a file"}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "gb18030": "Chinese (GB18030)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
}


def layout_form(
    key: str, files: Files, given: Mapping[str, Any], found: Layout | None, corrects: bool
) -> None:
    """A field left empty is found from the files. `found` is None if they could not be read."""
    if corrects:
        # Above the fields: the form may stand at the very foot of the window.
        with st.container():
            follow_reading_again()
    with st.form(key, border=False):
        options: dict[str, Any] = {}
        with st.container(horizontal=True):
            options["header_row"] = st.number_input(
                "Header row",
                min_value=0,
                value=given.get("header_row"),
                placeholder=_found(found and found.header_row),
                help="The row that has the column names, counted from 1; 0 if there is none.",
            )
            options["separator"] = _choice("Separator", _SEPARATORS, given, found, free=True)
            sheets = {sheet: sheet for sheet in found.sheets} if found else {}
            if sheets or not found:
                options["sheet"] = _choice("Sheet", sheets, given, found, free=not found)
            options["lines"] = _choice("Lines", _LINES, given, found, free=False)
            if not found or found.encoding:
                options["encoding"] = _choice("Encoding", _ENCODINGS, given, found, free=True)
            if not found:
                text = st.text_input("Text column", given.get("text"), placeholder=_found(None))
                options["text"] = text or None
        if st.form_submit_button("Read again"):
            load_files(files, options, corrects)
            st.rerun()


def _choice(
    label: str, names: dict[Any, str], given: Mapping[str, Any], found: Layout | None, free: bool
) -> Any:
    chosen, used = given.get(label.lower()), getattr(found, label.lower(), None)
    values = list(dict.fromkeys([*names, *([] if chosen is None else [chosen])]))
    return st.selectbox(
        label,
        values,
        index=None if chosen is None else values.index(chosen),
        format_func=lambda value: names.get(value, value),
        placeholder=_found(names.get(used, used)),
        accept_new_options=free,
    )


def _found(value: object) -> str:
    return "Automatic" if value is None else f"Found: {value}"
