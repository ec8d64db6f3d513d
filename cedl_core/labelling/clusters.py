"""From funnels to finished clusters: distinct labels, the fallback, and further phrases."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from cedl_core.arrays import Indices
from cedl_core.clustering import Cluster
from cedl_core.labelling.data import LabelData, word_sets
from cedl_core.labelling.funnel import Funnel
from cedl_core.labelling.scores import MOST
from cedl_core.labelling.usage import ClusterWords, WordUsage
from cedl_core.text.features import Features

MOST_PHRASES, _RUNNERS_UP, _WORDS_TRIED = 5, 8, 50
_PHRASES_TRIED = 2 * MOST_PHRASES

WORD_RULE = "No candidate would do, so the label is the cluster's word with the highest tf-idf."
_GIVEN_RULE = "The label is the phrase that seeded this cluster."


def distinctly_labelled(
    funnels: Sequence[Funnel], groups: Indices, data: LabelData, given: Mapping[int, str]
) -> list[Funnel]:
    """The `given` labels stand first. A cluster left without one of its own gets the fallback."""
    labelled = [
        funnel.labelled(given[cluster], _GIVEN_RULE) if cluster in given else funnel
        for cluster, funnel in enumerate(funnels)
    ]
    holders: dict[str, int] = {}
    for cluster in (*given, *range(len(labelled))):
        holders.setdefault(labelled[cluster].label.casefold(), cluster)
    for cluster, funnel in enumerate(labelled):
        if not funnel.label or holders[funnel.label.casefold()] != cluster:
            label = fallback_label(data, np.flatnonzero(groups == cluster), holders)
            labelled[cluster] = funnel.labelled(label, WORD_RULE)
            holders[label.casefold()] = cluster
    return labelled


def fallback_label(data: LabelData, members: Indices, taken: Collection[str] = ()) -> str:
    """The first wording of the documents' own that is not among the casefolded labels `taken`."""
    return next(each for each in _own_wordings(data, members) if each.casefold() not in taken)


def _own_wordings(data: LabelData, members: Indices) -> Iterator[str]:
    """Words by tf-idf; then, where other clusters have those, what else the documents say."""
    weights = data.copies[members] @ data.documents.words[members]
    best = np.argsort(-weights, kind="stable")[: min(np.count_nonzero(weights), _WORDS_TRIED)]
    texts = (each.text for each in map(data.usage_in(members).word, best.tolist()))
    # The rarest word of a template is its serial number.
    yield from (text for text in texts if text and not any(map(str.isdigit, text)))
    tokens = data.usage.tokens
    for document in data.landmarks[members[np.argsort(-data.copies[members], kind="stable")]]:
        words = tokens.spell(slice(tokens.starts[document], tokens.starts[document + 1] - 1))
        yield from (tokens.language.join(words[: end + 1]) for end in range(1, len(words)))
    yield "other"
    # Only clusters that differ in nothing but what is ignored get this far.
    yield from (f"cluster {number}" for number in count(1))


def to_clusters(funnels: Sequence[Funnel], data: LabelData) -> list[Cluster]:
    """A cluster for each funnel, numbered in this order."""
    label_words = word_sets(data.vectoriser.count([funnel.label for funnel in funnels]))
    clusters = []
    for number, funnel in enumerate(funnels):
        ranked = dict.fromkeys(funnel.text(n, data.texts) for n in [*funnel.final, *funnel.top])
        others = [text for text in ranked if text != funnel.label][:_RUNNERS_UP]
        phrases = _further_phrases(funnel, label_words[number], data)
        clusters.append(Cluster(number, funnel.label, phrases, tuple(others)))
    return clusters


def _further_phrases(funnel: Funnel, said: frozenset[int], data: LabelData) -> tuple[str, ...]:
    """The best topic phrases that each add words to the label and to the phrases before."""
    further: list[str] = []
    for phrase in funnel.topic[:_PHRASES_TRIED].tolist():
        words = data.word_sets[phrase]
        if len(further) < MOST_PHRASES and len(words - said) >= max(len(words & said) / 2, 1):
            further.append(funnel.text(phrase, data.texts))
            said |= words
    return tuple(further)


def qualified(
    parts: Sequence[Cluster], rows: Sequence[Indices], parent: str, features: Features
) -> tuple[Cluster, ...]:
    """The parts of a split, each with its `rows`, labelled to be read without the `parent` label.

    A part is labelled by what sets it apart from its siblings, so a label of one or two words
    gets back the parent's word that most of its rows have: "transfer", from "extra fee", is
    "transfer (fee)".
    """
    usage = WordUsage(features)
    shared, *own = word_sets(features.vectoriser.count([parent, *(each.label for each in parts)]))
    words, labelled = sorted(shared), list(parts)
    for place, part in enumerate(parts):
        coverage = features.of_rows(rows[place]).counts[:, words].sign().mean(axis=0)
        is_short = len(part.label.split()) <= 2 and not part.label.endswith(")")
        if own[place] & shared or not is_short or not any(coverage >= MOST):
            continue
        members = np.isin(features.landmarks, features.documents.of_row[rows[place]])
        if word := ClusterWords(usage, members).word(words[coverage.argmax()]).text:
            runners_up = part.label, *part.runners_up
            labelled[place] = replace(part, label=f"{part.label} ({word})", runners_up=runners_up)
    return tuple(labelled)
