"""CEDL's five stages, in the paper preset, with what each one hands to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cedl_core import methods
from cedl_core.arrays import Indices, Matrix, dense
from cedl_core.cache import Stage
from cedl_core.cedl.coembedding import embedding_stage, similarity_steps
from cedl_core.cedl.labels import describe
from cedl_core.cedl.similarity import phrase_weights
from cedl_core.cedl.topic_phrases import discriminant_scores, fisher_boundaries
from cedl_core.cedl.verification import label_relevance
from cedl_core.clustering import Clustering
from cedl_core.kmeans import k_means
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.funnel import Funnel
from cedl_core.lesson.documents import document_name, ranked_phrases
from cedl_core.preparation import Prepared, Supplied, prepare
from cedl_core.settings import Settings
from cedl_core.text.vocabulary import tf_idf


@dataclass(frozen=True)
class Choices:
    """The settings of these names, but h1 and h2 are counts, which are easier to check by eye."""

    m: int = 15
    w1: float = 1.0
    w2: float = 1.0
    w3: float = 1.0
    h1: int = 7
    h2: int = 8
    l: int = 6
    k: int = 3
    a: float = 1.0
    m_star: int = 4


@dataclass(frozen=True, eq=False)
class Walk:
    """Documents are in the order typed. Those with no words, and repeats, are left out."""

    choices: Choices
    documents: dict[str, str]
    """Each one's text, by name."""
    ranked: pd.DataFrame
    """Every noun phrase, with its C-value."""
    phrases: tuple[str, ...]
    inputs: dict[str, pd.DataFrame]
    """X_dw, X_dp, X_pw and F_pd, as Eq. 2–4 take them."""
    similarities: dict[str, pd.DataFrame]
    """S0 to S."""
    places: pd.DataFrame
    """Z: the documents, then the phrases."""
    eigenvalues: Matrix
    groups: Indices
    """Each document's cluster by k-means."""
    boundaries: pd.DataFrame
    """W (Eq. 13), with b as its last row."""
    discriminants: pd.DataFrame
    """Phrases × those clusters (Eq. 14 before its sign)."""
    funnels: list[Funnel]
    common_words: list[Indices]
    """For each funnel, how many of its common words each phrase holds."""
    relevance: pd.DataFrame
    """Documents × those clusters: the cosine with the label."""
    result: pd.DataFrame
    """Each typed document's cluster before and after stage 5."""
    clustering: Clustering


def read(texts: Sequence[str], settings: Settings, stage: Stage) -> Prepared:
    return prepare(texts, settings, stage, Supplied(), offer_ks=False)


def walk(texts: Sequence[str], choices: Choices) -> Walk:
    prepared = read(texts, Settings(preset="paper"), Stage())
    ranked = ranked_phrases(prepared.features.landmark_tokens)
    prepared = _with_choices(prepared, choices, tuple(ranked["Phrase"][: choices.m]))
    settings, features = prepared.settings, prepared.features
    clustering, phrases = methods.cluster(prepared), prepared.candidates.pool.texts

    embedding = embedding_stage(prepared, choices.k, choices.l).embedding
    groups = k_means(embedding.documents, choices.k, settings.seed)
    label_data = prepared.label_data
    funnels = describe(embedding, groups, label_data, settings, np.arange(len(phrases)))

    order, rows = np.argsort(features.landmark_rows), np.sort(features.landmark_rows).tolist()
    names, objects = (
        list(map(document_name, rows)),
        [*order, *range(len(rows), len(rows) + len(phrases))],
    )
    everything, clusters = [*names, *phrases], [f"Cluster {n + 1}" for n in range(len(funnels))]
    places = np.vstack([embedding.documents, embedding.phrases])[objects]
    axes = [f"z{n + 1}" for n in range(places.shape[1])]
    boundaries = np.vstack(fisher_boundaries(embedding.documents, groups))
    before = {
        row: f"{n + 1}: {funnels[n].label}" for row, n in zip(rows, groups[order], strict=True)
    }
    return Walk(
        choices=choices,
        documents={document_name(row): texts[row] for row in rows},
        ranked=ranked.assign(Kept=ranked["Phrase"].isin(phrases)),
        phrases=phrases,
        inputs=_inputs(prepared, order, names),
        similarities={
            name: pd.DataFrame(matrix[np.ix_(objects, objects)], everything, everything)
            for name, matrix in similarity_steps(features, clustering.trace, as_published=True)
        },
        places=pd.DataFrame(places, everything, axes),
        eigenvalues=embedding.eigenvalues,
        groups=groups[order],
        boundaries=pd.DataFrame(boundaries, [*axes, "b"], clusters),
        discriminants=pd.DataFrame(discriminant_scores(embedding, groups), list(phrases), clusters),
        funnels=funnels,
        common_words=[_common_words(funnel, label_data) for funnel in funnels],
        relevance=pd.DataFrame(label_relevance(embedding, groups, funnels)[order], names, clusters),
        result=_result(texts, before, clustering),
        clustering=clustering,
    )


def _with_choices(prepared: Prepared, choices: Choices, phrases: tuple[str, ...]) -> Prepared:
    prepared = replace(prepared, settings=replace(prepared.settings, phrases=phrases))
    objects = len(prepared.features.landmarks) + len(prepared.candidates)
    h1, h2 = (min((count + 0.5) / objects, 1.0) for count in (choices.h1, choices.h2))
    changes: dict[str, Any] = dict(vars(choices), h1=h1, h2=h2)
    return replace(prepared, settings=replace(prepared.settings, **changes))


def _inputs(prepared: Prepared, order: Indices, names: list[str]) -> dict[str, pd.DataFrame]:
    """The words that most documents share come first."""
    features, candidates = prepared.features, prepared.candidates
    vocabulary, phrases = features.vectoriser.vocabulary, list(candidates.pool.texts)
    commonest = np.argsort(vocabulary.idf, kind="stable")
    words = [vocabulary.spellings[word] for word in commonest]
    of_documents, of_phrases = (
        dense(tf_idf(vectors.counts, vocabulary.idf))[:, commonest]
        for vectors in (features.landmark_vectors, candidates.vectors)
    )
    used = dense(phrase_weights(candidates))[order]
    return {
        "X_dw": pd.DataFrame(of_documents[order], names, words),
        "X_dp": pd.DataFrame(used, names, phrases),
        "X_pw": pd.DataFrame(of_phrases, phrases, words),
        "F_pd": pd.DataFrame(np.sign(used.T), phrases, names),
    }


def _common_words(funnel: Funnel, label_data: LabelData) -> Indices:
    common = label_data.common_words(funnel.top.tolist())
    return np.array([len(words & common) for words in label_data.word_sets], np.int64)


def _result(texts: Sequence[str], before: dict[int, str], clustering: Clustering) -> pd.DataFrame:
    rows, labels = range(len(texts)), clustering.labels
    columns = {
        "Text": texts,
        "By k-means": [before.get(row, "") for row in rows],
        "In the end": clustering.row_labels(),
        "Also in": [", ".join(labels[n] for n in clustering.also_in.get(row, ())) for row in rows],
    }
    return pd.DataFrame(columns, index=list(map(document_name, rows)))
