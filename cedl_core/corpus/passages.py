"""Documents cut into parts, long ones into passages, and each document's mix of clusters."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cedl_core.clustering import Clustering
from cedl_core.corpus import Corpus, limits
from cedl_core.corpus.tables.cells import fresh_names, text_column, unique_names
from cedl_core.corpus.tables.column_names import TITLE, rank
from cedl_core.corpus.tables.columns import (
    DOCUMENT_NUMBER,
    PASSAGE_NUMBER,
    STATEMENT_NUMBER,
    STATEMENT_START,
)
from cedl_core.runtime.errors import CedlError

Span = tuple[int, int]
"""Where a part of a text starts and ends."""

_OWN_COLUMNS = (DOCUMENT_NUMBER, PASSAGE_NUMBER, STATEMENT_NUMBER, STATEMENT_START)
_LENGTH = 900
"""Characters: about 150 English words."""
_LONG, _LONG_SHARE = 5 * _LENGTH, 0.25
# Where to cut, best first: after a paragraph, a sentence, a line, a word.
_BREAKS = tuple(
    map(re.compile, (r"\n\s*\n", r"[.!?…؟।][\"'”’)\]]*\s|[。！？][」』”]?", r"\n", r"\s"))
)


def has_long_documents(corpus: Corpus) -> bool:
    """Whether enough texts run to several passages for cutting them to be worth offering."""
    lengths = np.fromiter(map(len, filter(None, corpus.texts)), int)
    return bool((lengths > _LONG).sum() > _LONG_SHARE * len(lengths))


def is_passages(corpus: Corpus) -> bool:
    return corpus.noun == "passage"


def into_passages(corpus: Corpus) -> Corpus:
    """One row a passage, with its document's other columns. Every document has at least one.

    A title stays a column and is not cut, so that it does not affect the first passage's cluster.
    """
    if is_passages(corpus):
        return corpus
    corpus.require_text()
    cut = tuple(name for name in corpus.text_columns if not rank(name, TITLE))
    cut = cut or corpus.text_columns
    bodies = zip(replace(corpus, text_columns=cut).texts, corpus.texts, strict=True)
    texts = [body or whole for body, whole in bodies]
    return cut_up(corpus, cut, texts, list(map(_passages, texts)), PASSAGE_NUMBER)


def cut_up(
    corpus: Corpus,
    cut: Sequence[str],
    texts: Sequence[str],
    spans: Sequence[Sequence[Span]],
    number: str,
    start: str | None = None,
) -> Corpus:
    """A row for each span of `texts`, which take the place of the columns `cut`.

    `number` names the column that counts a document's parts, and `start` the one that says where
    in its text each begins.
    """
    parts = number.replace(" number", "s")
    documents = np.repeat(np.arange(len(corpus)), [len(each) for each in spans])
    try:
        limits.check_shape(len(documents), len(corpus.table.columns))
    except limits.LimitError as error:
        raise CedlError(f"{corpus.name} cannot be cut into {parts}: {error}") from error

    clashes = [name for name in _OWN_COLUMNS if name in corpus.table]
    table = corpus.table.drop(columns=list(cut)).rename(columns=fresh_names(clashes, corpus.table))
    table = table.iloc[documents].reset_index(drop=True)
    within = np.arange(len(documents)) - np.searchsorted(documents, documents)
    table[DOCUMENT_NUMBER], table[number] = _numbers(documents + 1), _numbers(within + 1)
    if start:
        table[start] = _numbers(np.array([a for each in spans for a, _ in each]))
    pieces = [text[a:b] for text, each in zip(texts, spans, strict=True) for a, b in each]
    table[cut[0]] = text_column(pieces)
    before, after = (sum(map(bool, each)) for each in (texts, pieces))
    note = f"{before:,} documents were cut into {after:,} {parts}."
    roles = {"id": corpus.id_column, "truth": corpus.truth_column, "date": corpus.date_column}
    lost: dict[str, Any] = {role: None for role, name in roles.items() if name in cut}
    notes = (*corpus.notes, note)
    result = replace(corpus, table=table, text_columns=(cut[0],), notes=notes, whole=corpus)
    return result.with_columns(**lost)


def numbered_after(earlier: Corpus, cut: Corpus) -> Corpus:
    """Passages or statements, with their documents numbered on from those of `earlier`."""
    last = pd.to_numeric(earlier.table[DOCUMENT_NUMBER], errors="coerce").fillna(0).max()
    numbers = _numbers(pd.factorize(cut.table[DOCUMENT_NUMBER])[0] + int(last) + 1)
    return replace(cut, table=cut.table.assign(**{DOCUMENT_NUMBER: numbers}))


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without the white space at its ends."""
    part = text[start:end].lstrip()
    return end - len(part), end - len(part) + len(part.rstrip())


def document_mix(corpus: Corpus, clustering: Clustering) -> pd.DataFrame:
    """Documents × cluster numbers: the share of each document's text that is in each cluster.

    The index is `DOCUMENT_NUMBER`. Text in no cluster makes a row add up to less than 1.
    """
    documents, numbers = pd.factorize(_document_numbers(corpus))
    lengths = corpus.table[corpus.text_columns[0]].str.len().to_numpy(float)
    columns = pd.Index(list(clustering.labels), name="cluster")
    totals = np.zeros((len(numbers), len(columns) + 1))
    np.add.at(totals, (documents, columns.get_indexer(clustering.assignments)), lengths)
    shares = totals[:, :-1] / np.maximum(totals.sum(axis=1, keepdims=True), 1)
    return pd.DataFrame(shares, pd.Index(numbers, name=DOCUMENT_NUMBER), columns)


def document_names(corpus: Corpus) -> pd.Series:
    """A distinct name for each row of `document_mix`: its title, id, file or number."""
    firsts = corpus.table[~_document_numbers(corpus).duplicated()]
    names = "Document " + firsts[DOCUMENT_NUMBER]
    titles = [name for name in firsts if rank(name, TITLE) and name not in corpus.text_columns]
    files = [name for name in ("source", "file_source") if name in firsts]
    files = [name for name in files if firsts[name].is_unique]
    for column in filter(None, [*files, corpus.id_column, *titles[:1]]):
        names = firsts[column].where(firsts[column].str.strip() != "", names)
    return pd.Series(unique_names(names), firsts[DOCUMENT_NUMBER])


def _document_numbers(corpus: Corpus) -> pd.Series:
    if not is_passages(corpus):
        raise CedlError(f"{corpus.name} is not cut into passages, so a document has one cluster.")
    return corpus.table[DOCUMENT_NUMBER]


def _numbers(values: np.ndarray) -> pd.Series:
    return pd.Series(values).astype("str")


def _passages(text: str) -> list[Span]:
    spans, start = [], 0
    while len(text) - start > 1.8 * _LENGTH:
        end = _best_cut(text, start + _LENGTH)
        spans.append(trimmed(text, start, end))
        start = end
    return [*((a, b) for a, b in spans if a < b), trimmed(text, start, len(text))]


def _best_cut(text: str, ideal: int) -> int:
    for pattern in _BREAKS:
        found = pattern.finditer(text, ideal - _LENGTH // 2, ideal + _LENGTH // 2)
        if ends := [match.end() for match in found]:
            return min(ends, key=lambda end: abs(end - ideal))
    return ideal
