"""How much of its cluster a label covers: the share of the cluster's rows that say it.

A row says a label if it has all the words of one of its parts, in any form and order, with the
part's numbers and its negation.
"""

from collections.abc import Sequence

import numpy as np

from cedl_core.arrays import Flags, Indices
from cedl_core.clustering import Clustering
from cedl_core.labelling.wording import parts_of
from cedl_core.text import tags
from cedl_core.text.features import Features
from cedl_core.text.negation import find_negations
from cedl_core.text.tokens import Tokens

COVERAGE_NOTE = (
    "A label covers the texts of its cluster that have its words, or those of one of its parts, "
    "in any form or order. The rest may say the same in other words."
)
_MOST_READ = 2000
"""The most rows of a cluster that are read again to find a number or a negation."""


def label_coverage(
    clustering: Clustering, features: Features, texts: Sequence[str]
) -> dict[int, float]:
    """From 0 to 1, by cluster number. It holds for any label, also one that the user typed."""
    order = np.argsort(clustering.assignments, kind="stable")
    ordered = clustering.assignments[order]
    found = {}
    for number, label in clustering.labels.items():
        start, end = ordered.searchsorted([number, number + 1])
        found[number] = coverage(label, order[start:end], features, texts)
    return found


def coverage(label: str, rows: Indices, features: Features, texts: Sequence[str]) -> float:
    """The share of these rows that say the label. `texts` are read only if it is not plain."""
    of_row = features.documents.of_row
    parts = [features.vectoriser.read([part]) for part in parts_of(label)]
    plain = [is_plain(part) for part in parts]
    if not all(plain):
        # Documents are in the order of their hashes, so even steps give a fair sample.
        rows = rows[np.argsort(of_row[rows])][:: len(rows) // (_MOST_READ + 1) + 1]
    documents, firsts, copies = np.unique(of_row[rows], return_index=True, return_counts=True)
    counts, says = features.vectors.counts[documents], np.zeros(len(documents), bool)
    columns = features.vectoriser.vocabulary.columns
    for part, is_counted in zip(parts, plain, strict=True):
        lemmas = _lemmas(part)
        if not lemmas <= columns.keys():
            continue
        held = counts[:, [columns[each] for each in lemmas]].sign().sum(axis=1)
        holders = np.flatnonzero(held == len(lemmas))
        if not is_counted and len(holders):
            tokens = features.vectoriser.read([texts[row] for row in rows[firsts[holders]]])
            holders = holders[_says_the_rest(part, tokens)]
        says[holders] = True
    return float(copies[says].sum() / max(copies.sum(), 1))


def coverage_in_words(share: float) -> str:
    """Rounding never claims all of a cluster, or none of it."""
    percent = np.clip(round(100 * share), 1, 99) if 0 < share < 1 else round(100 * share)
    return f"label covers {percent}%"


def _lemmas(part: Tokens) -> set[str]:
    return {lemma for each in part.ids.tolist() for lemma in part.words[each].counted}


def is_plain(part: Tokens) -> bool:
    """Whether the counts of words can tell who says it."""
    return bool(part.has_words[0]) and not (_uncounted(part) or len(find_negations(part).words))


def _uncounted(part: Tokens) -> list[str]:
    """The words that are not counted, but without which it would say something else."""
    lemmas = len(_lemmas(part))
    # A function word is half of "more staff". A negation has many wordings, and is found apart.
    is_short = lemmas == 1 and not len(find_negations(part).words)
    needed = part.tagged(tags.NUMBER + tags.FUNCTION_WORD * is_short)
    return part.spell(np.flatnonzero(needed if lemmas else ~part.tagged(tags.BREAK)))


def _says_the_rest(part: Tokens, documents: Tokens) -> Flags:
    """Of documents that have the part's counted words, those that have what else it says."""

    def having(positions: Flags | Indices) -> Flags:
        return np.bincount(documents.documents[positions], minlength=len(documents)) > 0

    says = np.full(len(documents), (~part.tagged(tags.BREAK)).any())
    for spelling in _uncounted(part):
        says &= having(documents.among({spelling.lower()}))
    if len(find_negations(part).words):
        lemmas, negated = _lemmas(part), find_negations(documents).words
        is_own = np.array([not lemmas.isdisjoint(word.counted) for word in documents.words])
        says &= having(negated[is_own[documents.ids[negated]]])
    return says
