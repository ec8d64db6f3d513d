"""Tables in which every cell is text: what a cell holds, and how tables are built and joined."""

import datetime as dt
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import pandas as pd

from cedl_core.corpus import limits
from cedl_core.corpus.dates import DAY, date_precision
from cedl_core.corpus.tables.column_names import common_name

Row = Sequence[str]

JOINER = "; "
_TEXT = pd.api.types.pandas_dtype("str")
_MOST_VALUES = 5_000
_HEAD = 600  # characters of a cell that are looked at
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_LETTER = re.compile(r"[^\W\d_]")
_CODE = re.compile(r"[\d_@=\\]|://|^www\.")
_NUMBER = re.compile(r"[-−+($€£]{0,2}\d[\d.,:\s]{0,30}(e[-+]?\d+)?[-%)€]?", re.IGNORECASE)
_NO_ANSWER = re.compile(
    r"\W*(|n\W?a|nan|nil|null|none|missing|unknown|unsure|refused|declined|skipped|dk|k\W?a|nsp"
    r"|(no|not|don\W?t|do not|prefer not|rather not) .*)\W*",
    re.IGNORECASE,
)


def cell_text(value: Any) -> str:
    """A value as its owner would type it: 3 and not 3.0, a date without midnight."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float():
            return "" if value != value else repr(value).removesuffix(".0")
        case dt.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case list() | tuple():
            return JOINER.join(filter(None, map(cell_text, value)))
        case dict():
            return cell_text(list(value.values()))
        case bytes():
            return value.decode("utf-8", errors="replace")
    return str(value)


def plainly_spaced(text: str) -> str:
    """The same for texts that differ only in spacing and in how their accents are stored."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def is_figure(cell: str) -> bool:
    """Whether a cell is a number or a date. “Q1 2024” and “May 2024” may be names of columns."""
    if _NUMBER.fullmatch(cell):
        return True
    precision = date_precision(cell)
    return precision == DAY or (precision > 0 and not re.search("[A-Za-z]", cell))


def count_words(cell: str) -> float:
    """An estimate from the cell's beginning. Numbers, dates, codes and links are no words."""
    if is_figure(cell):
        return 0
    head = cell[:_HEAD]
    unspaced = len(_UNSPACED.findall(head))
    spaced = sum(
        token.isalpha() or bool(_LETTER.search(token) and not _CODE.search(token))
        for token in head.split()
    )
    return max(spaced, unspaced / 2) * len(cell) / max(len(head), 1)


def is_no_answer(cell: str) -> bool:
    """Whether a cell is “N/A”, “refused” or the like, in place of a number."""
    return bool(_NO_ANSWER.fullmatch(cell[:80]))


def filled(row: Row) -> dict[int, str]:
    return {place: text for place, cell in enumerate(row) if (text := cell.strip())}


def figure_columns(rows: Sequence[dict[int, str]]) -> set[int]:
    """The columns that hold numbers or dates."""
    counts: dict[int, list[bool]] = {}
    for row in rows:
        for place, cell in row.items():
            counts.setdefault(place, []).append(is_figure(cell))
    return {place for place, figures in counts.items() if sum(figures) >= 0.8 * len(figures)}


def table_from_columns(columns: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    return pd.DataFrame({name: text_column(cells) for name, cells in columns.items()}, copy=False)


def text_column(cells: Sequence[str]) -> pd.api.extensions.ExtensionArray:
    try:
        return pd.array(cells, dtype=_TEXT)
    except UnicodeEncodeError:
        # Exports that cut a text at a fixed length leave half an emoji behind.
        return text_column(
            [c.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for c in cells]
        )


def table_from_records(records: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """One row a record. A nested field becomes the column `outer.inner`."""
    columns: dict[str, list[str]] = defaultdict(list)
    count = 0
    for count, record in enumerate(records, 1):
        for name, value in _flat(record).items():
            cells = columns[name]
            if len(cells) < count - 1:
                cells.extend([""] * (count - 1 - len(cells)))
            cells.append(value)
        limits.check_shape(count, len(columns))
    for cells in columns.values():
        cells.extend([""] * (count - len(cells)))
    return table_from_columns(dict(zip(unique_names(columns), columns.values(), strict=True)))


def _flat(record: Mapping[str, Any], depth: int = 1) -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in record.items():
        if type(value) is str:
            flat[key] = value
        elif fields := _inner_fields(value):
            limits.FIELD_DEPTH.check(depth + 1)
            flat |= {f"{key}.{name}": cell for name, cell in _flat(fields, depth + 1).items()}
        else:
            flat[key] = cell_text(value)
    return flat


def _inner_fields(value: Any) -> dict[str, Any]:
    """The fields of an object; of a list of objects, each field with all its values."""
    if isinstance(value, dict):
        return value
    fields: dict[str, Any] = {}
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        for item in value:
            for key, inner in item.items():
                fields.setdefault(key, []).append(inner)
    return fields


def unique_names(names: Iterable[str]) -> list[str]:
    """Name a nameless column by its place, and number the repeats of a name."""
    wanted = [name.strip() or f"column {place}" for place, name in enumerate(names, 1)]
    taken = set(wanted)
    counts: dict[str, int] = {}
    unique = []
    for name in wanted:
        counts[name] = counts.get(name, 0) + 1
        if counts[name] > 1:
            while f"{name} ({counts[name]})" in taken:
                counts[name] += 1
            name = f"{name} ({counts[name]})"
            taken.add(name)
        unique.append(name)
    return unique


def fresh_names(names: Sequence[str], taken: Iterable[str]) -> dict[str, str]:
    """For each name, itself or a numbered form of it that is not taken."""
    unique = unique_names([*taken, *names])
    return dict(zip(names, unique[len(unique) - len(names) :], strict=True))


def holding_values(table: pd.DataFrame, names: Set[str]) -> list[str]:
    return [name for name in table if name in names and (table[name] != "").any()]


def matching_names(names: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """For each name, the known name that is another spelling of it, or else itself."""
    names, known = list(names), list(known)
    exact = set(names) & set(known)
    free = {common_name(name): name for name in reversed(known) if name not in exact}
    return {name: name if name in exact else free.pop(common_name(name), name) for name in names}


def stack(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The rows of all the tables, under all their columns."""
    if len(tables) == 1:
        return tables[0]
    limits.check_shape(sum(map(len, tables)), len({name for table in tables for name in table}))
    return pd.concat(tables, ignore_index=True).fillna("").astype("str")


def look_alike_notes(column: pd.Series) -> list[str]:
    """A note on categories that differ only in case or by a full stop, which may be intended."""
    seen: dict[str, str] = {}
    for value in map(plainly_spaced, column.unique()[:_MOST_VALUES]):
        key = re.sub(r"[\s.]+$", "", unicodedata.normalize("NFKC", value).casefold())
        if seen.setdefault(key, value) != value:
            return [
                f"“{seen[key]}” and “{value}” count as two values of the column “{column.name}”. "
                "If they are one, spell them alike."
            ]
    return []
