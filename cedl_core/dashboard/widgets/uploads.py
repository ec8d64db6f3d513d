"""A file uploader that hands its files over and is empty again."""

from collections.abc import Callable
from typing import Any, cast

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx


def file_drop(
    label: str, key: str, take: Callable[[tuple[tuple[str, bytes], ...]], None], **options: Any
) -> None:
    """`take` gets each file's name and content. No type is refused here: its reader says why."""
    turn = st.session_state.get(f"{key}-turn", 0)

    def hand_over() -> None:
        files = st.session_state[f"{key}-{turn}"]
        if not files:
            return
        st.session_state[f"{key}-turn"] = turn + 1
        if context := get_script_run_ctx():  # Streamlit would keep them until the session ends.
            kept = cast(MemoryUploadedFileManager, context.uploaded_file_mgr)
            for file in files:
                kept.remove_file(context.session_id, file.file_id)
        take(tuple((file.name, file.getvalue()) for file in files))

    st.file_uploader(
        label,
        accept_multiple_files=True,
        key=f"{key}-{turn}",
        on_change=hand_over,
        label_visibility="collapsed",
        **options,
    )
