"""The link that a starting dashboard prints and opens. It carries the owner's secret."""

import html
import webbrowser
from contextlib import suppress
from threading import Thread

import streamlit as st
from streamlit.web.server.server_util import get_display_address, get_url

from cedl_core.app_folder import home_folder
from cedl_core.dashboard.runtime.hosting import serves_others
from cedl_core.dashboard.runtime.security import TOKEN, owner_secret
from cedl_core.runtime.atomic import written
from cedl_core.runtime.errors import CedlError


def announce() -> None:
    """Stands in for Streamlit's greeting, which asks outside hosts for this machine's address."""
    host = get_display_address(st.get_option("server.address") or "localhost")
    url = get_url(f"[{host}]" if ":" in host else host)
    if serves_others():
        names = ", ".join(st.get_option("server.allowedHosts")) or "any name"
        print(f"CEDL is serving at {url}. Visitors may come by: {names}.", flush=True)
        return
    link = f"{url}/?{TOKEN}={owner_secret()}"
    print(f"CEDL is running. This link to your studies is private:\n\n  {link}\n", flush=True)
    if not st.get_option("server.headless"):
        Thread(target=_open, args=(link,), daemon=True).start()


def _open(link: str) -> None:
    """By way of a private file, for every account can read a browser's arguments."""
    page = home_folder() / "open-cedl.html"
    target = html.escape(link)
    with suppress(CedlError):  # The link has been printed.
        with written(page, private=True) as file:
            file.write(
                f'<!doctype html><meta http-equiv="refresh" content="0; url={target}">'
                f'<a href="{target}">Open CEDL</a>'.encode()
            )
        webbrowser.open(page.as_uri())
