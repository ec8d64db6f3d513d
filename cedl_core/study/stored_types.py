"""The closed list of types that a study file may name."""

from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import cache
from typing import Any, get_args, get_type_hints

from cedl_core.cedl.trace import CedlTrace
from cedl_core.cocluster.trace import GeneticTrace
from cedl_core.placement import Placer
from cedl_core.study.edits import Ban, Define, Merge, Rename
from cedl_core.study.quotes import ChangeQuotes
from cedl_core.study.row_edits import AlsoIn, MakeCluster, Move, SetAside
from cedl_core.study.runs import Contents
from cedl_core.study.split_edit import Refit, Split

_EDITS = (
    AlsoIn,
    Ban,
    ChangeQuotes,
    Define,
    MakeCluster,
    Merge,
    Move,
    Refit,
    Rename,
    SetAside,
    Split,
)
_MODELS = (Placer,)
_TRACES = (CedlTrace, GeneticTrace)


@cache
def stored_types() -> dict[str, type]:
    """By name: those above, and the records that their fields are declared to hold."""
    found: dict[str, type] = {}
    waiting: list[type] = [Contents, *_EDITS, *_MODELS, *_TRACES]
    while waiting:
        kind = waiting.pop()
        if kind.__name__ not in found:
            found[kind.__name__] = kind
            waiting += [each for hint in get_type_hints(kind).values() for each in _records(hint)]
        elif found[kind.__name__] is not kind:
            raise TypeError(f"Two stored types are called {kind.__name__}. Rename the newer.")
    return found


def _records(hint: Any) -> Iterator[type]:
    is_ours = isinstance(hint, type) and hint.__module__.startswith("cedl_core.")
    if is_ours and (is_dataclass(hint) or issubclass(hint, tuple)):
        yield hint
    for inner in get_args(hint):
        yield from _records(inner)
