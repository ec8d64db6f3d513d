"""A label and phrases for each co-cluster, from the terms that its own words make."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, eye_array, hstack, vstack

from cedl_core.arrays import Indices, Matrix, dense, membership
from cedl_core.clustering import Cluster
from cedl_core.preparation import Prepared
from cedl_core.text.features import Features
from cedl_core.text.phrases.candidates import Candidates

_MOST_PHRASES, _RUNNERS_UP, _SHORTLIST = 5, 8, 60
_BARE_WORD, _LONGER_PHRASE, _FOREIGN_WORDS = 0.6, 1.5, 0.3
"""A word that is no candidate reads less well than one that is, and a phrase better."""
_WORTH_JOINING = 1.1


@dataclass(frozen=True, eq=False)
class Terms:
    """The candidate phrases, then the words that are none."""

    origins: Indices
    """Each one's number for `ClusterUsage.term`."""
    holders: csc_array
    """Landmarks × terms."""
    words: list[frozenset[int]]
    appeal: Matrix
    """Clusters × terms: how well a term reads, and how much of it is the cluster's own words."""


def name_clusters(prepared: Prepared, groups: Indices, word_groups: Indices) -> list[Cluster]:
    """`groups` is by landmark and `word_groups` by vocabulary column, -1 outside the table.

    Where the candidates are the user's own, a bare word is only a last resort.
    """
    features, candidates, own = (
        prepared.features,
        prepared.candidates,
        bool(prepared.settings.phrases),
    )
    terms = _terms(features, candidates, membership(word_groups, int(groups.max()) + 1), own)
    weights = np.minimum(features.landmark_copies, 3)
    members = membership(groups) * weights
    hits = dense(members @ terms.holders)
    fit = 2 * hits / (members.sum(axis=1)[:, None] + weights @ terms.holders)
    scores = fit * terms.appeal
    clusters: list[Cluster] = []
    for number, ranked in enumerate(np.argsort(-scores, axis=1, kind="stable")[:, :_SHORTLIST]):
        ranked = ranked[scores[number, ranked] > 0]
        # A term names the cluster that it describes best, where it has a choice.
        ranked = ranked[np.argsort(scores[:, ranked].argmax(axis=0) != number, kind="stable")]
        usage = prepared.label_data.usage.among(np.flatnonzero(groups == number))
        texts = {term: usage.term(terms.origins[term]).text for term in ranked.tolist()}
        texts = {term: text for term, text in texts.items() if text}
        fresh = _saying_more(list(texts), terms)
        chosen = _label_terms(fresh, terms, number, weights * (groups == number), weights)
        label = _unused(", ".join(texts[term] for term in chosen) or "other", clusters)
        phrases = [texts[term] for term in fresh if term not in chosen][:_MOST_PHRASES]
        others = [text for text in dict.fromkeys(texts.values()) if text != label][:_RUNNERS_UP]
        clusters.append(Cluster(number, label, tuple(phrases), tuple(others)))
    return clusters


def _terms(features: Features, candidates: Candidates, owners: Matrix, own: bool) -> Terms:
    spellings, counts = features.vectoriser.vocabulary.spellings, features.landmark_vectors.counts
    parts = candidates.vectors.counts.sign()[: len(candidates)]
    alone = np.diff(parts.indptr) == 1
    bare = np.setdiff1d(np.unique(counts.indices), parts[alone].indices)
    parts = vstack([parts, eye_array(len(spellings), format="csr")[bare]], format="csr")
    reads = np.where(alone, 1, _LONGER_PHRASE), np.full(len(bare), 1e-3 if own else _BARE_WORD)
    owned = dense(owners @ parts.T) / np.diff(parts.indptr).clip(1)
    return Terms(
        np.concatenate([np.arange(len(candidates)), len(candidates) + bare]),
        csc_array(hstack([candidates.counts, counts[:, bare]]).sign()),
        [frozenset(each.tolist()) for each in np.split(parts.indices, parts.indptr[1:-1])],
        np.concatenate(reads) * (_FOREIGN_WORDS + (1 - _FOREIGN_WORDS) * owned),
    )


def _saying_more(ranked: list[int], terms: Terms) -> list[int]:
    """The terms that are at least half made of words that no better term has."""
    said: set[int] = set()
    fresh = []
    for term in ranked:
        if 2 * len(terms.words[term] - said) >= len(terms.words[term]):
            fresh.append(term)
            said |= terms.words[term]
    return fresh


def _label_terms(
    fresh: list[int], terms: Terms, number: int, members: Indices, weights: Indices
) -> list[int]:
    """The best term, and a second if the two pick out the cluster's documents clearly better."""

    def fit(chosen: list[int]) -> float:
        holds = terms.holders[:, chosen].sum(axis=1) > 0
        return 2 * (members @ holds) / (members.sum() + weights @ holds)

    first = fresh[:1]
    pairs = [
        [*first, term]
        for term in fresh[1 : 1 + _MOST_PHRASES]
        if terms.words[term].isdisjoint(terms.words[first[0]])
        and terms.appeal[number, term] >= _BARE_WORD * terms.appeal[number, first[0]]
    ]
    pair = max(pairs, key=fit, default=None)
    return pair if pair and fit(pair) >= _WORTH_JOINING * fit(first) else first


def _unused(label: str, clusters: list[Cluster]) -> str:
    taken = {cluster.label.casefold() for cluster in clusters}
    options = [label, *(f"{label} ({count})" for count in range(2, len(taken) + 2))]
    return next(each for each in options if each.casefold() not in taken)
