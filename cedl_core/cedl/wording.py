"""Words for a cluster beyond its funnel: common words, further phrases, a label of last resort."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cedl_core.arrays import Indices
from cedl_core.text.candidates import Candidates
from cedl_core.text.features import Features
from cedl_core.text.vectoriser import Vectoriser, Vectors

MOST_PHRASES = 5


@dataclass(frozen=True, eq=False)
class Wording:
    candidates: Candidates
    vectoriser: Vectoriser
    documents: Vectors
    """The landmarks."""
    copies: Indices
    preferred_phrases: tuple[str, ...] = ()

    def of(self, members: Indices) -> "Wording":
        """The same for some of the landmarks."""
        candidates = replace(self.candidates, counts=self.candidates.counts[members])
        documents, copies = self.documents.select(members), self.copies[members]
        return replace(self, candidates=candidates, documents=documents, copies=copies)

    @cached_property
    def preferred(self) -> NDArray[np.bool_]:
        pool = self.candidates.pool
        return np.isin(pool.keys, pool.variants.keys_of(self.preferred_phrases))

    @property
    def texts(self) -> tuple[str, ...]:
        return self.candidates.pool.texts

    @cached_property
    def word_sets(self) -> list[frozenset[int]]:
        """Each phrase's words, as columns of the vocabulary."""
        counts = self.candidates.vectors.counts
        parts = np.split(counts.indices, counts.indptr[1:-1])[: len(self.texts)]
        return [frozenset(part.tolist()) for part in parts]

    def gist(self, phrases: Iterable[int]) -> int:
        """The same for labels that differ only as variants do."""
        return sum(int(self.candidates.pool.keys[phrase]) for phrase in phrases) % 2**64

    def common_words(self, phrases: Iterable[int]) -> frozenset[int]:
        words, uses = np.unique(
            [word for phrase in phrases for word in self.word_sets[phrase]], return_counts=True
        )
        return frozenset(words[uses > 1].tolist())

    def spell(self, words: Iterable[int]) -> tuple[str, ...]:
        return tuple(sorted(self.vectoriser.vocabulary.spellings[word] for word in words))

    def further_phrases(self, ranked: Sequence[int], chosen: Sequence[int]) -> tuple[str, ...]:
        """The best phrases that each say something that the label and the others do not."""
        said = set().union(*(self.word_sets[phrase] for phrase in chosen))
        further: list[str] = []
        for phrase in ranked:
            words = self.word_sets[phrase]
            if len(further) < MOST_PHRASES and len(words - said) >= max(len(words & said) / 2, 1):
                further.append(self.texts[phrase])
                said |= words
        return tuple(further)

    def from_words(self, members: Indices, taken: Iterable[str] = ()) -> str:
        """For a cluster that no candidate describes: its weightiest word that is not yet taken."""
        weights = self.copies[members] @ self.documents.words[members]
        used = {label.casefold() for label in taken}
        best = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        words = [self.vectoriser.vocabulary.spellings[word] for word in best[:50]] or ["other"]
        numbered = (f"{words[0]} ({number})" for number in range(2, len(used) + 3))
        return next(each for each in [*words, *numbered] if each.casefold() not in used)


def wording_of(
    features: Features, candidates: Candidates, preferred: tuple[str, ...] = ()
) -> Wording:
    landmarks, copies = features.landmark_vectors, features.landmark_copies
    return Wording(candidates, features.vectoriser, landmarks, copies, preferred)
