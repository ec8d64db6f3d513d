"""No text is encoded twice."""

import numpy as np
import pytest

from cedl_core import Settings, read_corpus
from cedl_core.cache import StageCache
from cedl_core.dashboard.runtime.sessions import Session, Sessions
from cedl_core.methods import run
from cedl_core.study import Study
from cedl_core.study.storage.file import open_study, save_study
from cedl_core.text import vectoriser
from cedl_core.text.embeddings import projection
from tests.planted import planted

TEXTS = [*planted((20, 20, 20))[0], "Zebra sent a late parcel."]
THINGS = ("Rechnung", "Lieferung", "Antwort", "Bestellung")
GERMAN = [f"Die {each} ist nicht pünktlich gekommen" for each in THINGS]


@pytest.fixture
def encoded(monkeypatch):
    texts, real = [], vectoriser._encode_part
    monkeypatch.setattr(
        vectoriser, "_encode_part", lambda *given: texts.extend(given[-1]) or real(*given)
    )
    return texts


@pytest.mark.parametrize("is_large", [False, True])
def test_another_stop_list_encodes_only_the_texts_that_it_changes(encoded, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr(projection, "_MOST_TOKENS", 5)
        monkeypatch.setattr(projection, "_ENCODED_WORDS", 20)
    cache, given = StageCache(), {"k": 3, "landmarks": 58 if is_large else None}
    run(TEXTS, Settings(**given), cache)
    again = run(TEXTS, Settings(stop_words=("zebra",), **given), cache).features
    assert len(set(encoded)) == len(encoded) > 50
    fresh = run(TEXTS, Settings(stop_words=("zebra",), **given)).features
    assert np.array_equal(again.vectors.embeddings, fresh.vectors.embeddings)


def test_what_words_add_to_a_foreign_text_is_not_taken_for_its_encoding():
    cache, settings = StageCache(), Settings(k=3, stop_words=("zebra",))
    assert run(TEXTS + GERMAN, Settings(k=3), cache).features.vectoriser.minority_axes is not None
    again, fresh = (run(TEXTS + GERMAN, settings, each).features for each in (cache, None))
    assert np.array_equal(again.vectors.embeddings, fresh.vectors.embeddings)


def test_a_reopened_study_keeps_its_encodings(encoded, tmp_path):
    (tmp_path / "in.csv").write_text("\n".join(["text", *(f'"{each}"' for each in TEXTS)]))
    study = Study(read_corpus(tmp_path / "in.csv"))
    study.add(run(study.corpus, Settings(k=3)))
    save_study(study, tmp_path / "a.cedl")
    encoded.clear()
    session = Session(Sessions(), open_study(tmp_path / "a.cedl"), Settings(k=3), None)
    for changes in ({"k": 2}, {"a": 0.5}, {"stop_words": ("zebra",)}):
        session.change(**changes)
        session.advance(patience=120)
        assert session.study.current.run.settings == session.settings
    assert encoded == ["sent late parcel"]
