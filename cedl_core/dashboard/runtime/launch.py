"""Starts the dashboard."""

import os
from collections.abc import Sequence
from pathlib import Path

from streamlit.web.cli import main as streamlit

from cedl_core.app_folder import APP_FOLDER
from cedl_core.dashboard.runtime.hosting import LOOPBACK, SAMPLES, SERVE
from cedl_core.samples import list_samples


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
    streamlit(["run", str(APP_FOLDER / "app.py"), *options], standalone_mode=False)
