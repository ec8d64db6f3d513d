from threading import Event

import pytest

from cedl_core import methods
from cedl_core.cache import StageCache
from cedl_core.dashboard.runtime.sessions import SESSIONS
from cedl_core.runtime.progress import Step


class Gate:
    """Counts the dashboard's runs and, while shut, holds them at a stage that can be cancelled."""

    def __init__(self):
        self.open, self.runs = Event(), []
        self.open.set()


@pytest.fixture
def gate(monkeypatch):
    gate, run = Gate(), methods.run

    def gated(corpus, settings, cache, progress, **options):
        gate.runs.append(settings)
        while not gate.open.wait(0.01):
            progress(Step("Held at the gate", 0.5))
        return run(corpus, settings, cache, progress, **options)

    monkeypatch.setattr(methods, "run", gated)
    monkeypatch.setattr(SESSIONS, "sample_cache", StageCache())
    SESSIONS._sample_jobs.clear()
    yield gate
    gate.open.set()
