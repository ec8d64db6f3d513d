"""The result table with one 0/1 column a theme, as survey software expects."""

from dataclasses import dataclass, replace
from typing import BinaryIO

import numpy as np
import pandas as pd

from cedl_core.arrays import Flags
from cedl_core.corpus.tables.cells import fresh_names
from cedl_core.export.findings import Findings
from cedl_core.export.table import csv_chunks, result_table


@dataclass(frozen=True, eq=False)
class Indicator:
    name: str
    """Short and free of the user's text, as in "cluster_3"."""
    label: str
    marked: Flags
    """One a row of the result table."""
    in_base: Flags

    @property
    def values(self) -> np.ndarray:
        """NaN outside the base, so that the mean is the share."""
        return np.where(self.in_base, self.marked, np.float32("nan"))


def indicators(findings: Findings) -> list[Indicator]:
    """Those of every question. Of several, each name starts with its question."""
    return [
        replace(each, name=f"{own.question}_{each.name}") if own.question else each
        for own in findings.questions
        for each in _of_question(own)
    ]


def _of_question(findings: Findings) -> list[Indicator]:
    """The clusters, the themes above them, and the reasons for being in none."""
    respondents, clustering = findings.respondents, findings.clustering
    members, in_base = respondents.members(further=True).tocsc(), respondents.in_base

    def any_of(name: str, label: str, numbers: list[int]) -> Indicator:
        return Indicator(name, label, members[:, numbers].sum(axis=1) > 0, in_base)

    found = [any_of(f"cluster_{n}", label, [n]) for n, label in sorted(clustering.labels.items())]
    themes: dict[str, list[int]] = {}
    for number, theme in sorted(clustering.theme_labels.items()):
        themes.setdefault(theme, []).append(number)
    found += [any_of(f"net_{n}", *theme) for n, theme in enumerate(themes.items(), 1)]
    reasons = pd.Series(respondents.clustering.reasons, range(len(in_base)), object)
    for place, (reason, _) in enumerate(sorted(respondents.unplaced), 1):
        found.append(Indicator(f"none_{place}", reason, reasons.eq(reason).to_numpy(), in_base))
    return found


def wide_table(findings: Findings) -> pd.DataFrame:
    table = result_table(findings)
    columns = {f"{each.name} {each.label}": each.values for each in indicators(findings)}
    added = pd.DataFrame(columns, dtype="Int8").rename(columns=fresh_names(list(columns), table))
    return pd.concat([table, added], axis=1)


def write_csv(findings: Findings, file: BinaryIO) -> None:
    file.writelines(csv_chunks(wide_table(findings)))
