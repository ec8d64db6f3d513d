"""What labels are chosen from: the landmarks, and the candidate phrases that they use."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Flags, Indices
from cedl_core.labelling.usage import ClusterUsage, Members, Usage
from cedl_core.text.features import Features
from cedl_core.text.languages.lexicons import knows
from cedl_core.text.phrases.candidates import Candidates
from cedl_core.text.vectoriser import Vectoriser, Vectors


@dataclass(frozen=True, eq=False)
class LabelData:
    candidates: Candidates
    vectoriser: Vectoriser
    documents: Vectors
    copies: Indices
    usage: Usage
    landmarks: Indices
    """The documents' positions in `usage`."""
    preferred_phrases: tuple[str, ...] = ()

    def of(self, members: Indices) -> "LabelData":
        """The same for some of the documents."""
        candidates = replace(self.candidates, counts=self.candidates.counts[members])
        documents, copies = self.documents.select(members), self.copies[members]
        part = replace(self, candidates=candidates, documents=documents, copies=copies)
        return replace(part, landmarks=self.landmarks[members])

    def usage_in(self, members: Members) -> ClusterUsage:
        return ClusterUsage(self.usage, self.landmarks[members])

    @property
    def texts(self) -> tuple[str, ...]:
        return self.candidates.pool.texts

    @cached_property
    def says(self) -> csr_array:
        """Documents × phrases."""
        return self.usage.says[self.landmarks]

    @cached_property
    def is_unlisted(self) -> Flags:
        """The phrases with a word that is no acronym and in no dictionary, such as "shr" or "pdf".

        Only the English encoder can tell which of them mean something.
        """
        if not (self.vectoriser.encoded and self.vectoriser.language.is_english):
            return np.zeros(len(self.texts), bool)
        words = [[each for each in text.split() if each.isalpha()] for text in self.texts]
        unlisted = {w for each in words for w in each if not w.isupper() and not knows(w, "en")}
        return np.array([not unlisted.isdisjoint(each) for each in words], bool)

    @cached_property
    def preferred(self) -> Flags:
        pool = self.candidates.pool
        return np.isin(pool.keys, pool.variants.keys_of(self.preferred_phrases))

    @cached_property
    def word_sets(self) -> list[frozenset[int]]:
        return word_sets(self.candidates.vectors.counts)

    def common_words(self, phrases: Iterable[int]) -> frozenset[int]:
        """The words that at least two of the phrases have."""
        uses = Counter(word for phrase in phrases for word in self.word_sets[phrase])
        return frozenset(word for word, count in uses.items() if count > 1)


def landmark_data(
    features: Features, candidates: Candidates, usage: Usage, preferred: tuple[str, ...] = ()
) -> LabelData:
    documents, copies = features.landmark_vectors, features.landmark_copies
    every = np.arange(len(copies))
    return LabelData(candidates, features.vectoriser, documents, copies, usage, every, preferred)


def word_sets(counts: csr_array) -> list[frozenset[int]]:
    """Each row's words, as columns of the vocabulary."""
    return [frozenset(row.tolist()) for row in np.split(counts.indices, counts.indptr[1:])[:-1]]
