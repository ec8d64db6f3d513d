"""Features, model and trace are a cache: another release rebuilds them, and no row moves."""

import shutil
from dataclasses import replace
from hashlib import sha256

import numpy as np
import pytest

from cedl_core import Settings, methods
from cedl_core.cache import Stage
from cedl_core.preparation import Supplied, prepare
from cedl_core.runtime.errors import EncoderUnavailableError
from cedl_core.runtime.progress import silent
from cedl_core.study import Study, add_documents, assign, open_study, save_study
from cedl_core.study.storage import cache
from cedl_core.study.storage.rebuilding import _run_again
from cedl_core.text.embeddings.encoder import REVISION, encoder_folder
from cedl_core.text.embeddings.encoder_input import encoder_inputs
from tests.planted import planted
from tests.study.studies import corpus_of, new_study, rows_about, screen, words_only

PROBES = [
    "The nurses weren't helpful, and I don't know why. No complaints otherwise!",
    "See https://example.org/a?b=1 or mail a@example.org: PDF exports of Windows 10 fail (again).",
    "Nothing, all good. The football match didn't start; @handle #tag U.S. well-known cafés",
    " ".join(planted((6,))[0]),
]


def test_the_version_is_raised_with_any_change_to_what_is_cached():
    vectoriser = methods.run(PROBES, words_only(1)).features.vectoriser
    tokens = vectoriser.read(PROBES)
    layout = sorted((name, cache.field_names(kind)) for name, kind in cache.cached_types().items())
    reading = encoder_inputs(tokens), vectoriser.vocabulary.lemmas, REVISION
    digest = sha256(repr([layout, reading]).encode()).hexdigest()[:12]
    assert (cache.VERSION, digest) == (2, "ae498d9e2f06"), (
        "Raise cache.VERSION, and update both here."
    )


def from_another_release(study, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(cache, "VERSION", 0)
        save_study(study, tmp_path / "s.cedl")
    return open_study(tmp_path / "s.cedl")


@pytest.mark.parametrize("method", ["cedl", "genetic"])
def test_clusters_that_the_method_no_longer_finds_keep_their_rows(method, tmp_path, monkeypatch):
    study = new_study(method=method)
    run, swapped = study.current.run, np.array([1, 0, 2, 3])
    found = swapped[run.clustering.assignments]
    study.add(replace(run, clustering=replace(run.clustering, assignments=found)))
    opened = from_another_release(study, tmp_path, monkeypatch)
    assert screen(opened.clustering) == screen(study.clustering)
    later = corpus_of(*planted((5, 5, 5, 5), seed=2))
    homes = [found[rows_about(study, topic)[0]] for topic in later.table["topic"]]
    assert assign(opened, later).assignments.tolist() == homes
    trace = opened.clustering.trace
    if method == "cedl":
        assert trace.funnels[1].label == run.clustering.trace.funnels[0].label
    else:
        assert trace is None


def test_vectors_are_all_made_anew_also_those_of_added_rows(tmp_path, monkeypatch):
    study = new_study()
    add_documents(study, corpus_of(*planted((5, 5), seed=2)))
    features = study.current.run.features
    expected = features.vectors.embeddings.copy()
    features.vectors.embeddings[:] = 0
    opened = from_another_release(study, tmp_path, monkeypatch)
    np.testing.assert_allclose(opened.current.run.features.vectors.embeddings, expected, atol=1e-5)


def test_without_its_encoder_a_study_still_opens_and_says_so(tmp_path, monkeypatch):
    def missing(*given):
        raise EncoderUnavailableError("offline")

    study = Study(corpus_of(*planted((8, 8))))
    study.add(methods.run(study.corpus, Settings(k=2, m=10)))
    monkeypatch.setattr("cedl_core.text.features.load_encoder", missing)
    opened = from_another_release(study, tmp_path, monkeypatch)
    assert screen(opened.clustering) == screen(study.clustering)
    assert "words only" in opened.clustering.notes[-1]


def test_a_stopped_search_is_rebuilt_only_as_far_as_it_went(tmp_path, monkeypatch):
    study = Study(corpus_of(*planted((10, 10, 10))))
    settings = words_only(3, "genetic", preset="paper")
    prepared = prepare(study.corpus, settings, Stage(), Supplied(), offer_ks=False)
    study.add(methods.Run(settings, prepared.features, _run_again(prepared, 7)))
    trace = from_another_release(study, tmp_path, monkeypatch).clustering.trace
    assert (trace.stopped, trace.curves.generations) == (True, 7)


def test_a_study_whose_encoder_folder_is_gone_takes_rows_with_the_built_in_one(tmp_path):
    folder = shutil.copytree(encoder_folder(silent), tmp_path / "encoder")
    study = Study(corpus_of(*planted((8, 8))))
    study.add(methods.run(study.corpus, Settings(k=2, m=10, encoder=str(folder))))
    save_study(study, tmp_path / "s.cedl")
    shutil.rmtree(folder)
    opened = open_study(tmp_path / "s.cedl")
    placed = assign(opened, corpus_of(*planted((1, 1), seed=3))).assignments
    assert placed.tolist() == study.clustering.assignments[[0, 8]].tolist()
    assert "the built-in one" in opened.clustering.notes[-1]
