"""What a session works out while nobody waits for it."""

from threading import Event

from cedl_core import methods
from cedl_core.dashboard.runtime.sessions import Session, Sessions
from tests.dashboard_driver import PATIENCE
from tests.study.studies import new_study


def test_the_next_level_is_ready_before_it_is_asked_for(monkeypatch):
    study, done = new_study(), Event()
    session = Session(Sessions(), study, study.current.run.settings, None)
    k = study.clustering.finer_k or study.clustering.broader_k
    session.look_ahead(afterwards=done.set)
    assert done.wait(PATIENCE)
    monkeypatch.delattr(methods, "cluster")
    session.change(k=k)
    session.advance(PATIENCE)
    assert (session.error, len(study.clustering.clusters)) == (None, k)
