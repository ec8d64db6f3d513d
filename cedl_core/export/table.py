"""The table that comes out: every input row and column, and each row's cluster."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from cedl_core.clustering import UNPLACED, Clustering
from cedl_core.corpus.tables.cells import JOINER, fresh_names, text_column
from cedl_core.export.findings import Findings

PATH_JOINER = " > "
_ADDED = ("cluster", "cluster_label", "cluster_phrases", "cluster_score", "also_in")
_BATCH = 50_000
_MOST_DIGITS = 15
"""What a spreadsheet or a browser keeps of a number."""


def result_table(findings: Findings) -> pd.DataFrame:
    clustering = findings.clustering
    labels = clustering.row_labels()
    phrases = {cluster.number: JOINER.join(cluster.phrases) for cluster in clustering.clusters}
    further = {row: JOINER.join(map(str, also)) for row, also in clustering.also_in.items()}
    columns = {
        "cluster": clustering.assignments,
        "cluster_label": text_column(labels),
        "cluster_phrases": pd.Series(clustering.assignments).map({**phrases, UNPLACED: ""}),
        "cluster_score": np.round(clustering.scores, 4),
        "also_in": _sparse(further, len(labels)),
    }
    if clustering.subtopics:
        columns["cluster_path"] = _paths(clustering, labels)
    if _has_added_rows(findings):
        columns["cluster_doubtful"] = text_column(np.where(clustering.doubtful, "yes", "").tolist())
    added = pd.DataFrame(columns).rename(columns=added_names(findings))
    return pd.concat([findings.corpus.table.reset_index(drop=True), added], axis=1)


def added_names(findings: Findings) -> dict[str, str]:
    """What each added column is called. An input column keeps its name, and ours is numbered."""
    wanted = [*_ADDED, *["cluster_path"] * bool(findings.clustering.subtopics)]
    wanted += ["cluster_doubtful"] * _has_added_rows(findings)
    return fresh_names(wanted, findings.corpus.table)


def renaming_notes(findings: Findings) -> list[str]:
    return [
        f"The input has its own column “{name}”, so the new one is called “{taken}”."
        for name, taken in added_names(findings).items()
        if name != taken
    ]


def batches(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """The table in pieces, so that writing it takes little memory."""
    return (table.iloc[start : start + _BATCH] for start in range(0, len(table), _BATCH))


def _has_added_rows(findings: Findings) -> bool:
    return findings.assigned or bool(findings.entry.added_rows)


def _sparse(by_row: Mapping[int, str], rows: int) -> pd.Series:
    return text_column([by_row.get(row, "") for row in range(rows)])


def _paths(clustering: Clustering, labels: list[str]) -> pd.Series:
    below = clustering.subtopics
    return text_column(
        [PATH_JOINER.join((label, *below.get(row, ()))) for row, label in enumerate(labels)]
    )


def are_numbers(cells: pd.Series) -> pd.Series:
    """Beside a code such as 007 or a 19-digit id, other runs of digits are codes too."""
    shaped = cells.str.fullmatch(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
    if not shaped.any():
        return shaped
    exact = shaped & (cells.str.count(r"[0-9]") <= _MOST_DIGITS) & (cells != "-0")
    digits = cells.str.fullmatch(r"[0-9]+")
    return exact & ~digits if (digits & ~exact).any() else exact
