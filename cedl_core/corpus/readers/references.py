"""Bibliographic exports: the columns that they all get, and the formats of tagged lines.

RIS, MEDLINE, EndNote, Cochrane and Web of Science differ only in data, so each is a `TaggedFormat`.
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
    """Empty if the tags of a record come in any order."""
    tag: str
    """A pattern for the start of a tagged line, with the tag as its group."""
    one_a_line: str = ""
    """A pattern for the tags under which a further line is a further value, not a wrapped one."""
    has_end_mark: bool = False
    once: tuple[str, ...] = ()
    """Without a first tag, the tags that no record has twice."""
    tidy: Callable[[Record], Record] | None = None

    def read(self, file: File) -> ParsedFile:
        records = self._records(file.text)
        notes = self._end_mark_notes(file.text) if self.has_end_mark else []
        return bibliography(map(self.tidy, records) if self.tidy else records, self.fields, *notes)

    def _records(self, text: str) -> Iterator[Record]:
        tagged, one_a_line = re.compile(self.tag), re.compile(self.one_a_line)
        record: Record = {}
        tag = ""
        # Exports joined end to end keep their byte order marks.
        lines = [line.lstrip("\ufeff") for line in text.split("\n")]
        starts = set(self._starts(lines)) if self.once else ()
        for number, line in enumerate(lines):
            if found := tagged.match(line):
                tag = found[1]
                is_first = tag == self.first_tag or number in starts
                if record and (is_first or tag in _END_TAGS):
                    yield record
                    record = {}
                if record or is_first:
                    record.setdefault(tag, []).append(line[found.end() :].strip())
            elif record and (more := line.strip()):
                earlier = "" if one_a_line.fullmatch(tag) else record[tag].pop()
                record[tag].append(f"{earlier} {more}".lstrip())
        if record:
            yield record

    def _starts(self, lines: Sequence[str]) -> Iterator[int]:
        """When a tag comes again that a record has once, another record has begun since the last
        such tag: after a blank line, or with the tag that the record before began with."""
        matches = map(re.compile(self.tag).match, lines)
        tags = [(number, found[1]) for number, found in enumerate(matches) if found]
        yield from (number for number, _ in tags[:1])
        opening, since = "", 0
        seen: set[str] = set()
        for place, (_, tag) in enumerate(tags):
            opening = opening or tag
            if tag in seen:
                fits = {
                    at: (
                        not lines[tags[at][0] - 1].strip(),
                        tags[at][1] == opening != tags[at - 1][1],
                        at,
                    )
                    for at in range(since, place + 1)
                }
                is_usual = tag == opening == self.once[0]
                start, opening = tags[place if is_usual else max(fits, key=fits.__getitem__)]
                seen = set()
                yield start
            if tag in self.once:
                seen.add(tag)
                since = place + 1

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
        ("title", "TI T1 CT BT", "TI BTI TT", "%T", "TI", "TI"),
        ("abstract", "AB N2", "AB OAB", "%X", "AB", "AB"),
        ("year", "PY Y1 DA", "DP", "%D", "PY EA", "YR"),
        ("authors", "AU A1", "FAU AU CN", "%A", "AU", "AU"),
        ("journal", "JF T2 JO JA J2", "JT TA", "%J %B", "SO", "SO"),
        ("DOI", "DO DI", "LID AID", "%R", "DI", "DOI"),
        ("keywords", "KW", "OT MH", "%K", "DE ID", "KY"),
        ("pages", "SP", "PG", "%P", "BP", "PG"),
    ],
    columns=["common column", "RIS", "MEDLINE", "EndNote", "Web of Science", "Cochrane"],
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
    first_tag="",
    tag=r"(%\S)(?:[ \xa0]|$)",
    one_a_line="%.",
    once=("%0", "%T"),
)
# EndNote's style "Show All Fields".
ENDNOTE_FIELDS = TaggedFormat(
    dict(
        zip(
            _TAGS.index,
            ["Title", "Abstract", "Year", "Author", "Journal", "DOI", "Keywords", "Pages"],
            strict=True,
        )
    ),
    first_tag="Reference Type",
    # The tags are listed, because a line of an abstract may start with "Methods:".
    tag=r"(Reference Type|Record Number|Author|Year|Title|Journal|Volume|Issue|Pages|Date|DOI|URL"
    r"|Keywords|Abstract|Notes|Language|IS[BS]N|Publisher|Editor|Label|Type of \w+|Place Published"
    r"|(?:Short|Book|Series|Translated) Title|Alternate Journal|(?:Accession|Article|Call) Number"
    r"|Author Address|Epub Date|Start Page|PMCID|Conference \w+|Name of Database|Database Provider"
    r"|Research Notes|Access Date|'?File'? Attachments|Year of Conference):(?:\s|$)",
    one_a_line="Keywords|URL",
)
COCHRANE = TaggedFormat(
    _TAGS["Cochrane"].to_dict(),
    first_tag="Record",
    # The tags are listed, because a line of an abstract may start with "AIM:" or "BMI:".
    tag=r"(Record(?= #\d+ of )|(?:ID|AU|TI|SO|YR|VL|NO|PG|PM|XR|PT|KY|CC|DOI|AB|US|PB|SN|ED|EN|DE)"
    r"(?=:))[: ]*",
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
