"""The lexical table: landmarks × words, with the paper's filters and a choice of weights."""

from dataclasses import dataclass
from functools import cached_property
from unicodedata import east_asian_width

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Flags, Indices, Matrix
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import Settings
from cedl_core.text.features import Features
from cedl_core.text.vocabulary import tf_idf

_PUBLISHED_MAX_COUNT, _PUBLISHED_MIN_LENGTH = 400, 3
_HEAVIEST_ROW = 20
"""Times the median. A longer document is scaled down, so that it cannot outweigh a topic."""
_MOST_EMPTIED = 0.25
"""An automatic filter spares the words of a document that would lose them all, such as "NA".

Hapaxes link nothing, so they are spared only if this share of the rows have nothing else.
"""


@dataclass(frozen=True, eq=False)
class LexicalTable:
    """T. No row or column is empty."""

    cells: csr_array
    """Weighted counts."""
    documents: Indices
    """Each row's position among the landmarks."""
    words: Indices
    """Each column's position in the vocabulary."""
    filters: dict[str, int | str | None]
    """The value that each of the table's settings took."""


@dataclass(frozen=True, eq=False)
class Cells:
    """A table laid out for products from either side."""

    by_document: csr_array

    @cached_property
    def by_word(self) -> csr_array:
        return self.by_document.T.tocsr()

    @cached_property
    def document_totals(self) -> Matrix:
        return self.by_document.sum(axis=1)

    @cached_property
    def word_totals(self) -> Matrix:
        return self.by_word.sum(axis=1)


def table_settings(settings: Settings) -> tuple[object, ...]:
    """The settings that `lexical_table` depends on, beside those of the features."""
    filters = settings.min_count, settings.max_count, settings.min_length, settings.max_words
    return (*filters, settings.weighting)


def lexical_table(features: Features, settings: Settings) -> LexicalTable:
    """Stop words and numbers were never counted. The paper's other filters apply here."""
    counts, vocabulary = features.landmark_vectors.counts, features.vectoriser.vocabulary
    kept, filters = _filtered(features, settings)
    holders = np.bincount(counts.indices, minlength=len(kept)) * kept
    words = np.sort(np.argsort(-holders, kind="stable")[: min(kept.sum(), settings.max_words)])
    documents = np.flatnonzero(np.diff(counts[:, words].indptr))
    weighting = settings.weighting or ("counts" if settings.as_published else "log")
    cells = _capped(weighted(counts[:, words][documents], weighting, vocabulary.idf[words]))
    return LexicalTable(cells, documents, words, {**filters, "weighting": weighting})


def weighted(counts: csr_array, weighting: str, idf: Matrix) -> csr_array:
    if weighting == "counts":
        return counts
    return tf_idf(counts, (idf if weighting == "tf-idf" else np.ones(len(idf))).astype(np.float32))


def _capped(cells: csr_array) -> csr_array:
    totals = cells.sum(axis=1)
    return csr_array(cells * np.minimum(_HEAVIEST_ROW * np.median(totals) / totals, 1)[:, None])


def _filtered(features: Features, settings: Settings) -> tuple[Flags, dict[str, int | None]]:
    counts, copies = features.landmark_vectors.counts, features.landmark_copies
    totals = _capped(counts[np.diff(counts.indptr) > 0]).sum(axis=0)
    lengths = np.array([_length(word) for word in features.vectoriser.vocabulary.spellings])
    # An answer given twice is one landmark, but its words are no hapaxes.
    uses = copies @ counts
    # The paper's ceiling of 400 was for 400 documents, so it grows with the corpus.
    ceiling = max(_PUBLISHED_MAX_COUNT, counts.shape[0]) if settings.as_published else None
    shortest = _PUBLISHED_MIN_LENGTH if settings.as_published else None
    rules = (
        ("min_count", 2, uses.__ge__),
        ("max_count", ceiling, totals.__le__),
        ("min_length", shortest, lengths.__ge__),
    )
    kept, filters = totals > 0, dict[str, int | None]()
    for name, automatic, passes in rules:
        given = getattr(settings, name)
        limit = given or automatic
        passed = kept & passes(limit) if limit else kept
        if given and not passed.any():
            hint = "Raise" if name == "max_count" else "Lower"
            raise CedlError(f"With {name} at {given:,}, no word is left to co-cluster. {hint} it.")
        emptied = (counts @ kept > 0) & (counts @ passed == 0)
        if not given and (name != "min_count" or copies @ emptied > _MOST_EMPTIED * copies.sum()):
            passed |= kept & (emptied @ counts > 0)
        kept, filters[name] = passed, limit
    return kept, filters


def _length(word: str) -> int:
    """A Chinese, Japanese or Korean character says as much as three letters."""
    return len(word) * (3 if east_asian_width(word[0]) == "W" else 1)
