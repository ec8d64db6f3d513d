"""Stage 1, second half: documents and phrases in one space (Eq. 9–10)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary, ref

import numpy as np

from cedl_core.arrays import Indices, Matrix, leading_eigenvectors, positive_eigenvectors, unit_rows
from cedl_core.assignment.classifier import KernelRidge
from cedl_core.cache import Stage
from cedl_core.cedl.similarity import (
    Links,
    Sharpening,
    composite,
    embedding_links,
    neighbour_count,
    steps,
    word_links,
)
from cedl_core.cedl.trace import CedlTrace
from cedl_core.preparation import Prepared
from cedl_core.runtime.errors import CedlError
from cedl_core.text.features import Features
from cedl_core.text.phrases.candidates import Candidates

_PUBLISHED_SHARE = 0.15
_SHARE_UP_TO = {16: 0.05, 28: 0.03}
"""A space serves a range of k, so that most changes of k cost no new one."""
_SHARE_OF_A_CLUSTER = 0.7
_recent_links: WeakKeyDictionary[Candidates, ref[Links]] = WeakKeyDictionary()
"""Links that a stage cache still holds. This keeps none alive."""


@dataclass(frozen=True, eq=False)
class CoEmbedding:
    documents: Matrix
    """Z_d."""
    phrases: Matrix
    """Z_p."""
    eigenvalues: Matrix

    def on_sphere(self, dimensions: int | None = None) -> "CoEmbedding":
        """The first dimensions, with every row at length 1."""
        documents, phrases = self.documents[:, :dimensions], self.phrases[:, :dimensions]
        return CoEmbedding(unit_rows(documents), unit_rows(phrases), self.eigenvalues[:dimensions])


def coembed(similarity: Matrix, documents: int, dimensions: int | None = None) -> CoEmbedding:
    """Z = P Σ^½ (Eq. 10). S is indefinite, so only its positive eigenvalues can be kept."""
    if dimensions is None or 5 * dimensions > len(similarity):
        values, vectors = positive_eigenvectors(similarity)
    else:
        values, vectors = leading_eigenvectors(similarity.__matmul__, len(similarity), dimensions)
    if not len(values):
        values, vectors = np.zeros(1, np.float32), np.zeros((len(similarity), 1), np.float32)
    places = vectors[:, :dimensions] * np.sqrt(values[:dimensions])
    return CoEmbedding(places[:documents], places[documents:], values[:dimensions])


@dataclass(frozen=True, eq=False)
class EmbeddingStage:
    embedding: CoEmbedding
    sharpening: Sharpening
    shares: tuple[float, float]
    """h1 and h2."""
    stage: Stage


def embedding_stage(prepared: Prepared, k: int | None, dimensions: int) -> EmbeddingStage:
    """The space to look for k clusters in, or with None, to choose k in."""
    settings = prepared.settings
    objects = len(prepared.features.landmarks) + len(prepared.candidates)
    share = _PUBLISHED_SHARE if settings.as_published else _share_for(k or 1)
    h1, h2 = (
        neighbour_count(given or share, objects, automatic=given is None)
        for given in (settings.h1, settings.h2)
    )
    weights = settings.w1, settings.w2, settings.w3
    how = Sharpening(*weights, h1, h2, settings.mutual, balanced=not settings.as_published)
    l = settings.l or (None if settings.as_published else dimensions)
    stage = prepared.phrase_stage.then("Embedding documents and phrases together", how, l)
    embedding = stage.get(
        lambda: coembed(composite(_links(prepared), how), len(prepared.features.landmarks), l)
    )
    return EmbeddingStage(embedding, how, (settings.h1 or share, settings.h2 or share), stage)


def _share_for(k: int) -> float:
    fitting = (share for most, share in _SHARE_UP_TO.items() if k <= most)
    return next(fitting, round(_SHARE_OF_A_CLUSTER / k, 4))


def similarity_steps(
    features: Features, trace: CedlTrace, as_published: bool, objects: Indices | None = None
) -> Iterator[tuple[str, Matrix]]:
    """S0 to S again, for display: they are too large to keep with every run.

    With `objects`, which rise, they are made for these alone, with h1 and h2 at the same shares.
    """
    links = _recent_links[trace.candidates]() if trace.candidates in _recent_links else None
    if links is None:
        kernel = None if as_published else KernelRidge(features.landmark_vectors).kernel
        links = _text_links(features, trace.candidates, kernel)
    if objects is None:
        return steps(links, trace.sharpening)
    how, total = trace.sharpening, len(features.landmarks) + len(trace.candidates)
    h1, h2 = (max(round(h * len(objects) / total), 1) for h in (how.h1, how.h2))
    return steps(links.among(objects), replace(how, h1=h1, h2=h2))


def _links(prepared: Prepared) -> Links:
    kernel = None if prepared.settings.as_published else prepared.ridge.kernel
    return prepared.phrase_stage.then("Linking documents and phrases").get(
        lambda: _with_supplied(
            _text_links(prepared.features, prepared.candidates, kernel), prepared
        )
    )


def _text_links(features: Features, candidates: Candidates, kernel: Matrix | None) -> Links:
    if kernel is None:
        idf = features.vectoriser.vocabulary.idf
        links = word_links(features.landmark_vectors, candidates, idf)
    else:
        links = embedding_links(features.landmark_vectors, candidates, kernel)
    _recent_links[candidates] = ref(links)
    return links


def _with_supplied(links: Links, prepared: Prepared) -> Links:
    supplied, rows = prepared.supplied, prepared.features.landmark_rows
    if supplied.S_dd is not None:
        links = replace(links, document_document=supplied.S_dd[np.ix_(rows, rows)])
    if supplied.S_pp is None and supplied.S_dp is None:
        return links
    position = {phrase: column for column, phrase in enumerate(prepared.settings.phrases)}
    texts = prepared.candidates.pool.texts
    if stranger := next((text for text in texts if text not in position), None):
        raise CedlError(f"The preferred phrase {stranger!r} has no column in S_pp and S_dp.")
    columns = np.array([position[text] for text in texts], np.int64)
    if supplied.S_pp is not None:
        links = replace(links, phrase_phrase=supplied.S_pp[np.ix_(columns, columns)])
    if supplied.S_dp is not None:
        links = replace(links, document_phrase=supplied.S_dp[np.ix_(rows, columns)])
    return links
