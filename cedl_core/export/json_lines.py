"""JSON Lines: one object a row, for programs."""

import json
from collections.abc import Callable, Iterable
from functools import lru_cache
from json.encoder import encode_basestring
from typing import BinaryIO

import pandas as pd

from cedl_core.corpus.tables.cells import JOINER
from cedl_core.export.findings import Findings
from cedl_core.export.table import added_names, are_numbers, batches, result_table

# Valid in JSON, but some readers end a line at them.
_LINE_ENDS = ("\x85", "\u2028", "\u2029")


def write(findings: Findings, file: BinaryIO) -> None:
    """Encodes a column at a time, which is several times faster than a row at a time."""
    table = result_table(findings)
    encoders = _encoders(findings, table)
    keys = (encode_basestring(name).replace("%", "%%") for name in table)
    line = "{" + ", ".join(f"{key}: %s" for key in keys) + "}\n"
    for batch in batches(table):
        columns: Iterable = (map(encoders[name], batch[name].tolist()) for name in table)
        text = "".join(map(line.__mod__, zip(*columns, strict=True)))
        for end in _LINE_ENDS:
            text = text.replace(end, f"\\u{ord(end):04x}")
        file.write(text.encode())


def _encoders(findings: Findings, table: pd.DataFrame) -> dict[str, Callable[..., str]]:
    corpus, added = findings.corpus, added_names(findings)
    encoders: dict[str, Callable[..., str]] = dict.fromkeys(table, encode_basestring)
    for name, cells in corpus.table.items():
        if name not in (*corpus.text_columns, corpus.id_column) and _holds_numbers(cells):
            encoders[name] = lambda cell: cell or "null"
    phrases = {JOINER.join(each.phrases): each.phrases for each in findings.clustering.clusters}
    if doubtful := added.get("cluster_doubtful"):
        encoders[doubtful] = lambda cell: json.dumps(bool(cell))
    return encoders | {
        added["cluster"]: str,
        added["cluster_score"]: str,
        added["cluster_phrases"]: lru_cache(None)(
            lambda cell: json.dumps(phrases.get(cell, ()), ensure_ascii=False)
        ),
        added["also_in"]: lambda cell: f"[{cell.replace(JOINER, ', ')}]",
    }


def _holds_numbers(cells: pd.Series) -> bool:
    filled = cells[cells != ""]
    return not filled.empty and bool(are_numbers(filled).all())
