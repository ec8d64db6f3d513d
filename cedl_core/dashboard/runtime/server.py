"""Starts and stops the dashboard, and prints and opens the link with the owner's secret."""

import asyncio
import html
import os
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from threading import Thread, Timer

import streamlit as st
from streamlit.web.cli import main as streamlit
from streamlit.web.server.server_util import get_display_address, get_url

from cedl_core.app_folder import APP_FOLDER, home_folder
from cedl_core.dashboard.runtime.internals import ignore_stale_polls, release_memory
from cedl_core.dashboard.runtime.security import LOOPBACK, SERVE, TOKEN, owner_secret, serves_others
from cedl_core.runtime.atomic import written
from cedl_core.runtime.errors import CedlError
from cedl_core.samples import Sample, list_samples

SAMPLES = "CEDL_SAMPLES"
"""The environment variable that names a folder of further samples."""
_EXIT_SECONDS, _INTERRUPTED = 1.0, 130


def offered_samples() -> dict[str, Sample]:
    folder = os.environ.get(SAMPLES)
    return {sample.key: sample for sample in list_samples(Path(folder) if folder else None)}


def launch(
    port: int | None = None,
    samples: Path | None = None,
    serve: Sequence[str] = (),
    address: str | None = None,
) -> None:
    """Run until interrupted. `serve` has the host names by which other people will come.

    `address` is the interface to listen on: loopback, or when serving, all of them.
    """
    options = [] if port is None else [f"--server.port={port}"]
    if samples is not None:
        list_samples(samples)  # A bad folder is reported here, and not to each visitor.
        os.environ[SAMPLES] = str(samples.resolve())
    if serve:
        os.environ[SERVE] = "1"
        address = address or "0.0.0.0"
        options += ["--server.headless=true"]
        options += [f"--server.allowedHosts={host}" for host in (*serve, *LOOPBACK)]
    if address:
        options.append(f"--server.address={address}")
    streamlit(["run", str(APP_FOLDER / "app.py"), *options])


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    ignore_stale_polls()
    _announce()
    releasing = asyncio.create_task(release_memory())
    try:
        yield
    finally:
        releasing.cancel()
        # Python waits for an executor's threads at exit, and a job may take minutes to stop.
        deadline = Timer(_EXIT_SECONDS, os._exit, [_INTERRUPTED])
        deadline.daemon = True
        deadline.start()


def _announce() -> None:
    """Replaces Streamlit's greeting, which asks outside hosts for this machine's address."""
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
    """The link goes through a private file, since every user can read a browser's arguments."""
    page = home_folder() / "open-cedl.html"
    target = html.escape(link)
    with suppress(CedlError):  # The link has been printed.
        with written(page, private=True) as file:
            file.write(
                f'<!doctype html><meta http-equiv="refresh" content="0; url={target}">'
                f'<a href="{target}">Open CEDL</a>'.encode()
            )
        webbrowser.open(page.as_uri())
