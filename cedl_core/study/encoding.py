"""A study's values as parts, each of JSON or of an array's bytes, and back.

A part is named by its content, so what runs share is stored once. Values are never changed in
place, so a value that was stored or read before is not encoded again.
"""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any
from weakref import WeakValueDictionary, finalize

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from cedl_core.corpus.tables import table_from_columns
from cedl_core.study.database import Database

_PLAIN = frozenset({str, int, float, bool, type(None)})
_SPARSE = {"csr": csr_array, "csc": csc_array}
_ARRAY_KINDS = "biufU"


class Encoding:
    """Remembers which living value is which part of one file."""

    def __init__(self) -> None:
        # The traces' modules are slow to load, and only a saved study needs them.
        from cedl_core.study.stored_types import stored_types

        self._types = stored_types()
        self._parts: dict[int, str] = {}
        self._values: WeakValueDictionary[str, Any] = WeakValueDictionary()

    def write(self, value: Any, database: Database) -> str:
        """Returns the name of the value's part."""
        name = self._parts.get(id(value))
        if name is None or not database.has(name):
            uses: set[str] = set()
            text = json.dumps(self._whole(value, database, uses), ensure_ascii=False)
            name = database.put(text.encode(errors="surrogatepass"), uses)
            self._remember(name, value)
        return name

    def read(self, name: str, database: Database) -> Any:
        value = self._values.get(name)
        if value is None:
            text = database.get(name).decode(errors="surrogatepass")
            value = json.loads(text, object_hook=lambda node: self._decoded(node, database))
            value = self._remember(name, value)
        return value

    def _remember(self, name: str, value: Any) -> Any:
        if id(value) not in self._parts:
            finalize(value, self._parts.pop, id(value), None)
        self._parts[id(value)], self._values[name] = name, value
        return value

    def _encoded(self, value: Any, database: Database, uses: set[str]) -> Any:
        def each_of(items: Any) -> list[Any]:
            if set(map(type, items)) <= _PLAIN:
                return list(items)
            return [self._encoded(item, database, uses) for item in items]

        if type(value) in _PLAIN:
            return value
        if isinstance(value, np.generic):
            return value.item()
        if type(value) is tuple:
            return each_of(value)
        if type(value) in (list, frozenset):
            return {type(value).__name__: each_of(value if type(value) is list else sorted(value))}
        if isinstance(value, Mapping):
            return {"keys": each_of(value.keys()), "values": each_of(value.values())}
        if type(value).__eq__ is not object.__eq__ and _field_names(value) is not None:
            return self._whole(value, database, uses)
        uses.add(name := self.write(value, database))
        return {"part": name}

    def _whole(self, value: Any, database: Database, uses: set[str]) -> Any:
        def encoded(inner: Any) -> Any:
            return self._encoded(inner, database, uses)

        if isinstance(value, np.ndarray) and value.dtype.kind in _ARRAY_KINDS:
            order: Any = "F" if np.isfortran(value) else "C"
            uses.add(data := database.put(value.ravel(order).view(np.uint8).data))
            return {"array": data, "dtype": value.dtype.str, "shape": value.shape, "order": order}
        if isinstance(value, csr_array | csc_array):
            arrays = encoded((value.data, value.indices, value.indptr))
            return {"sparse": value.format, "arrays": arrays, "shape": encoded(value.shape)}
        if isinstance(value, pd.DataFrame):
            return {"table": list(value), "cells": [value[name].tolist() for name in value]}
        kind = type(value)
        if self._types.get(kind.__name__) is not kind:
            raise TypeError(f"A study cannot hold a {kind.__name__}: see stored_types.py.")
        names = _field_names(value) or ()
        return {"@": kind.__name__} | {name: encoded(getattr(value, name)) for name in names}

    def _decoded(self, node: dict[str, Any], database: Database) -> Any:
        match node:
            case {"@": kind, **given}:
                return self._types[kind](**{name: _tupled(each) for name, each in given.items()})
            case {"part": name}:
                return self.read(name, database)
            case {"keys": keys, "values": values}:
                return dict(zip(_tupled(keys), _tupled(values), strict=True))
            case {"list": items}:
                return _List(_tupled(items))
            case {"frozenset": items}:
                return frozenset(_tupled(items))
            case {"table": names, "cells": cells}:
                return table_from_columns(dict(zip(names, cells, strict=True)))
            case {"sparse": layout, "arrays": arrays, "shape": shape}:
                matrix = _SPARSE[layout](tuple(arrays), shape=tuple(shape))
                matrix.check_format(full_check=True)
                return matrix
            case {"array": data, "dtype": dtype, "shape": shape, "order": order}:
                if np.dtype(dtype).kind in _ARRAY_KINDS:
                    return np.frombuffer(database.get(data), dtype).reshape(shape, order=order)
        raise ValueError("not a value that a study holds")


class _List:
    """A list on its way out of JSON, where a bare array stands for a tuple."""

    def __init__(self, items: tuple[Any, ...]) -> None:
        self.items = list(items)


def _tupled(value: Any) -> Any:
    if type(value) is list:
        return tuple(value if set(map(type, value)) <= _PLAIN else map(_tupled, value))
    return value.items if type(value) is _List else value


def _field_names(value: Any) -> tuple[str, ...] | None:
    if is_dataclass(value):
        return tuple(each.name for each in fields(value) if each.init)
    return getattr(value, "_fields", None) if isinstance(value, tuple) else None
