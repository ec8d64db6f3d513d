"""Stage 2 where the user has asked for some of the clusters, by phrase or by example."""

from collections.abc import Callable, Sequence

import numpy as np

from cedl_core.arrays import Indices, Matrix, centred, dense, membership, renumbered, unit_rows
from cedl_core.coding.codebook import Code
from cedl_core.coding.scoring import grouped
from cedl_core.preparation import Prepared
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import Seed
from cedl_core.text.features import Features
from cedl_core.text.vectoriser import Vectors
from cedl_core.tree import Tree

_NEAREST_TO_A_PHRASE = 5
_COVERS_A_CLUSTER, _LEAST_LEFT = 0.45, 1 / 3
_LEAST_OF_NEAREST = 0.7
_SAME_THEME, _SYNONYM = 0.4, 0.65
"""Cosines with a document and with a word. A phrase on another subject stays under 0.4 and 0.5."""
_NEARLY_AS_NEAR = 0.85
"""Of the way from the median landmark's cosine with a phrase to that of the nearest few."""
_SAME_GROUP = 0.85
"""A cosine between the centred means of two groups of documents."""


def seeded_partition(
    prepared: Prepared, tree: Callable[[], Tree], anchors: Indices, k: int
) -> Indices:
    """k clusters, found by coding: each seed is a code, and its anchors are coded beforehand."""
    ridge, guesses = prepared.ridge, anchors
    codebook = [Code(seed.phrase) for seed in prepared.settings.seeds]
    if k > len(codebook):
        guesses = _guesses(ridge.vectors.embeddings, tree(), anchors, k)
        codebook += [Code("")] * (guesses.max() + 1 - len(codebook))
    groups = grouped(codebook, prepared.features.vectoriser, ridge, guesses, anchors >= 0)
    emptied = ~np.isin(guesses, groups) & (guesses >= 0)
    return renumbered(np.where(emptied, guesses, groups))


def _guesses(embeddings: Matrix, tree: Tree, anchors: Indices, k: int) -> Indices:
    """What the seeds claim, and what they leave of the broadest cut that has enough clusters."""
    seeds = anchors.max() + 1
    claimed = _claimed(embeddings, tree.cut(min(max(k, tree.chosen), tree.finest)), anchors)
    is_free = claimed < 0
    for count in range(min(k - seeds, tree.finest), tree.finest + 1):
        cut = tree.cut(count)
        is_left = np.bincount(cut, is_free) > _LEAST_LEFT * np.bincount(cut)
        if is_left.sum() >= k - seeds:
            break
    return np.where(is_free & is_left[cut], seeds + np.cumsum(is_left)[cut] - 1, claimed)


def kept_to_themes(
    groups: Indices, anchors: Indices, embeddings: Matrix, seeds: Sequence[Seed]
) -> Indices:
    """Those who joined a phrase's anchors get a further cluster, unless they are on its theme.

    Four complaints about a pilot may all be to one airline, whose other complaints then follow.
    """
    if groups.max() < len(seeds):  # The user has named every cluster.
        return groups
    freed, embeddings = groups.copy(), embeddings - embeddings.mean(axis=0)
    for number, seed in enumerate(seeds):
        own, joined = anchors == number, (groups == number) & (anchors < 0)
        if seed.examples or joined.sum() < _NEAREST_TO_A_PHRASE:
            continue
        means = np.array([embeddings[each].mean(axis=0) for each in (joined, own)])
        theirs, ours = unit_rows(means)
        # The more of the cluster they would be, the more like the anchors they must be.
        if theirs @ ours < _SAME_GROUP * (joined.sum() / (joined | own).sum()) ** 2:
            freed[joined] = freed.max() + 1
    return freed


