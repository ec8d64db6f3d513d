"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from cedl_core.corpus import limits
from cedl_core.corpus.part import File, Layout, Part
from cedl_core.corpus.tables import table_from_records
from cedl_core.errors import CedlError

_NEXT_VALUE = re.compile(r"[^\s,\ufeff\x1a\x1e]")
# Numbers stay as written, so that long ids and 1.10 keep their digits.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)


def read(file: File, layout: Layout) -> Part:
    try:
        values = _values(file.text)
        first = list(islice(values, 2))
        records = _records(first[0]) if len(first) == 1 else chain(first, values)
        return Part(table_from_records(map(_as_record, records)))
    except json.JSONDecodeError as error:
        raise CedlError(
            f"line {error.lineno:,} is not valid JSON ({error.msg}, at character {error.colno:,}). "
            "Correct or remove that line."
        ) from error
    except RecursionError:
        raise limits.FIELD_DEPTH.refusal() from None


def _values(text: str) -> Iterator[Any]:
    """The one value of a JSON file, or the many of JSON Lines, however they are wrapped."""
    end = 0
    while start := _NEXT_VALUE.search(text, end):
        value, end = _DECODER.raw_decode(text, start.start())
        yield value


def _as_record(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"text": value}


def _records(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
