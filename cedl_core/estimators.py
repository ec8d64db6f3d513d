"""The methods as scikit-learn estimators."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from cedl_core.arrays import Indices, Matrix
from cedl_core.corpus import Corpus
from cedl_core.corpus.inputs import as_texts
from cedl_core.labelling.coverage import label_coverage
from cedl_core.methods import run
from cedl_core.preparation import Supplied
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import Seed, Settings

DEFAULTS = Settings()


@dataclass(eq=False, repr=False)
class TextClusterer(ClusterMixin, BaseEstimator):
    """Each parameter is the setting of its name, and `random_state` is the seed.

    After `fit`: `labels_` (a cluster for each text, -1 if it has no words), `scores_`,
    `cluster_labels_`, `cluster_phrases_`, `cluster_themes_`, `label_coverage_` (the share of each
    cluster that says its label), the whole `clustering_`, and the value that each automatic
    setting took, such as `k_`.
    """

    method: ClassVar[str]

    k: int | None = DEFAULTS.k
    preset: str = DEFAULTS.preset
    _: KW_ONLY
    m: int | None = DEFAULTS.m
    landmarks: int | None = DEFAULTS.landmarks
    language: str | None = DEFAULTS.language
    as_typed: bool = DEFAULTS.as_typed
    stop_words: Sequence[str] = DEFAULTS.stop_words
    synonyms: Sequence[str] = DEFAULTS.synonyms
    phrases: Sequence[str] = DEFAULTS.phrases
    random_state: int | np.random.RandomState | None = DEFAULTS.seed

    def fit(self, texts: Iterable[str] | Corpus, y: object = None) -> Self:
        return self._fit(texts, Supplied())

    def predict(self, texts: Iterable[str] | Corpus) -> Indices:
        """The cluster of each text, whatever other texts are sent with it."""
        check_is_fitted(self, "clustering_")
        if self.clustering_.model is None:
            raise CedlError("A model fitted on your own S_dd, S_pp or S_dp cannot place new texts.")
        return self.clustering_.model.place(as_texts(texts)).assignments

    def _fit(self, texts: Iterable[str] | Corpus, supplied: Supplied) -> Self:
        parameters = self.get_params()
        seed = parameters.pop("random_state")
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        settings = Settings(method=self.method, seed=seed, **parameters)
        strings = as_texts(texts)
        self.run_ = run(
            texts if isinstance(texts, Corpus) else strings, settings, supplied=supplied
        )
        self.clustering_ = clustering = self.run_.clustering
        self.labels_, self.scores_ = clustering.assignments, clustering.scores
        self.cluster_labels_ = [cluster.label for cluster in clustering.clusters]
        self.cluster_phrases_ = [list(cluster.phrases) for cluster in clustering.clusters]
        self.cluster_themes_ = [*map(clustering.theme_of, clustering.labels)]
        self.label_coverage_ = [*label_coverage(clustering, self.run_.features, strings).values()]
        for name, value in clustering.resolved.items():
            setattr(self, f"{name}_", value)
        return self


@dataclass(eq=False, repr=False, kw_only=True)
class CEDL(TextClusterer):
    """Descriptive clustering by co-embedding documents and phrases.

    >>> model = CEDL(k=8).fit(texts)
    >>> model.labels_, model.cluster_labels_
    """

    method: ClassVar[str] = "cedl"

    h1: float | None = DEFAULTS.h1
    h2: float | None = DEFAULTS.h2
    a: float = DEFAULTS.a
    w1: float = DEFAULTS.w1
    w2: float = DEFAULTS.w2
    w3: float = DEFAULTS.w3
    depth: int = DEFAULTS.depth
    l: int | None = DEFAULTS.l
    m_star: int = DEFAULTS.m_star
    mutual: bool = DEFAULTS.mutual
    words_only: bool = DEFAULTS.words_only
    encoder: str | None = DEFAULTS.encoder
    preferred_phrases: Sequence[str] = DEFAULTS.preferred_phrases
    seeds: Sequence[Seed] = DEFAULTS.seeds

    def fit(self, texts: Iterable[str] | Corpus, y: object = None, **own: Matrix) -> Self:
        """`own` may hold `embeddings` (a row a text), or any of `S_dd`, `S_pp` and `S_dp`."""
        return self._fit(texts, Supplied(**own))


@dataclass(eq=False, repr=False, kw_only=True)
class GeneticCoclustering(TextClusterer):
    """Clusters documents and words together, by a genetic search for the highest τ_b.

    >>> model = GeneticCoclustering(k=3).fit(texts)
    >>> model.labels_, model.cluster_labels_, model.word_labels_
    """

    method: ClassVar[str] = "genetic"

    population: int | None = DEFAULTS.population
    crossover: float = DEFAULTS.crossover
    mutation: float | None = DEFAULTS.mutation
    tournament: int | None = DEFAULTS.tournament
    generations: int | None = DEFAULTS.generations
    patience: int | None = DEFAULTS.patience
    epsilon: float = DEFAULTS.epsilon
    overlap: float = DEFAULTS.overlap
    direction: str = DEFAULTS.direction
    weighting: str | None = DEFAULTS.weighting
    min_count: int | None = DEFAULTS.min_count
    max_count: int | None = DEFAULTS.max_count
    min_length: int | None = DEFAULTS.min_length
    max_words: int = DEFAULTS.max_words

    @property
    def word_labels_(self) -> dict[str, int]:
        """The cluster of each word in the lexical table."""
        trace, vocabulary = self.clustering_.trace, self.run_.features.vectoriser.vocabulary
        words = (vocabulary.spellings[word] for word in trace.table.words)
        return dict(zip(words, trace.blocks.words.tolist(), strict=True))


@dataclass(eq=False, repr=False, kw_only=True)
class DKM(TextClusterer):
    """Descriptive k-means: k-means finds the labels, and the labels find the members."""

    method: ClassVar[str] = "dkm"

    top_words: int = DEFAULTS.top_words
    label_length: int | None = DEFAULTS.label_length


@dataclass(eq=False, repr=False, kw_only=True)
class Lingo(TextClusterer):
    """Latent topics choose the labels, and the labels find the members."""

    method: ClassVar[str] = "lingo"

    snippet_threshold: float = DEFAULTS.snippet_threshold
