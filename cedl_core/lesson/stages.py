"""The lesson's documents, and CEDL's five stages on them in the paper preset."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cedl_core import methods
from cedl_core.arrays import Indices, Matrix, dense
from cedl_core.cache import Stage
from cedl_core.cedl.coembedding import embedding_stage, similarity_steps
from cedl_core.cedl.labels import choose_labels
from cedl_core.cedl.similarity import phrase_weights
from cedl_core.cedl.topic_phrases import discriminant_scores, fisher_boundaries
from cedl_core.cedl.verification import label_relevance
from cedl_core.clustering import Clustering
from cedl_core.kmeans import k_means
from cedl_core.labelling.data import LabelData
from cedl_core.labelling.funnel import Funnel
from cedl_core.preparation import Prepared, Supplied, prepare
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import Settings
from cedl_core.text import tags
from cedl_core.text.phrases.c_value import c_values, nestings
from cedl_core.text.phrases.candidates import screen_noun_phrases
from cedl_core.text.phrases.variants import learn_variants
from cedl_core.text.tokens import Tokens
from cedl_core.text.vocabulary import tf_idf

MOST_DOCUMENTS, MOST_CHARACTERS = 24, 400

# Model-written. Three topics of four; the last of each leans towards another topic.
DOCUMENTS = (
    "A sourdough starter and rye flour are all you need for sourdough bread.",
    "In a hot oven the bread dough turns into sourdough bread.",
    "Rye flour makes the bread dough sticky, so feed the sourdough starter first.",
    "The football club has a hot oven, and its sourdough bread is made with rye flour.",
    "A penalty kick won the football match for the home team.",
    "The football club lost the league title to a penalty kick.",
    "The home team must win the football match to take the league title.",
    "The football club played a football match under the night sky.",
    "The space telescope found a black hole in a distant galaxy.",
    "Light from a distant galaxy is bent by a supermassive black hole.",
    "The space telescope is searching the night sky for a supermassive black hole.",
    "Through the space telescope, a distant galaxy is like bread dough in the night sky.",
)


def read_lines(text: str) -> list[str]:
    """One document a line."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines:
        raise CedlError("There are no documents. Write one on each line, or restore the examples.")
    if len(lines) > MOST_DOCUMENTS:
        raise CedlError(
            f"There are {len(lines):,} documents, and the lesson can show {MOST_DOCUMENTS}. "
            "Remove some, or cluster them on the Corpus page."
        )
    for number, line in enumerate(lines, 1):
        if len(line) > MOST_CHARACTERS:
            raise CedlError(
                f"Document {number} has {len(line):,} characters. Cut it to {MOST_CHARACTERS}."
            )
    return lines


def document_name(row: int) -> str:
    return f"D{row + 1}"


def ranked_phrases(tokens: Tokens) -> pd.DataFrame:
    """The highest C-value first."""
    variants = learn_variants(tokens, ())
    pool = screen_noun_phrases(tokens, variants, len(tokens.ids)).pool(tokens, variants)
    spans, phrase_of = pool.find(tokens)
    nested = np.column_stack([phrase_of[each] for each in nestings(spans)])
    inner, outer = np.unique(nested, axis=0).T
    uses = np.bincount(phrase_of, minlength=len(pool))
    words = np.ones(len(pool), int)
    counted = ~tokens.tagged(tags.FILLERS)
    words[phrase_of] = [counted[a:b].sum() for a, b in zip(spans.starts, spans.ends, strict=True)]
    holders = [outer[inner == phrase] for phrase in range(len(pool))]
    table = pd.DataFrame({
        "Phrase": pool.texts,
        "Words": words,
        "Uses": uses,
        "C-value": c_values(words.astype(float), uses.astype(float), inner, outer),
        "Nested in": [", ".join(pool.texts[each] for each in own) for own in holders],
    })  # fmt: skip
    return table.sort_values("C-value", ascending=False, kind="stable", ignore_index=True)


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
class Walkthrough:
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
    coordinates: pd.DataFrame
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


def walk(texts: Sequence[str], choices: Choices) -> Walkthrough:
    prepared = read(texts, Settings(preset="paper"), Stage())
    ranked = ranked_phrases(prepared.features.landmark_tokens)
    prepared = _with_choices(prepared, choices, tuple(ranked["Phrase"][: choices.m]))
    settings, features = prepared.settings, prepared.features
    clustering, phrases = methods.cluster(prepared), prepared.candidates.pool.texts

    embedding = embedding_stage(prepared).embedding
    groups = k_means(embedding.documents, choices.k, settings.seed)
    label_data = prepared.label_data
    funnels = choose_labels(embedding, groups, label_data, settings, np.arange(len(phrases)))

    order, rows = np.argsort(features.landmark_rows), np.sort(features.landmark_rows).tolist()
    names = list(map(document_name, rows))
    objects = [*order, *range(len(rows), len(rows) + len(phrases))]
    everything, clusters = [*names, *phrases], [f"Cluster {n + 1}" for n in range(len(funnels))]
    coordinates = np.vstack([embedding.documents, embedding.phrases])[objects]
    axes = [f"z{n + 1}" for n in range(coordinates.shape[1])]
    boundaries = np.vstack(fisher_boundaries(embedding.documents, groups))
    before = {
        row: f"{n + 1}: {funnels[n].label}" for row, n in zip(rows, groups[order], strict=True)
    }
    return Walkthrough(
        choices=choices,
        documents={document_name(row): texts[row] for row in rows},
        ranked=ranked.assign(Kept=ranked["Phrase"].isin(phrases)),
        phrases=phrases,
        inputs=_inputs(prepared, order, names),
        similarities={
            name: pd.DataFrame(matrix[np.ix_(objects, objects)], everything, everything)
            for name, matrix in similarity_steps(
                features, clustering.trace, settings, prepared.stage.cache
            )
        },
        coordinates=pd.DataFrame(coordinates, everything, axes),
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
