"""A label and phrases for rows that a user has chosen."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from cedl_core.labelling.clusters import to_clusters
from cedl_core.labelling.data import landmark_data
from cedl_core.labelling.selection import label_clusters
from cedl_core.labelling.usage import Usage
from cedl_core.study.edits.of_rows import MakeCluster, checked_rows
from cedl_core.study.model import Study
from cedl_core.text.phrases.candidates import find_candidates

_MOST_DOCUMENTS, _OTHER_DOCUMENTS, _CANDIDATES = 500, 150, 200


def suggest_cluster(study: Study, rows: ArrayLike) -> MakeCluster:
    """The edit that makes a cluster of the rows, labelled against a sample of the other rows."""
    entry, rows = study.current, checked_rows(rows, len(study.corpus))
    features, clustering = entry.run.features, entry.clustering
    chosen = np.unique(features.documents.of_row[rows])
    own, others = chosen[:_MOST_DOCUMENTS], np.setdiff1d(features.landmarks, chosen)
    sample = np.append(own, others[:_OTHER_DOCUMENTS])
    groups = (np.arange(len(sample)) >= len(own)).astype(np.int64)
    texts = [study.corpus.texts[row] for row in features.documents.rows[sample]]
    tokens = features.vectoriser.read(texts)
    unnamed = MakeCluster(rows, f"cluster {clustering.next_number}")
    if not tokens.has_words[: len(own)].any():
        return unnamed

    # The run's candidates may have nothing for a few rows, so these come from the rows themselves.
    settings = replace(entry.run.settings, preset="default", m=_CANDIDATES)
    own_tokens = tokens.select(np.arange(len(own))).compacted()
    candidates = find_candidates(
        replace(features, landmarks=own, landmark_tokens=own_tokens), settings
    )
    candidates = replace(candidates, counts=candidates.pool.count(tokens))
    vectors = features.vectors.select(sample)
    features = replace(features, landmarks=sample, landmark_vectors=vectors, landmark_tokens=tokens)
    data = landmark_data(features, candidates, Usage(features, candidates))

    def is_free(text: str) -> bool:
        return text.casefold() not in taken and not clustering.bans.forbid(text)

    taken = {label.casefold() for label in clustering.labels.values()}
    pool = np.flatnonzero([is_free(text) for text in data.texts])
    funnel = label_clusters(data, groups, settings, pool=pool)[0]
    (found,) = to_clusters([funnel], data)
    ranked = (found.label, *found.runners_up)
    label, *runners_up = [text for text in ranked if is_free(text)] or [unnamed.label]
    return MakeCluster(
        rows, label, tuple(p for p in found.phrases if p != label), tuple(runners_up)
    )
