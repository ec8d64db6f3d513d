"""Finds a run's documents by a query and by filters on their columns."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from cedl_core.arrays import Indices, Matrix
from cedl_core.corpus import Corpus
from cedl_core.corpus.dates import may_be_dates, read_dates
from cedl_core.evaluation.breakdowns.groups import BLANK, numbers_in, one_spelling, value_key
from cedl_core.study.search import Hits, WordSearch, by_meaning, fold
from cedl_core.text.features import Features
from cedl_core.text.phrases.variants import Variants, learn_variants

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Facet:
    name: str
    values: list[str]
    """The commonest first, each in its commonest spelling."""
    codes: Indices
    """Each row's place in `values`."""
    numbers: Matrix | None
    """Where most filled cells are numbers. The others are NaN."""
    dated: bool = False
    """The cells are dates, and `numbers` are days since 1970."""

    @property
    def span(self) -> tuple[float, float]:
        assert self.numbers is not None
        return float(np.nanmin(self.numbers)), float(np.nanmax(self.numbers))

    def among(self, wanted: Collection[str]) -> Mask:
        keys = pd.Index([value_key(each) for each in self.values])
        return keys.isin([value_key(each) for each in wanted])[self.codes]

    def containing(self, text: str) -> Mask:
        found = pc.match_substring(fold(self.values), fold([text.strip()])[0].as_py())
        return found.to_numpy(zero_copy_only=False)[self.codes]

    def between(self, low: float, high: float) -> Mask:
        assert self.numbers is not None
        return (self.numbers >= low) & (self.numbers <= high)


def facet_of(column: pd.Series) -> Facet:
    typed, spellings = column.str.strip().replace("", BLANK).factorize(sort=True)
    of_spelling, values = one_spelling(spellings.tolist(), np.bincount(typed))
    codes = of_spelling[typed]
    order = np.argsort(-np.bincount(codes), kind="stable")
    numbers = numbers_in(values)[codes]
    numeric = np.isfinite(numbers).sum() > np.sum((spellings != BLANK)[typed]) / 2
    ranks = np.argsort(order)[codes]
    dated = not numeric and may_be_dates(column)
    if dated:
        dates = read_dates(column)
        numbers = np.where(dates.precision > 0, dates.days.astype(float), np.nan)
    known = numbers if numeric or dated else None
    return Facet(str(column.name), [values[at] for at in order], ranks, known, dated)


def day_of(number: float) -> date:
    return np.datetime64(int(number), "D").item()


def number_of(day: date) -> float:
    return float(np.datetime64(day, "D").astype(float))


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
            wanted = self.features.of_rows(np.array([query.like])).embeddings[0]
            return Hits(self._close_to(wanted, query.strictness), ranked=True)
        if not query.text.strip():
            return None
        if not query.by_meaning:
            return self._words.find(query.text)
        wanted = self.features.vectoriser.of_phrases([query.text]).embeddings[0]
        return Hits(self._close_to(wanted, query.strictness), True, (query.text,))

    def _close_to(self, wanted: Matrix, strictness: float) -> Indices:
        cosines = self.features.vectors.embeddings @ wanted
        return by_meaning(cosines[self.features.documents.of_row], strictness)

    def _filtered(self, hits: Hits | None, filters: tuple[Filter, ...]) -> Hits | None:
        for each in filters:
            hits = narrowed(hits, np.flatnonzero(each.passed(self.facet(each.column))))
        return hits


def narrowed(hits: Hits | None, rows: Indices) -> Hits:
    if hits is None:
        return Hits(rows)
    return replace(hits, rows=hits.rows[np.isin(hits.rows, rows)])
