from cedl_core.dashboard.runtime import security
from cedl_core.study import Rename, StudyStore
from tests.dashboard_driver import new_tab, session_of, settle

LINK = {"sample": "support_tickets", "k": "5", "words_only": "true"}


def offers_an_encoder(tab):
    tab.session_state["fold-More settings"] = True
    return "Sentence encoder" in [each.label for each in tab.run().selectbox]


def test_a_visitor_follows_a_link_with_a_visitors_studies_and_limits():
    visitor = settle(new_tab(owner=False, **LINK))
    session_of(visitor).study.apply(Rename(0, "Mine"))
    assert not offers_an_encoder(visitor)
    assert StudyStore().list() == []
    assert len(StudyStore(visitor.session_state["visitor"]).list()) == 1
    assert offers_an_encoder(settle(new_tab(**LINK)))


def test_a_damaged_secret_admits_nobody_and_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setenv("CEDL_HOME", str(tmp_path))
    (tmp_path / "owner-secret").write_bytes(b"")
    assert not any(map(security.is_owner_secret, ["", None, "é" * 48]))
    assert security.is_owner_secret((tmp_path / "owner-secret").read_text(encoding="ascii"))


def test_the_owner_gets_in_where_nothing_can_be_written(tmp_path, monkeypatch, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CEDL_HOME", str(tmp_path / "file"))
    assert security.is_owner_secret(security.owner_secret())
    assert "lasts only until CEDL stops" in caplog.text
