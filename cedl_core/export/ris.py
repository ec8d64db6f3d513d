"""RIS for reference managers, with each record's cluster as a keyword."""

import re
from collections.abc import Iterator, Mapping
from typing import BinaryIO

from cedl_core.clustering import UNPLACED
from cedl_core.corpus import Corpus
from cedl_core.corpus.readers.references import RIS_LISTS
from cedl_core.corpus.tables.column_names import TITLE, common_name, rank
from cedl_core.export.columnwise import batches, texts_of
from cedl_core.export.findings import Findings
from cedl_core.export.table import PATH_JOINER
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
_TYPE = re.compile("[A-Z]+")
_PAGE_RANGE = re.compile(r"(\w+)(?:-+|–)(\w+)")
_REPEAT = re.compile(r";?(?<!\n)\n(?!\n)")
_STAND_IN_TITLE = 100


def write(findings: Findings, file: BinaryIO) -> None:
    corpus = findings.corpus
    tags, endings = _tags_of(corpus), _endings(findings.clustering)
    for batch in batches(corpus.table):
        records = []
        for cells in zip(*(texts_of(each).to_pylist() for _, each in batch.items()), strict=True):
            by_name = dict(zip(tags, cells, strict=True))
            is_ris = by_name.get("TY") and corpus.field_names
            fields = _ris_fields(by_name, tags, corpus) if is_ris else _fields(by_name, tags)
            records.append(f"{_record(fields)}{next(endings)}".encode())
        file.writelines(records)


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
        if cell and not cell.isspace():
            tag = tags[name] or "N1"
            values = _values(tag, cell) if tags[name] else [f"{name}: {cell}"]
            if tag not in fields:
                fields[tag] = values
            elif tag in ("TI", "AB"):
                fields[tag][0] += f" {cell}"
            else:
                fields[tag] += values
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


def _record(fields: dict[str, list[str]]) -> str:
    kind = fields.pop("TY", ["JOUR" if "T2" in fields else "GEN"])[0].strip()
    kind = kind if _TYPE.fullmatch(kind) else _TYPES.get(kind, "GEN")
    abstracts = fields.pop("AB", [])
    fields = {"TI": fields.pop("TI", []) or _opening(abstracts), "AB": abstracts, **fields}
    if (
        "SP" in fields
        and "EP" not in fields
        and (pages := _PAGE_RANGE.fullmatch(" ".join(fields["SP"])))
    ):
        fields |= {"SP": [pages[1]], "EP": [pages[2]]}
    lines = [f"{tag}  - {_one_line(each)}\r\n" for tag, values in fields.items() for each in values]
    return f"TY  - {kind}\r\n{''.join(lines)}"


def _opening(abstracts: list[str]) -> list[str]:
    """A reference manager lists records by title, so a text without one lends its opening."""
    text = " ".join(" ".join(abstracts)[: 2 * _STAND_IN_TITLE].split())
    if len(text) > _STAND_IN_TITLE:
        text = f"{text[:_STAND_IN_TITLE].rsplit(' ', 1)[0]}…"
    return [text] * bool(text)


def _endings(clustering: EditedClustering) -> Iterator[str]:
    """Each row's lines on its clusters, and the end of its record."""
    labels = {number: _one_line(label) for number, label in clustering.labels.items()}
    keywords = {number: f"KW  - {label}\r\n" for number, label in labels.items()}
    columns = clustering.assignments, clustering.scores, clustering.doubtful
    for row, (number, score, doubtful) in enumerate(
        zip(*(c.tolist() for c in columns), strict=True)
    ):
        if number == UNPLACED:
            lines = f"N1  - In no cluster: {_one_line(clustering.reasons[row])}"
        else:
            lines, path = keywords[number], labels[number]
            for further in clustering.also_in.get(row, ()):
                lines += keywords[further]
            for below in clustering.subtopics.get(row, ()):
                path += PATH_JOINER + _one_line(below)
            lines += f"N1  - Cluster {number}: {path} (score {score:.2f}{', doubtful' * doubtful})"
        yield f"{lines}\r\nER  - \r\n\r\n"


def _one_line(value: str) -> str:
    """A line of a user's text could otherwise pass for a tag."""
    if len(lines := value.splitlines()) == 1:
        return lines[0].strip()
    return " ".join(filter(None, map(str.strip, lines)))
