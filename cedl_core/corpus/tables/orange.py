"""Orange's tables, whose header gives each column's type and role beside its name."""

import re
from collections.abc import Sequence

from cedl_core.corpus.tables.cells import Row

_TEXT_TYPES = {"s", "string", "text"}
_TYPES = _TEXT_TYPES | {
    "",
    "c",
    "continuous",
    "numeric",
    "d",
    "discrete",
    "categorical",
    "t",
    "time",
}
_FLAGS = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|[\w-]+=(?:\\ |\S)*+)(?: +|$))*+")
_PREFIX = re.compile(r"([cmiw]?[CDST]|[cmiw])#(?=.)")


def read_header(rows: Sequence[Row]) -> tuple[list[str], list[set[str]], int] | None:
    """Each column's name and flags, and how many rows the header has. None for another table."""
    names, types, flags, *_ = [[cell.strip() for cell in row] for row in rows[:3]] + [[]] * 3
    # A categorical column may list its values in place of a type.
    is_typed = all(kind in _TYPES or " " in kind for kind in types)
    if is_typed and _TEXT_TYPES & {*types} and len(rows) > 3 and all(map(_FLAGS.fullmatch, flags)):
        flags += [""] * len(names)
        return names, [set(each.split()) for each in flags[: len(names)]], 3
    prefixes = [_PREFIX.match(name) for name in names]
    if any(prefix and prefix[1].endswith("S") for prefix in prefixes):
        pairs = list(zip(names, prefixes, strict=True))
        return (
            [name[prefix.end() :] if prefix else name for name, prefix in pairs],
            [set(prefix[1]) if prefix else set() for _, prefix in pairs],
            1,
        )
    return None
