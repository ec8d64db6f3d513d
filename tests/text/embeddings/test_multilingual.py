import json
import socket

import numpy as np
import pytest

from cedl_core.methods import run
from cedl_core.runtime.errors import EncoderUnavailableError
from cedl_core.settings import Settings
from cedl_core.text.embeddings import encoder
from cedl_core.text.embeddings.encoder import (
    MULTILINGUAL_MODEL,
    encoder_folder,
    is_english_encoder,
    load_encoder,
)
from tests.text.languages.corpora import SKETCHES

needs_extra = pytest.mark.skipif(
    not encoder.has_multilingual_extra(), reason="needs the multilingual extra"
)


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.setattr(encoder, "has_multilingual_extra", lambda: False)
    with pytest.raises(EncoderUnavailableError, match=r"pip install .*\[multilingual\]"):
        run(SKETCHES["de"].texts(), Settings(encoder="sentence-transformers/all-MiniLM-L12-v2"))


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(EncoderUnavailableError, match="absent does not exist"):
        load_encoder(str(tmp_path / "absent"))


def test_a_folder_is_told_by_its_files(tmp_path):
    assert is_english_encoder(str(tmp_path))
    (tmp_path / "modules.json").write_text("[]", encoding="utf-8")
    assert not is_english_encoder(str(tmp_path))


def test_a_copy_of_the_english_encoder_is_not_applied_to_german():
    folder = str(encoder_folder(lambda step: None))
    result = run(SKETCHES["de"].texts(), Settings(k=2, encoder=folder))
    assert not result.features.vectoriser.encoded


@needs_extra
def test_topics_are_joined_across_languages():
    texts = [text for code in ("en", "fr", "de") for text in SKETCHES[code].texts()]
    result = run(texts, Settings(k=2, encoder=MULTILINGUAL_MODEL))
    assert result.features.vectoriser.encoded
    school, football = result.clustering.assignments.reshape(3, 2, -1).swapaxes(0, 1)
    assert abs(school.mean() - football.mean()) > 0.9


@needs_extra
def test_a_vector_does_not_depend_on_its_batch():
    encoder = load_encoder(MULTILINGUAL_MODEL)
    texts = ["Ein langer Satz über das Wetter. " * 40, "足球", "", "Une école."]
    together = encoder.separately(texts)
    alone = np.concatenate([encoder.separately([text]) for text in texts])
    np.testing.assert_allclose(together, alone, atol=1e-5)
    assert encoder.separately([]).shape == (0, together.shape[1])


@needs_extra
def test_a_cached_model_needs_no_network(monkeypatch):
    load_encoder(MULTILINGUAL_MODEL)
    encoder.transformer_encoder.cache_clear()
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise OSError("offline")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket.socket, "send", refuse)
    assert len(load_encoder(MULTILINGUAL_MODEL).together(["école"])) == 1
    assert not attempts


@needs_extra
def test_a_models_own_code_is_not_run(tmp_path):
    mark = tmp_path / "ran"
    (tmp_path / "own.py").write_text(
        f"open({str(mark)!r}, 'w').close()\nclass Own: ...\n", encoding="utf-8"
    )
    modules = [{"idx": 0, "name": "0", "path": "", "type": "own.Own"}]
    (tmp_path / "modules.json").write_text(json.dumps(modules), encoding="utf-8")
    with pytest.raises(EncoderUnavailableError, match="could not be loaded"):
        load_encoder(str(tmp_path))
    assert not mark.exists()
