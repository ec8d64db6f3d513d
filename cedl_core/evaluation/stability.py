"""Whether each cluster comes back when the method sees only some of the documents."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from cedl_core import methods
from cedl_core.arrays import Indices, Matrix, dense, membership, unit_rows
from cedl_core.cache import Stage
from cedl_core.clustering import Clustering
from cedl_core.preparation import Prepared, Supplied
from cedl_core.runtime.progress import Progress, Step, rounds_of, silent
from cedl_core.settings import DECLARATIONS
from cedl_core.text.features import Features

SOLID, SHIFTS, DISSOLVES, UNKNOWN = "Solid", "Shifts", "Likely to dissolve", "Too small to tell"
SOLID_FROM, DISSOLVES_BELOW = 0.75, 0.5
ROUNDS = 10
_SHARE_DRAWN = 2 / 3
_FEWEST_ROWS = 3
_MOST_DOCUMENTS, _FEWEST_DOCUMENTS = 1000, 30
_FEWEST_WORDS = 3
_SHUFFLES = 12
_LEAST_EXCESS, _LEAST_DEVIATIONS = 0.04, 3.5


@dataclass(frozen=True)
class Stability:
    overlaps: dict[int, float]
    """By cluster: its mean Jaccard overlap with its best match, or NaN if it is too small."""
    has_structure: bool | None

    def verdict(self, number: int) -> str:
        overlap = self.overlaps[number]
        if self.has_structure is False or overlap < DISSOLVES_BELOW:
            return DISSOLVES
        return UNKNOWN if np.isnan(overlap) else SOLID if overlap >= SOLID_FROM else SHIFTS

    @property
    def summary(self) -> str:
        if self.has_structure is False:
            return (
                "No structure was found. These texts share words no more than they would if their "
                "words were shuffled, so the clusters are likely to be accidents of this sample."
            )
        if len(self.overlaps) == 1:
            return "There is only one cluster, so there is no split to test."
        verdicts = [self.verdict(number) for number in self.overlaps]
        counts = (
            f"{verdicts.count(verdict)} {one if verdicts.count(verdict) == 1 else many}"
            for verdict, one, many in _WORDING
            if verdict in verdicts
        )
        return f"Of {len(verdicts)} clusters, {', '.join(counts)}."


_WORDING = (
    (SOLID, "is solid", "are solid"),
    (SHIFTS, "keeps a core but shifts at the edges", "keep a core but shift at the edges"),
    (DISSOLVES, "is likely to dissolve", "are likely to dissolve"),
    (UNKNOWN, "is too small to tell", "are too small to tell"),
)


def stability(
    run: methods.Run,
    clustering: Clustering | None = None,
    progress: Progress = silent,
    rounds: int = ROUNDS,
) -> Stability:
    """`clustering` is the run's result after edits. No text is read or encoded again."""
    features, clustering = run.features, clustering or run.clustering
    numbers = list(clustering.labels)
    own = clustering.assignments[features.landmark_rows]
    members = membership(own, max(numbers, default=0) + 1)[numbers]
    totals, seen = np.zeros(len(numbers)), np.zeros(len(numbers))
    for drawn, groups in _refits(run, _edited_k(run, clustering), rounds, progress):
        weights = members[:, drawn]
        totals += best_overlaps(dense(weights @ membership(groups).T))
        seen += weights.sum(axis=1) > 0
    judged = (seen > 0) & (members @ features.landmark_copies >= _FEWEST_ROWS)
    overlaps = np.where(judged, totals / np.maximum(seen, 1), np.nan)
    structure = has_structure(features.landmark_vectors.counts, progress)
    return Stability(dict(zip(numbers, overlaps.tolist(), strict=True)), structure)


def best_overlaps(shared: Matrix) -> Matrix:
    """Each row's best Jaccard index, given the documents that rows and columns share."""
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    return (shared / np.maximum(either, 1)).max(axis=1, initial=0)


def _edited_k(run: methods.Run, clustering: Clustering) -> int:
    """The k that was asked of the method, moved by the user's splits and merges."""
    edited = len(clustering.clusters) - len(run.clustering.clusters)
    return int(np.clip(run.clustering.resolved["k"] + edited, 1, DECLARATIONS["k"].high or 1))


def _refits(
    run: methods.Run, k: int, rounds: int, progress: Progress
) -> Iterator[tuple[Indices, Indices]]:
    """The landmarks drawn in each round, and the clusters that they fall into."""
    settings, features = replace(run.settings, k=k, depth=1), run.features
    candidates = getattr(run.clustering.trace, "candidates", None)
    rng, count = np.random.default_rng(settings.seed), len(features.landmarks)
    for each, report in rounds_of(range(rounds), "Resampling", progress):
        drawn = np.sort(rng.permutation(count)[: int(np.ceil(_SHARE_DRAWN * count))])
        stage = Stage(progress=report)
        prepared = Prepared(
            replace(settings, seed=each), stage, _subsample(features, drawn), Supplied()
        )
        if candidates is not None:
            prepared.phrase_stage.get(partial(replace, candidates, counts=candidates.counts[drawn]))
        rows = prepared.features.landmark_rows
        yield drawn, methods.cluster(prepared).assignments[rows]


def _subsample(features: Features, drawn: Indices) -> Features:
    """The features of a corpus that holds only these landmarks and their copies."""
    vectors = features.landmark_vectors.select(drawn)
    return replace(
        features,
        documents=features.documents.select(features.landmarks[drawn]),
        vectors=vectors,
        landmarks=np.arange(len(drawn)),
        landmark_vectors=vectors,
        landmark_tokens=features.landmark_tokens.select(drawn),
    )


def has_structure(counts: csr_array, progress: Progress = silent) -> bool | None:
    """Whether words co-occur more than they would if shuffled among the documents.

    Every method finds clusters in random text, and some are stable, so stability alone is not
    enough. `counts` is documents × words. None if they are too few or too short to tell.
    """
    cells = counts[:_MOST_DOCUMENTS].tocoo()
    if cells.shape[0] < _FEWEST_DOCUMENTS or cells.nnz < _FEWEST_WORDS * cells.shape[0]:
        return None
    documents, words = (np.repeat(each, cells.data.astype(int)) for each in cells.coords)
    rng, shuffled = np.random.default_rng(0), []
    for shuffle in range(_SHUFFLES):
        progress(Step("Comparing with shuffled words", shuffle / _SHUFFLES))
        shuffled.append(_cooccurrence(rng.permutation(documents), words))
    excess = _cooccurrence(documents, words) - np.mean(shuffled)
    return bool(
        excess > max(_LEAST_EXCESS * np.mean(shuffled), _LEAST_DEVIATIONS * np.std(shuffled))
    )


def _cooccurrence(documents: Indices, words: Indices) -> float:
    """The squared cosines between documents, over what they would be if no two shared two words."""
    held = csr_array((np.ones(len(words), np.float32), (documents, words))).sign()
    rarity = np.log((1 + held.shape[0]) / (1 + held.sum(axis=0)))
    weights = unit_rows(csr_array(held * rarity))
    cosines, one_word = dense(weights @ weights.T), dense(weights**2 @ (weights**2).T)
    np.fill_diagonal(cosines, 0)
    np.fill_diagonal(one_word, 0)
    cosines -= cosines.mean(axis=0)
    cosines -= cosines.mean(axis=1, keepdims=True)
    return float((cosines**2).sum() / max(one_word.sum(), 1e-9))
