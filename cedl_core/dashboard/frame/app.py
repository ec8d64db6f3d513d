"""What surrounds every page: the bar of pages, the sidebar and the state of the run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import streamlit as st

from cedl_core.dashboard.frame.sidebar import show_sidebar
from cedl_core.dashboard.frame.status import show_status
from cedl_core.dashboard.runtime import view_state
from cedl_core.dashboard.runtime.address import arriving_address, follow_address, update_address
from cedl_core.dashboard.runtime.background import MOMENT, whole_page
from cedl_core.dashboard.runtime.jobs import for_the_user
from cedl_core.dashboard.runtime.saving import keep_saved
from cedl_core.dashboard.runtime.state import current_session, hold_connection
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.runtime.errors import CedlError

_HERE = Path(__file__).parent


@whole_page()
def run_app(groups: Mapping[str, Sequence[st.Page]]) -> None:
    st.set_page_config(page_icon=_HERE / "icon.svg", layout="wide", initial_sidebar_state=310)
    page = st.navigation(groups, position="hidden")
    st.set_page_config(page_title=f"{page.title} · CEDL")
    st.html(_HERE / "style.css")
    st.logo(_HERE / "logo.svg", icon_image=_HERE / "icon.svg")
    _show_pages(groups)
    asked = arriving_address()
    with st.container(key="status"):
        with _explained():
            follow_address()
        session = current_session()
        hold_connection(session)
        view_state.turn_to(page.url_path, asked)
        with _explained():
            keep_saved(session)
        session.advance(MOMENT)
        show_status(session)
    update_address(session)
    with _explained():
        show_sidebar(session)
    with _explained():
        page.run()
    with suppress(CedlError):  # A failure to save has been shown above.
        keep_saved(session)


@whole_page()
def recover(error: Exception) -> bool:
    """Stands in for a traceback where a callback fails, before any page is drawn."""
    _show_error(error)
    st.button("Continue", type="primary")
    return True


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        _show_error(error)


def _show_error(error: Exception) -> None:
    st.error(md(for_the_user(error)), icon=":material/error:")


def _show_pages(groups: Mapping[str, Sequence[st.Page]]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", key="pages"):
        for group, pages in groups.items():
            st.html(f'<span class="cedl-group">{group}</span>', width="content")
            for page in pages:
                st.page_link(page)
        st.html(_HERE / "history.html", width="content", unsafe_allow_javascript=True)
