"""Drafts as a table, which the user corrects in a spreadsheet before accepting it."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from cedl_core.corpus import read_corpus
from cedl_core.drafts import Draft
from cedl_core.export.table import table_bytes
from cedl_core.runtime.atomic import written
from cedl_core.runtime.errors import CedlError
from cedl_core.study import EditedClustering

_COLUMNS = ("cluster", "draft_name", "draft_definition", "draft_summary", "model", "checksum")
_BEFORE_FORMULA = re.compile(r"(^|;\s*)'(?=[=+\-@＝＋－＠])")


def write_drafts(drafts: Sequence[Draft], clustering: EditedClustering, path: Path) -> None:
    rows = [(d.cluster, d.name, d.definition, d.summary, d.model, d.checksum) for d in drafts]
    table = pd.DataFrame(rows, columns=_COLUMNS)
    table.insert(1, "cluster_label", table["cluster"].map(clustering.labels))
    with written(path) as file:
        file.write(table_bytes(table))


def read_drafts(path: Path) -> list[Draft]:
    table = read_corpus(path, text="checksum", header_row=1).table
    try:
        rows = table[list(_COLUMNS)].replace(_BEFORE_FORMULA, r"\1", regex=True).to_numpy()
        return [Draft(int(row[0]), row[1], row[2], row[3], row[4], int(row[5])) for row in rows]
    except (KeyError, ValueError) as error:
        raise CedlError(
            f"{path} is not a table from `cedl draft`. Keep its columns, and change only those "
            "that begin with draft_."
        ) from error
