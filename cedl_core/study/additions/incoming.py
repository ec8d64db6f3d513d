"""A further file beside a study: which of its columns is the text, and which rows are not new."""

import numpy as np
import pandas as pd

from cedl_core.arrays import Indices
from cedl_core.corpus import Corpus
from cedl_core.corpus.model import quoted
from cedl_core.corpus.tables.cells import matching_names
from cedl_core.runtime.errors import TextColumnError

_FEWEST_TO_BE_SURE = 5
"""Rows with no id. A few short answers can all have been given before by chance."""


def with_text_like(corpus: Corpus, more: Corpus) -> Corpus:
    """`more` with the study's text columns. A guess could code another question's answers."""
    corpus = corpus.whole or corpus
    if not (more.text_is_guessed and more.is_table):
        return more
    ours = matching_names(more.table, corpus.table)
    theirs = {name: own for own, name in ours.items()}
    shared = [theirs[name] for name in corpus.text_columns if name in theirs]
    missing = [name for name in corpus.text_columns if name not in theirs]
    offered = dict.fromkeys([*more.text_columns, *more.open_questions])
    unknown = [name for name in offered if ours[name] not in corpus.table]
    if shared and not (missing and unknown):
        return more.with_columns(text=shared)
    if not corpus.is_table and not more.unused_questions:
        return more
    raise TextColumnError(
        f"{more.name} has no column {quoted(missing)}, which the study clusters. Say which column "
        f"holds those answers. It has text in {quoted(unknown or list(offered))}."
    )


def known_rows(corpus: Corpus, more: Corpus) -> Indices:
    """The rows of `more` that the study has already.

    They have the id and the text of one of its rows. Without ids, an answer may well be given
    twice, so rows are known only where one table is all in the other.
    """
    corpus = corpus.whole or corpus
    theirs = {name: own for own, name in matching_names(more.table, corpus.table).items()}
    if corpus.id_column in theirs:
        ids = more.table[theirs[corpus.id_column]]
        old = set(zip(corpus.table[corpus.id_column], corpus.texts, strict=True))
        pairs = zip(ids, more.texts, strict=True)
        return np.flatnonzero([bool(pair[0]) and pair in old for pair in pairs])
    shared = [name for name in corpus.table if name in theirs]
    before = _occurrences(corpus.table[shared], corpus.texts)
    now = _occurrences(more.table[[theirs[name] for name in shared]], more.texts)
    rows = np.flatnonzero(now.isin(before))
    is_whole = len(rows) == min(len(corpus), len(more)) >= _FEWEST_TO_BE_SURE
    return rows if is_whole else rows[:0]


def known_note(known: Indices, more: Corpus) -> str:
    return f"The study already has {len(known):,} of the {len(more):,} rows of {more.name}."


def _occurrences(table: pd.DataFrame, texts: list[str]) -> pd.MultiIndex:
    """Each row's content, and how many rows before it had the same."""
    cells = pd.concat([table, pd.Series(texts, table.index, "str")], axis=1)
    content = pd.util.hash_pandas_object(cells, index=False)
    return pd.MultiIndex.from_arrays([content, content.groupby(content).cumcount()])
