"""Where each document lies on the map.

t-SNE lays out some landmarks, and every other document goes among its nearest. The layout
depends on the texts alone, so tuning, editing and adding rows move no point.
"""

from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from cedl_core.arrays import Indices, Matrix, unit_rows
from cedl_core.methods import Run
from cedl_core.runtime.progress import Progress, Step, silent
from cedl_core.runtime.threads import in_blocks
from cedl_core.text.features import text_settings

Points = NDArray[np.float32]
"""Rows × 2, from 0 to 1. A row with no words is not on the map, and has NaN."""

_DIMENSIONS = 50
_FEWEST_FOR_TSNE, _MOST_FOR_TSNE = 5, 1500
_NEIGHBOURS = 6
_SHARPNESS = 12.0
_REACH = 0.05
"""A neighbour further than this from the others, as a share of the map, has little pull."""


def layout_key(run: Run) -> str:
    """The same for all runs that read the same texts in the same way."""
    documents = run.features.documents
    digest = blake2b(repr(text_settings(run.settings)).encode(), digest_size=12)
    digest.update(documents.hashes[run.features.landmarks].tobytes())
    digest.update(run.features.landmark_rows.astype("<i8").tobytes())
    return digest.hexdigest()


def map_points(run: Run, known: Points | None = None, progress: Progress = silent) -> Points:
    """A point for every row. Those in `known`, from before rows were added, stay."""
    features = run.features
    landmarks, of_row = features.landmark_vectors.embeddings, features.documents.of_row
    progress(Step("Drawing the map"))
    anchors = _lay_out(landmarks) if known is None else known[features.landmark_rows]
    progress(Step("Drawing the map", 0.8))
    points = _place_among(features.vectors.embeddings, landmarks, anchors)
    points[features.landmarks] = anchors
    return points[of_row] if known is None else np.vstack([known, points[of_row[len(known) :]]])


def inside(points: Points, outline: Matrix) -> Indices:
    """The rows within a closed outline, by the even-odd rule."""
    x, y = points.T
    within = np.zeros(len(points), bool)
    for (x1, y1), (x2, y2) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        if y1 != y2:
            within ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
    return np.flatnonzero(within)


def _lay_out(embeddings: Matrix) -> Points:
    """Points for the landmarks. Documents that mean the same share one."""
    distinct, of_landmark = np.unique(embeddings.round(4), axis=0, return_inverse=True)
    if len(distinct) < _FEWEST_FOR_TSNE:
        angles = 2 * np.pi * np.arange(len(distinct)) / len(distinct)
        points = 0.5 + 0.4 * np.column_stack([np.cos(angles), np.sin(angles)])
    else:
        sample = np.sort(np.random.default_rng(0).permutation(len(distinct))[:_MOST_FOR_TSNE])
        laid = _tsne(distinct[sample])
        laid = (laid - laid.min(axis=0)) / np.maximum(np.ptp(laid, axis=0), 1e-9)
        points = _place_among(distinct, distinct[sample], laid)
        points[sample] = laid
    return points[of_landmark].astype(np.float32)


def _place_among(embeddings: Matrix, landmarks: Matrix, points: Points) -> Points:
    """Points for other documents, each found from the landmarks alone."""
    count = min(_NEIGHBOURS, len(landmarks))

    def of_block(rows: slice) -> Matrix:
        cosines = embeddings[rows] @ landmarks.T
        nearest, weights = np.zeros((len(cosines), count), int), np.zeros((len(cosines), count))
        for rank in range(count):  # So few are found sooner one by one than by partitioning.
            nearest[:, rank] = best = cosines.argmax(axis=1)
            cells = np.arange(len(best)), best
            weights[:, rank], cosines[cells] = np.exp(_SHARPNESS * cosines[cells]), -np.inf
        return _densest_spot(points[nearest], weights)

    placed = np.concatenate(in_blocks(of_block, len(embeddings)), dtype=np.float32)
    placed[~embeddings.any(axis=1)] = np.nan
    return placed


def _tsne(embeddings: Matrix) -> Matrix:
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    dimensions = min(_DIMENSIONS, *embeddings.shape)
    reduced = unit_rows(PCA(dimensions, random_state=0).fit_transform(embeddings))
    perplexity = float(np.clip(len(embeddings) / 8, 2, 30))
    tsne = TSNE(perplexity=perplexity, max_iter=500, angle=0.7, random_state=0)
    # One thread: sums taken in another order would give another map.
    with threadpool_limits(1, "openmp"):
        return tsne.fit_transform(reduced)


def _densest_spot(neighbours: Points, weights: Matrix) -> Matrix:
    """A plain mean would strand a document in the gap between two islands."""
    gaps = np.linalg.norm(neighbours[:, :, None] - neighbours[:, None], axis=3)
    pulls = weights[:, None] * np.exp(-((gaps / _REACH) ** 2))
    best = pulls[np.arange(len(pulls)), pulls.sum(axis=2).argmax(axis=1)]
    return (best[:, :, None] * neighbours).sum(axis=1) / best.sum(axis=1, keepdims=True)