def on_theme(features: Features, phrase: str) -> Indices:
    """The landmarks that say the phrase or mean it. None, if the nearest are on something else."""
    landmarks, vectoriser = features.landmark_vectors, features.vectoriser
    wanted, tokens = vectoriser.of_phrases([phrase]), vectoriser.read([phrase])
    words = {lemma for each in tokens.ids.tolist() for lemma in tokens.words[each].counted}
    says = landmarks.counts[:, wanted.counts.indices].sign().sum(axis=1) == max(len(words), 1)
    cosines = landmarks.embeddings @ wanted.embeddings[0]
    nearest, usual = np.argsort(-cosines, kind="stable")[:_NEAREST_TO_A_PHRASE], np.median(cosines)
    means = cosines > usual + _NEARLY_AS_NEAR * (cosines[nearest].mean() - usual)
    if not says.any() and cosines.max() < _SAME_THEME:
        theirs = np.unique(landmarks.counts[nearest].indices)
        spellings = vectoriser.vocabulary.spellings
        spelled = vectoriser.of_phrases([phrase, *(spellings[word] for word in theirs)])
        means &= (spelled.embeddings[1:] @ wanted.embeddings[0] >= _SYNONYM).any()
    return np.flatnonzero(says | means)


def unmatched_seeds(features: Features, seeds: Sequence[Seed]) -> list[Seed]:
    """Seeds that no document is about. They would put their names on unrelated documents."""
    return [seed for seed in seeds if not (seed.examples or len(on_theme(features, seed.phrase)))]


def anchor_seeds(features: Features, seeds: Sequence[Seed]) -> Indices:
    """For each landmark, the seed that it stands for, or -1. Examples come before phrases."""
    anchors = np.full(len(features.landmarks), -1)
    for number, seed in enumerate(seeds):
        anchors[np.isin(features.landmarks, features.documents.find(seed.examples))] = number
    # Of two themes that a landmark is on, the narrower says more about it.
    themes = {n: on_theme(features, s.phrase) for n, s in enumerate(seeds) if not s.examples}
    for number in sorted(themes, key=lambda number: len(themes[number])):
        anchors[themes[number][anchors[themes[number]] < 0]] = number
    for number, seed in enumerate(seeds):
        unseen = [text for text in seed.examples if features.documents.find([text])[0] < 0]
        wanted = [seed.phrase] * bool(seed.phrase) + unseen
        if wanted and (seed.examples or number not in anchors):
            nearest = _nearest(features, features.vectoriser.of_phrases(wanted), anchors < 0)
            anchors[nearest] = number
        if number not in anchors:
            name = seed.phrase or next(iter(seed.examples), "")[:60]
            raise CedlError(
                f"The seed “{name}” matches no document of its own. Remove or change it."
            )
    return anchors


def seed_labels(groups: Indices, features: Features, seeds: Sequence[Seed]) -> dict[int, str]:
    """A seed's phrase is the label of its group."""
    anchors = anchor_seeds(features, seeds)
    return {
        int(groups[anchors == n][0]): each.phrase for n, each in enumerate(seeds) if each.phrase
    }


def _nearest(features: Features, wanted: Vectors, free: np.ndarray) -> Indices:
    landmarks = features.landmark_vectors
    near = landmarks.embeddings @ wanted.embeddings.T + dense(landmarks.words @ wanted.words.T)
    near = near.mean(axis=1) * free
    best = np.argsort(-near, kind="stable")[:_NEAREST_TO_A_PHRASE]
    return best[near[best] > _LEAST_OF_NEAREST * max(near.max(), 0)]


def _claimed(embeddings: Matrix, fine: Indices, anchors: Indices) -> Indices:
    """Each landmark's seed, or -1. A broad one gets whole clusters, a narrow one a few rows."""
    embeddings, members = centred(embeddings), membership(anchors)
    counts, sums = members.sum(axis=1), members @ embeddings
    # How alike a seed's own anchors are, with one imagined pair for a seed that has none.
    alike = ((sums * sums).sum(axis=1) - counts + 0.5) / (counts * (counts - 1) + 1)
    near = embeddings @ sums.T / counts
    covers = (membership(fine) @ near / np.bincount(fine)[:, None] / alike.clip(0.05))[fine]
    to_seeds = embeddings @ unit_rows(sums).T
    to_own = (embeddings * unit_rows(membership(fine) @ embeddings)[fine]).sum(axis=1)
    return np.select(
        [anchors >= 0, to_seeds.max(axis=1) > to_own, covers.max(axis=1) >= _COVERS_A_CLUSTER],
        [anchors, to_seeds.argmax(axis=1), covers.argmax(axis=1)],
        default=-1,
    )
