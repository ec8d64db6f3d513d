"""RIS for reference managers, with each record's cluster as a keyword."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import BinaryIO

from cedl_core.clustering import UNPLACED
from cedl_core.corpus import Corpus
from cedl_core.corpus.readers.references import RIS_LISTS
from cedl_core.corpus.tables.column_names import TITLE, common_name, rank
from cedl_core.export.findings import Findings
from cedl_core.export.table import PATH_JOINER, batches
from cedl_core.study import EditedClustering

_TAGS = {
    "authors": "AU", "year": "PY", "journal": "T2", "doi": "DO", "keywords": "KW", "pages": "SP",
    "page end": "EP", "volume": "VL", "issue": "IS", "issn": "SN", "isbn": "SN", "url": "UR",
    "link": "UR", "publisher": "PB", "language": "LA", "editor": "A2", "editors": "A2",
    "entry type": "TY", "abstract": "AB", "title": "TI",
}  # fmt: skip
# What the tags of other formats are in RIS.
_MEDLINE = {"VI": "VL", "IP": "IS", "LA": "LA", "AD": "AD", "PMID": "AN"}
_WEB_OF_SCIENCE = {"VL": "VL", "IS": "IS", "EP": "EP", "SN": "SN", "LA": "LA", "UT": "AN"}
_TYPES = {
    "article": "JOUR", "book": "BOOK", "inbook": "CHAP", "incollection": "CHAP",
    "inproceedings": "CPAPER", "conference": "CPAPER", "phdthesis": "THES", "thesis": "THES",
    "mastersthesis": "THES", "techreport": "RPRT", "report": "RPRT", "online": "ELEC",
}  # fmt: skip
# "Li J., Smith A.B.", as Scopus and Embase list authors.
_AFTER_INITIALS = re.compile(r"(?<=[A-Z]\.), (?=[^,]+ \S+\.(?:,|$))")
_PAGE_RANGE = re.compile(r"(\w+)(?:-+|–)(\w+)")
_REPEAT = re.compile(r";?(?<!\n)\n(?!\n)")
_STAND_IN_TITLE = 100

Lines = Iterator[tuple[str, str]]


def write(findings: Findings, file: BinaryIO) -> None:
    corpus = findings.corpus
    tags = _tags_of(corpus)
    for batch in batches(corpus.table.reset_index(drop=True)):
        rows = zip(*(batch[name].tolist() for name in batch), strict=True)
        for row, cells in zip(batch.index, rows, strict=True):
            by_name = dict(zip(tags, cells, strict=True))
            is_ris = bool(by_name.get("TY") and corpus.field_names)
            fields = _ris_fields(by_name, tags, corpus) if is_ris else _fields(by_name, tags)
            lines = [*_record(fields), *_cluster_lines(findings.clustering, row), ("ER", "")]
            text = "".join(f"{tag}  - {_one_line(value)}\r\n" for tag, value in lines)
            file.write(f"{text}\r\n".encode())


def _tags_of(corpus: Corpus) -> dict[str, str]:
    """A tag for each column, or "" for one that becomes a note."""
    columns = list(corpus.table)
    native = {name: name for name in columns if re.fullmatch(r"(?!ER)[A-Z][A-Z0-9]", name)}
    # The same two letters mean other things in other formats, and files may be mixed.
    sources = {"TY": native, "PMID": _MEDLINE, "UT": _WEB_OF_SCIENCE}
    found = [theirs for sign, theirs in sources.items() if sign in columns]
    own = found[0] if len(found) == 1 else {"TY": "TY"}
    tags = {name: own.get(name) or _TAGS.get(common_name(name), "") for name in columns}
    if "T2" in own and "journal" in tags:
        tags["journal"] = "JF"  # T2 holds something else, such as a translated title.
    for name in corpus.text_columns:
        is_title = "TI" not in tags.values() and rank(name, TITLE)
        tags[name] = "TI" if tags[name] == "TI" or is_title else "AB"
    return tags


def _fields(cells: Mapping[str, str], tags: Mapping[str, str]) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for name, cell in cells.items():
        if cell.strip():
            tag = tags[name]
            values = _values(tag, cell) if tag else [f"{name}: {cell}"]
            fields.setdefault(tag or "N1", []).extend(values)
    for tag in fields.keys() & {"TI", "AB"}:
        fields[tag] = [" ".join(fields[tag])]
    return fields


def _ris_fields(
    cells: Mapping[str, str], tags: Mapping[str, str], corpus: Corpus
) -> dict[str, list[str]]:
    """A record that came as RIS: a tag that was repeated is repeated again."""
    # The year and the DOI were cut out of a longer value, if that is still there.
    derived = [name for name in ("year", "DOI") if cells.get(corpus.field_names.get(name, ""))]
    fields = _fields({name: cell for name, cell in cells.items() if name not in derived}, tags)
    return {
        tag: [line for value in values for line in _REPEAT.split(value)]
        for tag, values in fields.items()
    }


def _values(tag: str, cell: str) -> list[str]:
    if tag not in RIS_LISTS:
        return [cell]
    parts = cell.split(";") if ";" in cell or tag == "KW" else _AFTER_INITIALS.split(cell)
    return [part for part in parts if part.strip()]


def _record(fields: dict[str, list[str]]) -> Lines:
    kind = fields.pop("TY", ["JOUR" if "T2" in fields else "GEN"])[0].strip()
    yield "TY", kind if re.fullmatch("[A-Z]+", kind) else _TYPES.get(kind, "GEN")
    titles, abstracts = (fields.pop(tag, []) for tag in ("TI", "AB"))
    abstract = " ".join(abstracts)
    # A reference manager lists records by title, so a text without one lends its opening.
    opening = textwrap.shorten(abstract[: 2 * _STAND_IN_TITLE], _STAND_IN_TITLE, placeholder="…")
    fields = {"TI": titles or [opening] * bool(opening), "AB": abstracts} | fields
    if "EP" not in fields and (pages := _PAGE_RANGE.fullmatch(" ".join(fields.get("SP", ())))):
        fields |= {"SP": [pages[1]], "EP": [pages[2]]}
    yield from ((tag, value) for tag, values in fields.items() for value in values)


def _cluster_lines(clustering: EditedClustering, row: int) -> Lines:
    number = int(clustering.assignments[row])
    if number == UNPLACED:
        yield "N1", f"In no cluster: {clustering.reasons[row]}"
        return
    for each in (number, *clustering.also_in.get(row, ())):
        yield "KW", clustering.labels[each]
    path = PATH_JOINER.join((clustering.labels[number], *clustering.subtopics.get(row, ())))
    doubt = ", doubtful" if clustering.doubtful[row] else ""
    yield "N1", f"Cluster {number}: {path} (score {clustering.scores[row]:.2f}{doubt})"


def _one_line(value: str) -> str:
    """A line of a user's text could otherwise pass for a tag."""
    return " ".join(filter(None, map(str.strip, value.splitlines())))
