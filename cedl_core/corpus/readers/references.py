"""Bibliographic exports: the columns that they all get, and the formats of tagged lines.

RIS, MEDLINE, EndNote and Web of Science differ only in data, so each is a `TaggedFormat`.
rispy is not used, because it silently drops or merges a record that lacks its end mark.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import pandas as pd

from cedl_core.corpus.files import File, ParsedFile
from cedl_core.corpus.tables.cells import JOINER, table_from_records

Record = dict[str, list[str]]
"""The values of each field."""

DOI = re.compile(r"10\.\d{4,9}/[^\s]*[^\s.;,]")
RIS_LISTS = {"AU", "A1", "A2", "A3", "A4", "KW"}
"""The tags whose cells list names or keywords, with semicolons."""
_EXTRACTED = {"year": re.compile(r"(?<!\d)(1[5-9]|2[01])\d\d"), "DOI": DOI}
_RUNNING_TEXT = {"title", "abstract", "journal"}
_END_TAGS = {"ER", "EF"}


def bibliography(records: Iterable[Record], fields: Mapping[str, str], *notes: str) -> ParsedFile:
    """`fields` lists, for each common column, the format's names for it, in order of preference."""
    tags = {column: names.split() for column, names in fields.items()}
    used: dict[str, Counter[str]] = {column: Counter() for column in tags}
    table = table_from_records(_with_common_columns(record, tags, used) for record in records)
    return ParsedFile(
        table,
        text_columns=tuple(c for c in ("title", "abstract") if used[c]) or ("title",),
        notes=notes,
        field_names={
            column: max(seen, key=seen.__getitem__) for column, seen in used.items() if seen
        },
    )


def _with_common_columns(
    record: Record, tags: Mapping[str, Sequence[str]], used: Mapping[str, Counter[str]]
) -> dict[str, str]:
    rest = {tag: kept for tag, values in record.items() if (kept := list(filter(None, values)))}
    common = dict.fromkeys(tags, "")
    for column, names in tags.items():
        for tag in names:
            if tag in rest and (value := _value(column, rest[tag])):
                common[column] = value
                used[column][tag] += 1
                # A full date says more than its year, so it keeps a column of its own.
                if column not in _EXTRACTED or rest[tag] == [value]:
                    del rest[tag]
                break
    others = {f"{tag} (2)" if tag in common else tag: JOINER.join(v) for tag, v in rest.items()}
    return common | others


def _value(column: str, values: list[str]) -> str:
    if pattern := _EXTRACTED.get(column):
        return found[0] if (found := pattern.search(" ".join(values))) else ""
    return " ".join(values) if column in _RUNNING_TEXT else JOINER.join(values)


@dataclass(frozen=True)
class TaggedFormat:
    """Records whose lines start with a tag. A line without one belongs to the tag above it."""

    fields: Mapping[str, str]
    """As for `bibliography`."""
    first_tag: str
    tag: str
    """A pattern for the start of a tagged line, with the tag as its group."""
    one_a_line: str = ""
    """A pattern for the tags under which a further line is a further value, not a wrapped one."""
    has_end_mark: bool = False
    tidy: Callable[[Record], Record] | None = None

    def read(self, file: File) -> ParsedFile:
        records = self._records(file.text)
        notes = self._end_mark_notes(file.text) if self.has_end_mark else []
        return bibliography(map(self.tidy, records) if self.tidy else records, self.fields, *notes)

    def _records(self, text: str) -> Iterator[Record]:
        tagged, one_a_line = re.compile(self.tag), re.compile(self.one_a_line)
        record: Record = {}
        tag = ""
        for line in text.split("\n"):
            line = line.lstrip("\ufeff")  # exports joined end to end keep their byte order marks
            if found := tagged.match(line):
                tag = found[1]
                if record and (tag == self.first_tag or tag in _END_TAGS):
                    yield record
                    record = {}
                if record or tag == self.first_tag:
                    record.setdefault(tag, []).append(line[found.end() :].strip())
            elif record and (more := line.strip()):
                earlier = "" if one_a_line.fullmatch(tag) else record[tag].pop()
                record[tag].append(f"{earlier} {more}".lstrip())
        if record:
            yield record

    def _end_mark_notes(self, text: str) -> list[str]:
        """Notes on records that lack their first line or their last, ER."""
        first = self.first_tag
        marks = re.findall(rf"(?m)\n\ufeff?({first}|ER)(?:[ \xa0]+[-–]| \w+ *$| *$)", f"\n{text}")
        notes = []
        if headless := sum(pair == ("ER", "ER") for pair in pairwise(["ER", *marks])):
            notes.append(f"records that do not start with {first} were left out: {headless:,}.")
        if marks and marks[-1] != "ER":
            notes.append(
                "it ends in the middle of a record, which was kept as far as it goes. Later "
                "records may be missing: download it again."
            )
        return notes


