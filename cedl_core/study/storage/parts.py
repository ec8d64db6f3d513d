"""Records as parts of a study file, and back.

A record is JSON that may also hold arrays and `Part`s. A part is named by its content, so what runs
share is stored once. Values are never changed in place, so one that was stored or read before is
not converted again.
"""

import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary, finalize

import numpy as np

from cedl_core.study.storage.database import Database

Record = dict[str, Any]
Value = TypeVar("Value")

_ARRAY_KINDS = "biufU"


@dataclass(frozen=True)
class Part:
    """In a record, a value that is stored by itself, as `record(value)`."""

    value: Any
    record: Callable[[Any], Record]


class Memo:
    """Which living value is which part of one file."""

    def __init__(self) -> None:
        self.names: dict[tuple[int, Callable[..., Record]], str] = {}
        self.values: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()

    def add(self, name: str, part: Part) -> None:
        key = id(part.value), part.record
        if key not in self.names:
            finalize(part.value, self.names.pop, key, None)
        self.names[key], self.values[name] = name, part.value


class Parts:
    def __init__(self, database: Database, memo: Memo) -> None:
        self._database, self._memo = database, memo

    def write(self, part: Part) -> str:
        """Returns its name."""
        name = self._memo.names.get((id(part.value), part.record))
        if name is None or not self._database.has(name):
            uses: set[str] = set()
            record = part.record(part.value)
            text = json.dumps(record, ensure_ascii=False, default=lambda v: self._stored(v, uses))
            name = self._database.put(text.encode(errors="surrogatepass"), uses)
            self._memo.add(name, part)
        return name

    def read(
        self, node: Record, build: Callable[[Record], Value], record: Callable[[Value], Record]
    ) -> Value:
        """The value of a part. A migration may give the record itself in place of its name."""
        if "part" not in node:
            return build(node)
        value = self._memo.values.get(node["part"])
        if value is None:
            value = build(self.record(node))
            self.remember(node, Part(value, record))
        return value

    def remember(self, node: Record, part: Part) -> None:
        self._memo.add(node["part"], part)

    def record(self, node: Record) -> Record:
        if "part" not in node:
            return node
        text = self._database.get(node["part"]).decode(errors="surrogatepass")
        return json.loads(text, object_hook=self._loaded)

    def _stored(self, value: Any, uses: set[str]) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Part):
            uses.add(name := self.write(value))
            return {"part": name}
        if isinstance(value, np.ndarray) and value.dtype.kind in _ARRAY_KINDS:
            order: Any = "F" if np.isfortran(value) else "C"
            uses.add(name := self._database.put(value.ravel(order).view(np.uint8).data))
            return {"array": name, "dtype": value.dtype.str, "shape": value.shape, "order": order}
        raise TypeError(f"A study cannot hold a {type(value).__name__}.")

    def _loaded(self, node: Record) -> Any:
        match node:
            case {"array": name, "dtype": dtype, "shape": shape, "order": order}:
                if np.dtype(dtype).kind not in _ARRAY_KINDS:
                    raise ValueError("not an array that a study holds")
                return np.frombuffer(self._database.get(name), dtype).reshape(shape, order=order)
        return node
