import shutil
import socket

import huggingface_hub
import numpy as np
import onnxruntime
import pytest

from cedl_core import CEDL, Settings, cli
from cedl_core.arrays import unit_rows
from cedl_core.evaluation.measures import f_measure
from cedl_core.methods import run
from cedl_core.runtime.errors import EncoderUnavailableError
from cedl_core.runtime.progress import silent
from cedl_core.text import vectoriser
from cedl_core.text.embeddings.encoder import (
    MODEL_FILE,
    TOKENIZER_FILE,
    encoder_folder,
    load_encoder,
)
from tests.planted import planted

TEXTS = ["The bank raised its rates.", "Borrowing costs went up.", "A comet passed. " * 200]


def test_like_texts_are_near_and_a_vector_does_not_depend_on_its_company():
    vectors = load_encoder(None).separately(TEXTS)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    assert np.array_equal(load_encoder(None).separately(TEXTS[::-1])[::-1], vectors)


def test_texts_that_share_a_call_get_what_the_published_model_gives_each_alone():
    texts = [
        f"{who} {what}" for who in ("cats", "banks", "we") for what in ("sleep", "fail", "won")
    ]
    encoder = load_encoder(None)
    published = onnxruntime.InferenceSession(encoder_folder(silent) / MODEL_FILE)
    rows = np.array(encoder._token_ids(texts))  # They are all of one length.

    def vectors(ids):
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return unit_rows(published.run(None, inputs)[0].mean(axis=1))

    alone = np.vstack([vectors(ids[None]) for ids in rows])
    assert np.array_equal(encoder.separately(texts), alone)
    assert np.array_equal(encoder.together(texts), vectors(rows))
    assert not np.array_equal(alone, vectors(rows))


def test_once_the_encoder_is_here_nothing_touches_the_network(monkeypatch):
    encoder_folder(silent)
    attempts = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: attempts.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address))
    assert len(CEDL(k=3).fit(planted()[0]).cluster_labels_) == 3
    assert attempts == []


def test_the_encoder_loads_from_a_folder(tmp_path):
    folder = shutil.copytree(encoder_folder(silent), tmp_path / "copy")
    vectors = load_encoder(str(folder)).separately(TEXTS)
    assert np.array_equal(vectors, load_encoder(None).separately(TEXTS))


def test_a_failed_download_says_why_and_never_switches_silently(monkeypatch, tmp_path):
    def refuse(*_, **__):
        raise OSError("the proxy said no")

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(EncoderUnavailableError, match=r"the proxy said no.*words only"):
        CEDL().fit(planted()[0])
    assert len(CEDL(k=3, words_only=True).fit(planted()[0]).cluster_labels_) == 3


@pytest.mark.parametrize("name", [MODEL_FILE, TOKENIZER_FILE])
def test_a_damaged_cached_file_is_named_or_fetched_again(name, monkeypatch, tmp_path):
    intact, expected = encoder_folder(silent), load_encoder(None).separately(TEXTS)
    cached = shutil.copytree(intact, tmp_path.joinpath(*intact.parts[-3:]))
    with (cached / name).open("r+b") as file:
        file.seek(400_000)
        file.write(bytes(1000))

    def refuse(*_, **__):
        raise OSError("offline")

    def fetch(repository, asked, force_download, **_):
        if force_download:
            shutil.copyfile(intact / asked, cached / asked)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(EncoderUnavailableError, match=f"{(cached / name).name} is damaged"):
        load_encoder(None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
    assert np.array_equal(load_encoder(None).separately(TEXTS), expected)


def test_a_damaged_copy_in_a_folder_is_named(tmp_path):
    folder = shutil.copytree(encoder_folder(silent), tmp_path / "copy")
    (folder / MODEL_FILE).write_bytes(b"<html>Sign in</html>")
    with pytest.raises(EncoderUnavailableError, match="copy could not be loaded"):
        load_encoder(str(folder))


def test_a_study_finds_a_relative_encoder_from_another_folder(tmp_path, monkeypatch):
    shutil.copytree(encoder_folder(silent), tmp_path / "models" / "mini")
    for name, seed in (("old.csv", 0), ("new.csv", 1)):
        texts = planted((8, 8, 8), seed=seed)[0]
        (tmp_path / name).write_text("\n".join(["text", *texts]), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    saving = ["--encoder", "models/mini", "--save", "study.cedl", "--out", "old-out.csv"]
    assert cli.main(["cluster", "old.csv", "-k", "3", *saving]) == 0
    monkeypatch.chdir(tmp_path / "models")
    assert cli.main(["assign", "../study.cedl", "../new.csv", "--out", "new-out.csv"]) == 0


def test_texts_encoded_together_are_nearly_as_alone_whatever_their_order():
    texts, encoder = planted()[0], load_encoder(None)
    together = encoder.together(texts)
    assert np.vecdot(together, encoder.separately(texts)).min() > 0.98
    assert np.array_equal(encoder.together(texts[::-1])[::-1], together)


def test_of_many_short_texts_half_of_the_others_are_encoded_and_all_are_placed(monkeypatch):
    texts, topics = planted((120, 120, 120))
    encoded, real = [], vectoriser._encode_part
    monkeypatch.setattr("cedl_core.text.embeddings.projection._WORTH_PREDICTING", 100)
    monkeypatch.setattr(
        vectoriser, "_encode_part", lambda *given: encoded.extend(given[-1]) or real(*given)
    )
    found = run(texts, Settings(k=3, landmarks=120)).clustering
    assert 200 < len(encoded) <= 120 + 240 // 2
    assert f_measure(topics, found.assignments) == 1
