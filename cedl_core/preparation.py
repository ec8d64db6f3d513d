"""The cached stages that every method starts from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from hashlib import blake2b

import numpy as np

from cedl_core.answers.statements import is_statements
from cedl_core.arrays import Matrix
from cedl_core.assignment.classifier import KernelRidge
from cedl_core.cache import Stage, StageCache
from cedl_core.corpus import Corpus
from cedl_core.labelling.data import LabelData, landmark_data
from cedl_core.labelling.usage import Usage
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import silent
from cedl_core.settings import Settings
from cedl_core.text.documents import Documents, distinct_documents
from cedl_core.text.features import Features, build_features, text_settings
from cedl_core.text.phrases.candidates import Candidates, find_candidates, phrase_settings
from cedl_core.tree import Tree


@dataclass(frozen=True, eq=False)
class Supplied:
    """A library user's own numbers. Documents are input rows; phrases are the `phrases` setting."""

    embeddings: Matrix | None = None
    S_dd: Matrix | None = None
    S_pp: Matrix | None = None
    S_dp: Matrix | None = None

    @property
    def has_matrices(self) -> bool:
        return any(each is not None for each in (self.S_dd, self.S_pp, self.S_dp))

    def checked(self, rows: int, phrases: int) -> "Supplied":
        if not phrases and not (self.S_pp is None and self.S_dp is None):
            raise CedlError("S_pp and S_dp need `phrases`, to say which phrase each column is.")
        shapes = {"S_dd": (rows, rows), "S_pp": (phrases, phrases), "S_dp": (rows, phrases)}
        given = {}
        for name in (each.name for each in fields(self) if getattr(self, each.name) is not None):
            given[name] = matrix = np.ascontiguousarray(getattr(self, name), np.float32)
            shape = shapes.get(name, (rows, matrix.shape[-1]))
            if matrix.shape != shape or not np.isfinite(matrix).all():
                raise CedlError(f"{name} must be {shape[0]} × {shape[1]} finite numbers.")
            if name in ("S_dd", "S_pp") and not np.allclose(matrix, matrix.T, atol=1e-5):
                raise CedlError(f"{name} must be symmetric.")
        return Supplied(**given)


@dataclass(frozen=True, eq=False)
class Prepared:
    """`stage` is the one to continue from: its key covers the texts and how they are read."""

    settings: Settings
    stage: Stage
    features: Features
    supplied: Supplied
    offer_ks: bool = False
    """Look for other good values of k even though k is given."""
    tree: Tree | None = None
    """One that is already built, to cut instead of building another."""
    by_statement: bool = False

    @property
    def phrase_stage(self) -> Stage:
        return self.stage.then("Finding phrases", *phrase_settings(self.settings))

    @cached_property
    def candidates(self) -> Candidates:
        return self.phrase_stage.get(lambda: find_candidates(self.features, self.settings))

    @cached_property
    def label_data(self) -> LabelData:
        features, candidates = self.features, self.candidates
        stage = self.phrase_stage.then("Finding negations")
        usage = stage.get(lambda: Usage(features, candidates))
        return landmark_data(features, candidates, usage, self.settings.preferred_phrases)

    @cached_property
    def ridge(self) -> KernelRidge:
        stage = self.stage.then("Comparing documents")
        return stage.get(lambda: KernelRidge(self.features.landmark_vectors))


def prepare(
    source: Corpus | Sequence[str],
    settings: Settings,
    stage: Stage,
    supplied: Supplied,
    offer_ks: bool,
    early: Callable[[Prepared], None] | None = None,
) -> Prepared:
    """Of a large corpus, `early` is given the landmarks alone, before the others are read.

    With it, the phrases are also found ahead, while the landmarks are encoded.
    """
    texts = source.texts if isinstance(source, Corpus) else source
    if not len(texts):
        raise CedlError("There are no texts to cluster.")
    if isinstance(source, Corpus):
        reading = stage.then("Sorting documents", source.fingerprint)
        documents = reading.get(lambda: distinct_documents(texts))
    else:
        documents = distinct_documents(texts)
    supplied = supplied.checked(len(texts), len(settings.phrases))
    stage = reading_stage(stage, documents, settings, supplied)
    by_statement = isinstance(source, Corpus) and is_statements(source)

    def with_features(features: Features) -> Prepared:
        return Prepared(settings, stage, features, supplied, offer_ks, by_statement=by_statement)

    def find_phrases(unencoded: Features) -> LabelData:
        """That keeps only one core busy. They wait in the cache, and a failure comes up again."""
        return replace(with_features(unencoded), stage=replace(stage, progress=silent)).label_data

    def build() -> Features:
        given = supplied.embeddings, supplied.has_matrices, stage.cache.all_of(Features)
        first = (lambda some: early(with_features(some))) if early else None
        beside = find_phrases if early else None
        return build_features(texts, documents, settings, stage.progress, *given, first, beside)

    return with_features(stage.get(build))


def remember_encodings(features: Features, cache: StageCache) -> None:
    """So that runs with this cache encode none of their texts again, as after reopening a study."""
    if features not in cache.all_of(Features):
        cache.put(features, features)


def reading_stage(
    stage: Stage, documents: Documents, settings: Settings, supplied: Supplied
) -> Stage:
    given = map(_digest, (documents.hashes, documents.of_row, *vars(supplied).values()))
    return stage.then("Reading words", *given, *text_settings(settings))


def _digest(array: np.ndarray | None) -> bytes | None:
    return None if array is None else blake2b(array.data, digest_size=16).digest()
