"""Answers questions about one run's documents, and keeps what makes the next answer quick."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cedl_core.arrays import Indices, Matrix
from cedl_core.corpus import Corpus
from cedl_core.study.facets import Facet, Mask, facet_of
from cedl_core.study.search import Hits, WordSearch, by_meaning
from cedl_core.text.features import Features
from cedl_core.text.variants import Variants, learn_variants


@dataclass(frozen=True)
class Filter:
    """A row passes if it meets each condition that is given."""

    column: str
    values: tuple[str, ...] = ()
    containing: str = ""
    between: tuple[float, float] | None = None

    def passed(self, facet: Facet) -> Mask:
        passed = facet.among(self.values) if self.values else np.ones(len(facet.codes), bool)
        if self.containing:
            passed &= facet.containing(self.containing)
        return passed & facet.between(*self.between) if self.between else passed


@dataclass(frozen=True)
class Query:
    text: str = ""
    by_meaning: bool = False
    like: int | None = None
    """A row to find more like, in place of `text`."""
    strictness: float = 0.5
    filters: tuple[Filter, ...] = ()


class Finder:
    def __init__(self, corpus: Corpus, features: Features, synonyms: tuple[str, ...] = ()) -> None:
        self.corpus, self.features, self.synonyms = corpus, features, synonyms
        self._facets: dict[str, Facet] = {}
        self._last: tuple[Query, Hits | None] = (Query(), None)

    def find(self, query: Query) -> Hits | None:
        """None where the query asks for nothing."""
        last = self._last
        if query != last[0]:
            last = self._last = query, self._filtered(self._searched(query), query.filters)
        return last[1]

    def facet(self, column: str) -> Facet:
        if column not in self._facets:
            self._facets[column] = facet_of(self.corpus.table[column])
        return self._facets[column]

    @cached_property
    def variants(self) -> Variants:
        return learn_variants(self.features.landmark_tokens, self.synonyms)

    @cached_property
    def _words(self) -> WordSearch:
        return WordSearch(self.corpus.texts, self.features.vectoriser.language)

    def _searched(self, query: Query) -> Hits | None:
        if query.like is not None:
            wanted = self.features.of_rows(np.array([query.like])).meanings[0]
            return Hits(self._close_to(wanted, query.strictness), ranked=True)
        if not query.text.strip():
            return None
        if not query.by_meaning:
            return self._words.find(query.text)
        wanted = self.features.vectoriser.of_phrases([query.text]).meanings[0]
        return Hits(self._close_to(wanted, query.strictness), True, (query.text,))

    def _close_to(self, wanted: Matrix, strictness: float) -> Indices:
        cosines = self.features.vectors.meanings @ wanted
        return by_meaning(cosines[self.features.documents.of_row], strictness)

    def _filtered(self, hits: Hits | None, filters: tuple[Filter, ...]) -> Hits | None:
        for each in filters:
            hits = narrowed(hits, np.flatnonzero(each.passed(self.facet(each.column))))
        return hits


def narrowed(hits: Hits | None, rows: Indices) -> Hits:
    if hits is None:
        return Hits(rows)
    return replace(hits, rows=hits.rows[np.isin(hits.rows, rows)])
