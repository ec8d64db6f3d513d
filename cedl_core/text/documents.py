"""Rows as distinct documents, in an order that their content decides."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cedl_core.arrays import Hashes, Indices
from cedl_core.corpus.duplicates import text_hashes, wording_of


@dataclass(frozen=True, eq=False)
class Documents:
    """Sorted by hash, so row order changes nothing and any first part is a fair sample."""

    hashes: Hashes
    rows: Indices
    """The first row that writes each document in its commonest way."""
    of_row: Indices
    """Each row's document."""
    wordings: Hashes
    """The hash of what a document's rows have in common."""

    def __len__(self) -> int:
        return len(self.hashes)

    @cached_property
    def copies(self) -> Indices:
        return np.bincount(self.of_row, minlength=len(self))

    def find(self, texts: Sequence[str]) -> Indices:
        """The document that each text is, or -1."""
        return self._index.get_indexer(pd.Index(_wordings(texts)))

    def select(self, documents: Indices) -> "Documents":
        """Those of a corpus that holds only these, each followed by its copies."""
        copies = self.copies[documents]
        rows, of_row = np.cumsum(copies) - copies, np.repeat(np.arange(len(copies)), copies)
        return Documents(self.hashes[documents], rows, of_row, self.wordings[documents])

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.wordings)


def distinct_documents(texts: Sequence[str], preferred: Indices | None = None) -> Documents:
    """Texts that differ only in articles, case or punctuation are one document.

    The `preferred` rows stand for their documents, however these are mostly written.
    """
    hashes, rows, text_of_row = np.unique(text_hashes(texts), True, True)
    wordings, uses = _wordings([texts[row] for row in rows.tolist()]), np.bincount(text_of_row)
    if preferred is not None:
        uses[text_of_row[preferred]] += len(texts)
    by_use = np.argsort(-uses, kind="stable")
    kept = np.sort(by_use[np.unique(wordings[by_use], return_index=True)[1]])
    of_text = pd.Index(wordings[kept]).get_indexer(pd.Index(wordings))
    return Documents(hashes[kept], rows[kept], of_text[text_of_row], wordings[kept])


def _wordings(texts: Sequence[str]) -> Hashes:
    return text_hashes([wording_of(text) for text in texts])
