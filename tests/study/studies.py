"""Small studies for the tests, and what must hold for any of them."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from cedl_core import Corpus, Settings, methods
from cedl_core.study import Study
from tests.planted import planted


def corpus_of(texts, topics=None):
    table = pd.DataFrame({"text": texts, "topic": topics or [""] * len(texts)}, dtype="str")
    return Corpus(table, ("text",), truth_column="topic", name="planted")


def words_only(k, method="cedl", **more):
    quick = {"population": 40} if method == "genetic" else {}
    return Settings(k=k, method=method, words_only=True, **quick, **more)


@cache
def _fitted(sizes, k, method, extra, depth):
    texts, topics = planted(sizes)
    corpus = corpus_of([*texts, *extra], [*topics, *["extra"] * len(extra)])
    return corpus, methods.run(corpus, words_only(k, method, depth=depth))


def new_study(sizes=(25, 25, 25, 25), k=4, method="cedl", extra=(), depth=1):
    corpus, run = _fitted(sizes, k, method, tuple(extra), depth)
    study = Study(corpus)
    study.add(run, 1.5)
    return study


def rows_about(study, topic):
    return np.flatnonzero(study.corpus.table["topic"] == topic)


def cluster_about(study, topic):
    return int(pd.Series(study.clustering.assignments[rows_about(study, topic)]).mode()[0])


def assert_coherent(clustering):
    numbers, main = set(clustering.labels), clustering.assignments
    assert set(main.tolist()) - {-1} == numbers
    assert len({label.casefold() for label in clustering.labels.values()}) == len(numbers)
    assert set(clustering.reasons) == set(np.flatnonzero(main == -1).tolist())
    assert set(clustering.runners_up.tolist()) <= numbers | {-1}
    assert not ((clustering.runners_up == main) & (main != -1)).any()
    assert ((clustering.scores >= 0) & (clustering.scores <= 1)).all()
    assert not clustering.scores[main == -1].any()
    for row, further in clustering.also_in.items():
        assert main[row] != -1
        assert further
        assert len(set(further)) == len(further)
        assert set(further) <= numbers - {main[row]}
    assert all(main[row] != -1 for row in clustering.subtopics)
    assert set(clustering.definitions) <= numbers


def screen(clustering, rows=None):
    """All that pages show of a clustering, in a form that can be compared."""
    shown = clustering if rows is None else clustering.take(rows)
    arrays = [each.tolist() for each in (shown.assignments, shown.scores, shown.runners_up)]
    by_row = [dict(shown.also_in), dict(shown.reasons)]
    return clustering.clusters, dict(clustering.definitions), arrays, by_row


def assert_same(left, right):
    """To the last bit and type, however deep."""
    if isinstance(left, np.generic):
        left = left.item()
    assert type(left) is type(right)
    if isinstance(left, np.ndarray):
        np.testing.assert_array_equal(left, right, strict=True)
    elif issparse(left):
        assert_same(left.toarray(), right.toarray())
    elif isinstance(left, pd.DataFrame):
        pd.testing.assert_frame_equal(left, right)
    elif is_dataclass(left):
        for each in fields(left):
            assert_same(getattr(left, each.name), getattr(right, each.name))
    elif isinstance(left, Mapping):
        assert_same(list(left.items()), list(right.items()))
    elif isinstance(left, tuple | list):
        for pair in zip(left, right, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_equal(left, right)
