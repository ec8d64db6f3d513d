"""A label and phrases for rows that a user has chosen."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from cedl_core.arrays import Matrix, unit_rows
from cedl_core.labelling.data import saying_more, word_sets
from cedl_core.labelling.funnel import as_said
from cedl_core.labelling.usage import Usage, WordUsage
from cedl_core.study.edits.of_rows import MakeCluster, checked_rows
from cedl_core.study.model import Study
from cedl_core.text.phrases.candidates import find_candidates

_MOST_DOCUMENTS = 500
_CANDIDATES = 200
_RUNNERS_UP = 8
_FAVOUR_FOR_PHRASES = 1.6
"""A phrase says more than its commonest word, though fewer documents hold it."""


def suggest_cluster(study: Study, rows: ArrayLike) -> MakeCluster:
    """The edit that makes a cluster of the rows, named by what sets them apart."""
    entry, rows = study.current, checked_rows(rows, len(study.corpus))
    features, clustering = entry.run.features, entry.clustering
    sample = np.unique(features.documents.of_row[rows])[:_MOST_DOCUMENTS]
    texts = [study.corpus.texts[row] for row in features.documents.rows[sample]]
    tokens = features.vectoriser.read(texts)
    fallback = MakeCluster(rows, f"cluster {clustering.next_number}")
    if not tokens.has_words.any():
        return fallback
    settings = replace(entry.run.settings, preset="default", m=_CANDIDATES)
    candidates = find_candidates(replace(features, landmark_tokens=tokens), settings)

    inside = _share(candidates.counts)
    everywhere = _share(candidates.pool.count(features.landmark_tokens))
    usual = everywhere + 1 / len(features.landmarks)
    centre = unit_rows(features.vectors.embeddings[sample].sum(axis=0, keepdims=True))[0]
    closeness = (1 + candidates.vectors.embeddings @ centre) / 2
    several = np.diff(candidates.vectors.counts.indptr) > 1
    scores = inside * np.log1p(inside / usual) * closeness * _FAVOUR_FOR_PHRASES**several

    words = WordUsage(tokens, np.ones(len(tokens), np.int64), features.vectoriser.vocabulary)
    usage = Usage(words, candidates).among(np.arange(len(tokens)))
    best = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    best, reworded, _ = as_said(usage, best, candidates.pool.texts)
    phrases = [reworded.get(each, text) for each, text in enumerate(candidates.pool.texts)]
    taken = {label.casefold() for label in clustering.labels.values()}
    ranked = [
        each
        for each in best.tolist()
        if phrases[each].casefold() not in taken and not clustering.bans.forbid(phrases[each])
    ]
    if not ranked:
        return fallback
    further = tuple(
        phrases[each] for each in saying_more(ranked[1:], ranked[:1], word_sets(candidates))
    )
    label, *runners_up = dict.fromkeys(phrases[each] for each in ranked[: 1 + _RUNNERS_UP])
    return MakeCluster(rows, label, further, tuple(runners_up))


def _share(counts: csr_array) -> Matrix:
    """Of the documents that hold each phrase."""
    return counts.sign().sum(axis=0) / counts.shape[0]
