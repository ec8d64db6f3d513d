"""The label of several clusters that are merged into one."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cedl_core.arrays import Indices, renumbered
from cedl_core.clustering import Cluster
from cedl_core.labelling.coverage import is_plain
from cedl_core.labelling.mixture import are_unrelated, origin_for
from cedl_core.labelling.scores import MOST, is_typical
from cedl_core.labelling.usage import holding_all
from cedl_core.labelling.wording import MOST_PARTS, is_mixed, joined, parts_of
from cedl_core.text import tags
from cedl_core.text.features import Features
from cedl_core.text.negation import are_negated


def merged_label(
    parts: Sequence[Cluster],
    rows: Sequence[Indices],
    features: Features,
    is_free: Callable[[str], bool],
) -> str:
    """A phrase that most of every part says, or else the parts' own. The largest part is first."""
    language = features.vectoriser.language
    phrases = [parts_of(each.label) or [each.label] for each in parts]
    # "Helpful" does not speak for those who say "not helpful".
    negates = are_negated([each for some in phrases for each in some], language).any()
    if not negates and (shared := next(filter(is_free, _shared(parts, rows, features)), None)):
        return shared
    leading = list(dict.fromkeys(some[0] for some in phrases))[:MOST_PARTS]
    mixed = any(is_mixed(each.label) for each in parts) or _are_apart(rows, features)
    if not mixed:  # In "no parking and staff", the negation would seem to cover both.
        leading = [leading[n] for n in np.argsort(are_negated(leading, language), kind="stable")]
    return joined(leading, language, mixed)


def _shared(parts: Sequence[Cluster], rows: Sequence[Indices], features: Features) -> Iterator[str]:
    """The parts' phrases and nouns that most of each says, and others seldom. Longest first."""
    vectoriser = features.vectoriser
    labels = [each for part in parts for each in parts_of(part.label)]
    tokens = vectoriser.read(labels)
    others = (each for part in parts for each in (*part.phrases, *part.runners_up))
    nouns = tokens.spell(np.flatnonzero(tokens.tagged(tags.NOUNS)))
    wordings = dict.fromkeys([*labels, *nouns, *others])
    plain = [each for each in wordings if is_plain(vectoriser.read([each]))]
    if not plain:
        return
    words = vectoriser.count(plain).sign()
    lengths = words.sum(axis=1)
    says = holding_all(features.vectors.counts, words)
    inside = np.array([says[features.documents.of_row[each]].sum(axis=0) for each in rows])
    sizes, copies = np.array([len(each) for each in rows]), features.documents.copies
    elsewhere = (copies @ says - inside.sum(axis=0)) / max(copies.sum() - sizes.sum(), 1)
    least = (inside / sizes[:, None]).min(axis=0)
    fits = (least > MOST) & is_typical(least, elsewhere)
    yield from (plain[each] for each in np.lexsort((-least, -lengths)) if fits[each])


def _are_apart(rows: Sequence[Indices], features: Features) -> bool:
    """The test for a mixture, with the merged clusters as its parts."""
    embeddings = features.vectors.embeddings
    groups = np.repeat(np.arange(len(rows)), [len(each) for each in rows])
    documents, firsts, copies = np.unique(
        features.documents.of_row[np.concatenate(rows)], return_index=True, return_counts=True
    )
    own = embeddings[documents]
    origin = origin_for(own, embeddings.sum(axis=0), len(embeddings))
    return are_unrelated(own, origin, copies, renumbered(groups[firsts]))
