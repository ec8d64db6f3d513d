"""Respondents with given clusters and columns, so that nothing has to be clustered."""

import numpy as np
import pandas as pd

from cedl_core.answers.base import Respondents
from cedl_core.clustering import Cluster, Clustering
from cedl_core.corpus import Corpus
from cedl_core.corpus.passages import DOCUMENT_NUMBER, PASSAGE_NUMBER
from cedl_core.evaluation.breakdowns.crosstab import Breakdown
from cedl_core.evaluation.breakdowns.groups import groups_of


def respondents(numbers, also_in=None, sources=None, weights=None, base="answered", **columns):
    numbers = np.array(numbers)
    clustering = Clustering(
        numbers,
        np.linspace(0.5, 1, len(numbers)),
        numbers,
        also_in or {},
        dict.fromkeys(np.flatnonzero(numbers < 0).tolist(), "(set aside)"),
        clusters=tuple(Cluster(n, f"<b>{n}") for n in np.unique(numbers).tolist() if n >= 0),
    )
    columns["text"] = ["rye"] * len(numbers)
    if sources is not None:
        columns |= {DOCUMENT_NUMBER: sources, PASSAGE_NUMBER: np.arange(len(numbers))}
    if weights is not None:
        columns["wt"] = weights
    corpus = Corpus(pd.DataFrame(columns).astype("str"), ("text",))
    corpus = corpus.with_columns(weight=None if weights is None else "wt")
    return Respondents(corpus, clustering, base)


def breakdown(numbers, cells, also_in=None, grouped=groups_of, further=False, **options):
    groups = grouped(pd.Series(cells, dtype="str"))
    return Breakdown(respondents(numbers, also_in, **options), groups, further)