def _tidy_ris(record: Record) -> Record:
    """Join the first and last page, and keep the lines of a repeated tag apart for export."""
    if "EP" in record and all(" ".join(record.get(tag, ())).isalnum() for tag in ("SP", "EP")):
        record["SP"] = [f"{record['SP'][0]}-{record.pop('EP')[0]}"]
    for tag, values in record.items():
        if len(values) > 1 and tag not in RIS_LISTS:
            joiner = "\n" if tag in ("TI", "T1", "AB", "N2") else ";\n"
            record[tag] = [joiner.join(filter(None, values))]
    return record


_TAGS = pd.DataFrame(
    [
        ("title", "TI T1 CT BT", "TI BTI TT", "%T", "TI"),
        ("abstract", "AB N2", "AB OAB", "%X", "AB"),
        ("year", "PY Y1 DA", "DP", "%D", "PY EA"),
        ("authors", "AU A1", "FAU AU CN", "%A", "AU"),
        ("journal", "JF T2 JO JA J2", "JT TA", "%J %B", "SO"),
        ("DOI", "DO DI", "LID AID", "%R", "DI"),
        ("keywords", "KW", "OT MH", "%K", "DE ID"),
        ("pages", "SP", "PG", "%P", "BP"),
    ],
    columns=["common column", "RIS", "MEDLINE", "EndNote", "Web of Science"],
).set_index("common column")

RIS = TaggedFormat(
    _TAGS["RIS"].to_dict(),
    first_tag="TY",
    # A word processor turns spaces into no-break spaces, and hyphens into dashes.
    tag=r"([A-Z][A-Z0-9])(?:[ \xa0]{2}[-–]|[ \xa0]-(?=\s|$))",
    one_a_line="AU|A[1-4]|KW|UR|L[1-4]",  # EndNote tags only the first of these
    has_end_mark=True,
    tidy=_tidy_ris,
)
MEDLINE = TaggedFormat(
    _TAGS["MEDLINE"].to_dict(),
    first_tag="PMID",
    tag=r"(?=.{4}-)([A-Z]{2,4}) *-",
)
ENDNOTE = TaggedFormat(
    _TAGS["EndNote"].to_dict(),
    first_tag="%0",
    tag=r"(%\S)(?: |$)",
    one_a_line="%.",
)
WEB_OF_SCIENCE = TaggedFormat(
    _TAGS["Web of Science"].to_dict(),
    first_tag="PT",
    tag=r"([A-Z][A-Z0-9])(?: |$)",
    one_a_line="AU|AF|BA|BF|BE|CA|GP|C1|CR",
    has_end_mark=True,
)


def read_web_of_science_table(file: File) -> ParsedFile:
    """The tab-delimited export. It is not read as TSV, because it never quotes a cell."""
    rows = (line.lstrip("\ufeff").split("\t") for line in file.text.split("\n") if line.strip())
    header = next(rows)
    records = (
        {tag: [cell.strip()] for tag, cell in zip(header, row, strict=False)}
        for row in rows
        if row != header
    )
    parsed = bibliography(records, WEB_OF_SCIENCE.fields)
    present = {"", *parsed.table, *parsed.field_names.values()}
    blank = {tag: "" for tag in header if tag not in present}
    return replace(parsed, table=parsed.table.assign(**blank))
