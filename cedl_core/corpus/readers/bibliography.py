"""Give bibliographic records of any format the same main columns."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from cedl_core.corpus.files import Part
from cedl_core.corpus.tables.cells import JOINER, table_from_records

Record = dict[str, list[str]]

DOI = re.compile(r"10\.\d{4,9}/[^\s]*[^\s.;,]")
_YEAR = re.compile(r"(?<!\d)(1[5-9]|2[01])\d\d")
_EXTRACTED = {"year": _YEAR, "DOI": DOI}
_RUNNING_TEXT = {"title", "abstract", "journal"}


def bibliography(
    records: Iterable[Record], fields: Mapping[str, str], notes: Sequence[str] = ()
) -> Part:
    """`fields` lists, for each common column, the format's names for it, the best first."""
    tags = {column: names.split() for column, names in fields.items()}
    used: dict[str, Counter[str]] = {column: Counter() for column in fields}
    table = table_from_records(_common(record, tags, used) for record in records)
    return Part(
        table,
        text_columns=tuple(c for c in ("title", "abstract") if used[c]) or ("title",),
        notes=tuple(notes),
        field_names={
            column: max(seen, key=seen.__getitem__) for column, seen in used.items() if seen
        },
    )


def _common(
    record: Record, tags: Mapping[str, Sequence[str]], used: Mapping[str, Counter[str]]
) -> dict[str, str]:
    rest = {tag: kept for tag, values in record.items() if (kept := list(filter(None, values)))}
    common = dict.fromkeys(tags, "")
    for column, names in tags.items():
        for tag in names:
            if tag in rest and (value := _value(column, rest[tag])):
                common[column] = value
                used[column][tag] += 1
                # A full date says more than its year, and stays.
                if column not in _EXTRACTED or rest[tag] == [value]:
                    del rest[tag]
                break
    others = {f"{tag} (2)" if tag in common else tag: JOINER.join(v) for tag, v in rest.items()}
    return common | others


def _value(column: str, values: list[str]) -> str:
    if pattern := _EXTRACTED.get(column):
        return found[0] if (found := pattern.search(" ".join(values))) else ""
    return " ".join(values) if column in _RUNNING_TEXT else JOINER.join(values)
