"""A run's features, model and trace, stored as they lie in memory.

They can be computed again, so they need no schema: a release that has another `VERSION` rebuilds.
"""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_type_hints

import numpy as np
from scipy.sparse import csc_array, csr_array

from cedl_core.clustering import Clustering
from cedl_core.methods import Run
from cedl_core.settings import Settings
from cedl_core.study.storage.database import Part, Parts, Record

VERSION = 2
"""Raise it when a cached class changes, or what the words or the encoder make of a text.

Otherwise new vectors would be compared with old ones. tests/study/storage/test_cache.py notices.
"""

_PLAIN = frozenset({str, int, float, bool, type(None)})
_SPARSE = {"csr": csr_array, "csc": csc_array}


def cache_record(run: Run) -> Record:
    held = {"features": run.features, "model": run.clustering.model, "trace": run.clustering.trace}
    return {name: _encoded(value) for name, value in held.items()}


def cached_run(record: Record, settings: Settings, clustering: Clustering, parts: Parts) -> Run:
    features, model, trace = (_decoded(record[n], parts) for n in ("features", "model", "trace"))
    return Run(settings, features, replace(clustering, model=model, trace=trace))


def is_usable(run: Run) -> bool:
    """Not if its vectors came from an encoder in a folder that this machine lacks."""
    folder = Path(run.features.vectoriser.encoder or "")
    return not folder.is_absolute() or folder.is_dir()


@cache
def cached_types() -> dict[str, type]:
    """The closed list of classes that a file may name: these, and what their fields hold."""
    # The traces' modules are slow to load, and only a saved study needs them.
    from cedl_core.assignment.placement import Placer
    from cedl_core.cedl.trace import CedlTrace
    from cedl_core.cocluster.trace import GeneticTrace
    from cedl_core.text.features import Features

    found: dict[str, type] = {}
    waiting: list[type] = [Features, Placer, CedlTrace, GeneticTrace]
    while waiting:
        kind = waiting.pop()
        if kind.__name__ not in found:
            found[kind.__name__] = kind
            waiting += [each for hint in get_type_hints(kind).values() for each in _classes(hint)]
        elif found[kind.__name__] is not kind:
            raise TypeError(f"Two cached classes are called {kind.__name__}. Rename one.")
    return found


@cache
def field_names(kind: type) -> tuple[str, ...]:
    if is_dataclass(kind):
        return tuple(each.name for each in fields(kind) if each.init)
    return getattr(kind, "_fields", ())


def _classes(hint: Any) -> Iterator[type]:
    if isinstance(hint, type) and hint.__module__.startswith("cedl_core.") and field_names(hint):
        yield hint
    for inner in get_args(hint):
        yield from _classes(inner)


def _encoded(value: Any) -> Any:
    kind: type = type(value)
    if kind in _PLAIN or isinstance(value, np.generic):
        return value
    if kind is tuple:
        return value if set(map(type, value)) <= _PLAIN else list(map(_encoded, value))
    if kind is list:
        return {"list": _encoded(tuple(value))}
    if kind is frozenset:
        return {"set": _encoded(tuple(sorted(value)))}
    if isinstance(value, Mapping):
        return {"keys": _encoded(tuple(value)), "values": _encoded(tuple(value.values()))}
    is_small = kind.__eq__ is not object.__eq__ and field_names(kind)
    return _whole(value) if is_small else Part(value, _whole)


def _whole(value: Any) -> Record:
    kind: type = type(value)
    if isinstance(value, np.ndarray):
        return {"dense": value}
    if isinstance(value, csr_array | csc_array):
        arrays = [value.data, value.indices, value.indptr]
        return {"sparse": value.format, "arrays": arrays, "shape": value.shape}
    if cached_types().get(kind.__name__) is not kind:
        raise TypeError(f"A study cannot cache a {kind.__name__}: see `cached_types`.")
    return {"@": kind.__name__} | {n: _encoded(getattr(value, n)) for n in field_names(kind)}


def _decoded(node: Any, parts: Parts) -> Any:
    if type(node) is list:
        is_plain = set(map(type, node)) <= _PLAIN
        return tuple(node if is_plain else (_decoded(each, parts) for each in node))
    if type(node) is not dict:
        return node
    match node:
        case {"@": kind, **given}:
            return cached_types()[kind](**{n: _decoded(each, parts) for n, each in given.items()})
        case {"part": _}:
            return parts.read(node, lambda record: _decoded(record, parts), _whole)
        case {"keys": keys, "values": values}:
            return dict(zip(_decoded(keys, parts), _decoded(values, parts), strict=True))
        case {"list": items}:
            return list(_decoded(items, parts))
        case {"set": items}:
            return frozenset(_decoded(items, parts))
        case {"dense": array}:
            return array
        case {"sparse": layout, "arrays": arrays, "shape": shape}:
            matrix = _SPARSE[layout](tuple(arrays), shape=tuple(shape))
            matrix.check_format(full_check=True)
            return matrix
    raise ValueError("not a value that a cache holds")
