"""The dashboard's pages. Run it with `cedl` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from cedl_core.app_folder import APP_FOLDER
from cedl_core.dashboard.frame.app import recover, run_app
from cedl_core.dashboard.runtime.downloads import UncompressedDownloads
from cedl_core.dashboard.runtime.security import PrivacyMiddleware
from cedl_core.dashboard.runtime.server import lifespan

PAGES = {
    "Work": {
        "corpus": "Corpus",
        "explore": "Explore",
        "codes": "Codes",
        "opinions": "Opinions",
        "trends": "Trends",
    },
    "Tune": {
        "similarity": "Similarity",
        "labels": "Labels",
        "quality": "Quality",
        "coclustering": "Co-clustering",
        "compare": "Compare",
    },
    "Learn": {"how_it_works": "How it works"},
}


def main() -> None:
    run_app(
        {
            group: [
                st.Page(APP_FOLDER / "pages" / f"{name}.py", title=title)
                for name, title in pages.items()
            ]
            for group, pages in PAGES.items()
        }
    )


app = st.App(
    main,
    lifespan=lifespan,
    middleware=[Middleware(PrivacyMiddleware), Middleware(UncompressedDownloads)],
    on_script_error=recover,
)
