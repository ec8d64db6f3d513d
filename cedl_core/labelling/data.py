"""Words for a cluster beyond its funnel: common words, further phrases, a label of last resort."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cedl_core.arrays import Indices
from cedl_core.labelling.usage import ClusterUsage, Usage
from cedl_core.text.phrases.candidates import Candidates
from cedl_core.text.vectoriser import Vectoriser, Vectors

MOST_PHRASES = 5


@dataclass(frozen=True, eq=False)
class LabelData:
    candidates: Candidates
    vectoriser: Vectoriser
    documents: Vectors
    """The landmarks."""
    copies: Indices
    usage: Usage
    landmarks: Indices
    """Which of the usage's documents these are."""
    preferred_phrases: tuple[str, ...] = ()

    def of(self, members: Indices) -> "LabelData":
        """The same for some of the landmarks."""
        candidates = replace(self.candidates, counts=self.candidates.counts[members])
        documents, copies = self.documents.select(members), self.copies[members]
        part = replace(self, candidates=candidates, documents=documents, copies=copies)
        return replace(part, landmarks=self.landmarks[members])

    def among(self, members: Indices) -> ClusterUsage:
        return self.usage.among(self.landmarks[members])

    @cached_property
    def preferred(self) -> NDArray[np.bool_]:
        pool = self.candidates.pool
        return np.isin(pool.keys, pool.variants.keys_of(self.preferred_phrases))

    @property
    def texts(self) -> tuple[str, ...]:
        return self.candidates.pool.texts

    @cached_property
    def word_sets(self) -> list[frozenset[int]]:
        return word_sets(self.candidates)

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

    def further_phrases(
        self, ranked: Sequence[int], chosen: Sequence[int], reworded: Mapping[int, str]
    ) -> tuple[str, ...]:
        further = saying_more(ranked, chosen, self.word_sets)
        return tuple(reworded.get(phrase, self.texts[phrase]) for phrase in further)

    def from_words(self, members: Indices, taken: Iterable[str] = ()) -> str:
        """For a cluster that no candidate describes: its weightiest word that is not yet taken."""
        weights = self.copies[members] @ self.documents.words[members]
        used = {label.casefold() for label in taken}
        best = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        worded = map(self.among(members).words.word, best[:50].tolist())
        words = [each.text for each in worded if each.text] or ["other"]
        numbered = (f"{words[0]} ({number})" for number in range(2, len(used) + 3))
        return next(each for each in [*words, *numbered] if each.casefold() not in used)


def word_sets(candidates: Candidates) -> list[frozenset[int]]:
    """Each phrase's words, as columns of the vocabulary."""
    counts = candidates.vectors.counts
    parts = np.split(counts.indices, counts.indptr[1:-1])[: len(candidates)]
    return [frozenset(part.tolist()) for part in parts]


def saying_more(
    ranked: Sequence[int], chosen: Sequence[int], words_of: Sequence[frozenset[int]]
) -> list[int]:
    """The best phrases that each say something that the label and the others do not."""
    said = set().union(*(words_of[phrase] for phrase in chosen))
    further: list[int] = []
    for phrase in ranked:
        words = words_of[phrase]
        if len(further) < MOST_PHRASES and len(words - said) >= max(len(words & said) / 2, 1):
            further.append(phrase)
            said |= words
    return further
