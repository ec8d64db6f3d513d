"""The result table, with every input row and its cluster, as CSV or JSON Lines."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from json.encoder import encode_basestring
from typing import BinaryIO

import numpy as np
import pandas as pd

from cedl_core.clustering import UNPLACED
from cedl_core.corpus.tables.cells import JOINER, fresh_names, text_column
from cedl_core.export.findings import Findings
from cedl_core.export.opinions import statements_as_json

PATH_JOINER = " > "
_ADDED = ("cluster", "cluster_label", "cluster_phrases", "cluster_score", "also_in")
_BATCH = 50_000
_MOST_DIGITS = 15
"""What a spreadsheet or a browser keeps of a number."""
_SIGN = r"[=+\-@＝＋－＠]"
# A signed amount, or signs alone, as in "-" for "no answer" and "++" on a rating scale.
_HARMLESS = r"\s*(?:[-+][$€£]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)? ?[%€]?|[-+]+)\s*"
# Where the separator is a semicolon, Excel honours only a quote that follows one. So it also begins
# a cell at every semicolon and line break inside ours, however these are quoted.
_BREAK = r'[;\r\n][ \t"]*'
_AMOUNT_OR_BULLET = r"[-+](?:\d[\d.,]* ?%?| +\w[\w ,.?]*)(?:[;\r\n]|$)"
_INNER_FORMULA = re.compile(rf"({_BREAK})(?={_SIGN})(?!{_AMOUNT_OR_BULLET})")
# Codes and long ids are quoted too, which lets LibreOffice keep them as text.
_QUOTED = r'[",\r\n]|^\+?(?:0[0-9]+|[0-9]{16,})$'
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Valid in JSON, but some readers end a line at them.
_LINE_ENDS = ("\x85", "\u2028", "\u2029")


def result_table(findings: Findings) -> pd.DataFrame:
    added = map(_added_columns, findings.questions)
    return pd.concat([findings.corpus.table.reset_index(drop=True), *added], axis=1)


def _added_columns(findings: Findings) -> pd.DataFrame:
    clustering, names = findings.clustering, added_names(findings)
    labels = clustering.row_labels()
    phrases = {cluster.number: JOINER.join(cluster.phrases) for cluster in clustering.clusters}
    further = {row: JOINER.join(map(str, also)) for row, also in clustering.also_in.items()}
    columns = {
        "cluster": clustering.assignments,
        "cluster_label": text_column(labels),
        "cluster_phrases": pd.Series(clustering.assignments).map({**phrases, UNPLACED: ""}),
        "cluster_score": np.round(clustering.scores, 4),
        "also_in": text_column([further.get(row, "") for row in range(len(labels))]),
    }
    if findings.statements:
        columns["sentiment"] = findings.statements.of_answers
    if "cluster_theme" in names:
        themes = {number: clustering.theme_of(number) for number in clustering.labels}
        columns["cluster_theme"] = pd.Series(clustering.assignments).map({**themes, UNPLACED: ""})
    if "cluster_path" in names:
        paths = ((label, *clustering.subtopics.get(row, ())) for row, label in enumerate(labels))
        columns["cluster_path"] = text_column(list(map(PATH_JOINER.join, paths)))
    if "cluster_doubtful" in names:
        columns["cluster_doubtful"] = text_column(np.where(clustering.doubtful, "yes", "").tolist())
    return pd.DataFrame(columns).rename(columns=names)


def added_names(findings: Findings) -> dict[str, str]:
    """What each added column is called. An input column keeps its name, and ours is numbered."""
    wanted = [*_ADDED, *["sentiment"] * bool(findings.statements)]
    wanted += ["cluster_theme"] * bool(findings.clustering.theme_labels)
    wanted += ["cluster_path"] * bool(findings.clustering.subtopics)
    wanted += ["cluster_doubtful"] * bool(findings.assigned or findings.entry.added_rows)
    names = fresh_names([_of_question(findings, name) for name in wanted], findings.corpus.table)
    return dict(zip(wanted, names.values(), strict=True))


def _of_question(findings: Findings, name: str) -> str:
    return f"{findings.question}_{name}" if findings.question else name


def renaming_notes(findings: Findings) -> list[str]:
    return [
        f"The input has its own column “{wanted}”, so the new one is called “{taken}”."
        for name, taken in added_names(findings).items()
        if (wanted := _of_question(findings, name)) != taken
    ]


def batches(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """The table in pieces, so that writing it takes little memory."""
    return (table.iloc[start : start + _BATCH] for start in range(0, len(table), _BATCH))


def are_numbers(cells: pd.Series) -> pd.Series:
    """Which texts are numbers. Beside 007 or a 19-digit id, other runs of digits are codes too."""
    if not pd.api.types.is_string_dtype(cells):
        return pd.Series(False, cells.index)
    shaped = cells.str.fullmatch(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
    if not shaped.any():
        return shaped
    exact = shaped & (cells.str.count(r"[0-9]") <= _MOST_DIGITS) & (cells != "-0")
    digits = cells.str.fullmatch(r"[0-9]+")
    return exact & ~digits if (digits & ~exact).any() else exact


def holds_numbers(cells: pd.Series) -> bool:
    """Whether a column of text has numbers, and nothing else but blanks."""
    filled = cells[cells != ""]
    return bool(len(filled) and are_numbers(filled).all())


def fit_for_xml(text: str) -> str:
    """With a space for each character that XML cannot hold."""
    return _NOT_IN_XML.sub(" ", text)


def write_csv(findings: Findings, file: BinaryIO) -> None:
    """CSV that Excel opens with its accents right, and runs no formula from."""
    file.writelines(csv_chunks(result_table(findings)))


def table_bytes(table: pd.DataFrame) -> bytes:
    return b"".join(csv_chunks(table))


def csv_chunks(table: pd.DataFrame) -> Iterator[bytes]:
    """Quotes many cells at a time, which is several times faster than the csv module."""
    yield codecs.BOM_UTF8  # Without it, Excel reads the locale's encoding.
    yield f"{','.join(_csv_fields(pd.Series(table.columns)))}\r\n".encode()
    for batch in batches(table):
        rows = zip(*_csv_columns(batch), strict=True)
        yield "\r\n".join([*map(",".join, rows), ""]).encode()


def _csv_columns(batch: pd.DataFrame) -> Iterator[list[str]]:
    """The text is quoted as one long column, so that a wide table costs no more than a tall one."""
    columns = [(cells, pd.api.types.is_numeric_dtype(cells)) for _, cells in batch.items()]
    texts = [cells for cells, is_numeric in columns if not is_numeric]
    fields = iter(_csv_fields(pd.concat(texts, ignore_index=True)) if texts else ())
    for cells, is_numeric in columns:
        if is_numeric:
            numbers = cells.to_numpy(object, na_value="")
            yield list(map(str, numbers.tolist()))
        else:
            yield list(islice(fields, len(batch)))


def _csv_fields(cells: pd.Series) -> list[str]:
    cells = _without_formulas(cells.astype("str"))
    if (special := cells.str.contains(_QUOTED)).any():
        cells = cells.mask(special, '"' + cells.str.replace('"', '""') + '"')
    return cells.to_numpy(object).tolist()


def _without_formulas(cells: pd.Series) -> pd.Series:
    """A cell that a spreadsheet would take for a formula gets an apostrophe in front."""
    if (split := cells.str.contains(_BREAK + _SIGN)).any():
        cells = cells.mask(split, cells[split].str.replace(_INNER_FORMULA, r"\1'", regex=True))
    if not (risky := cells.str.lstrip().str.contains(f"^{_SIGN}")).any():
        return cells
    return cells.mask(risky & ~cells.str.fullmatch(_HARMLESS), "'" + cells)


def write_json_lines(findings: Findings, file: BinaryIO) -> None:
    """Encodes a column at a time, which is several times faster than a row at a time."""
    table = result_table(findings)
    encoders = _json_encoders(findings, table)
    for each in findings.questions:
        encoders |= _added_encoders(each)
        if each.statements:
            (name,) = fresh_names([_of_question(each, "statements")], table).values()
            table[name], encoders[name] = text_column(statements_as_json(each.statements)), str
    keys = (encode_basestring(name).replace("%", "%%") for name in table)
    line = "{" + ", ".join(f"{key}: %s" for key in keys) + "}\n"
    for batch in batches(table):
        columns: Iterable = (map(encoders[name], batch[name].tolist()) for name in table)
        text = "".join(map(line.__mod__, zip(*columns, strict=True)))
        for end in _LINE_ENDS:
            text = text.replace(end, f"\\u{ord(end):04x}")
        file.write(text.encode())


def _json_encoders(findings: Findings, table: pd.DataFrame) -> dict[str, Callable[..., str]]:
    corpus, texts = findings.corpus, (c for q in findings.questions for c in q.corpus.text_columns)
    encoders: dict[str, Callable[..., str]] = dict.fromkeys(table, encode_basestring)
    for name in set(corpus.table) - {*texts, corpus.id_column}:
        if holds_numbers(corpus.table[name]):
            encoders[name] = lambda cell: cell or "null"
    return encoders


def _added_encoders(findings: Findings) -> dict[str, Callable[..., str]]:
    added = added_names(findings)
    encoders: dict[str, Callable[..., str]] = {}
    phrases = {JOINER.join(each.phrases): each.phrases for each in findings.clustering.clusters}
    if doubtful := added.get("cluster_doubtful"):
        encoders[doubtful] = lambda cell: json.dumps(bool(cell))
    if sentiment := added.get("sentiment"):
        encoders[sentiment] = lambda score: str(score) if score == score else "null"
    return encoders | {
        added["cluster"]: str,
        added["cluster_score"]: str,
        added["cluster_phrases"]: lru_cache(None)(
            lambda cell: json.dumps(phrases.get(cell, ()), ensure_ascii=False)
        ),
        added["also_in"]: lambda cell: f"[{cell.replace(JOINER, ', ')}]",
    }
