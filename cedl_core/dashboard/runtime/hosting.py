"""How this server was started. It travels in the environment, so `streamlit run` can say it too."""

import os
from pathlib import Path

import streamlit as st

from cedl_core.samples import Sample, list_samples

SERVE = "CEDL_SERVE"
SAMPLES = "CEDL_SAMPLES"
LOOPBACK = ("localhost", "127.0.0.1")


def serves_others() -> bool:
    """Also true, unasked, of a server that other machines could reach."""
    own = {*LOOPBACK, "::1"}
    hosts = st.get_option("server.allowedHosts")
    private = st.get_option("server.address") in own and hosts and own.issuperset(hosts)
    return bool(os.environ.get(SERVE)) or (st.runtime.exists() and not private)


def offered_samples() -> dict[str, Sample]:
    folder = os.environ.get(SAMPLES)
    return {sample.key: sample for sample in list_samples(Path(folder) if folder else None)}
