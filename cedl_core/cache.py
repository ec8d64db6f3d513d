"""A size-bounded store for the results of stages."""

import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any, TypeVar

from cedl_core.runtime.progress import Progress, Step, silent

Result = TypeVar("Result")

_Sizes = dict[int, int]
"""Bytes, by the id of a result or of a large part of it."""

_MEASURED_ITEMS = 100
_LARGE = 250_000
_MISSING = object()


class StageCache:
    """Keeps the most recently used results that fit in `capacity` bytes, and always the last.

    What several results hold, as each level of a run holds its features, counts once.
    """

    def __init__(self, capacity: int = 1_500_000_000) -> None:
        self.capacity = capacity
        self._entries: OrderedDict[Hashable, tuple[Any, _Sizes]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        found = self.find(key, _MISSING)
        return self.put(key, compute()) if found is _MISSING else found

    def find(self, key: Hashable, default: Any = None) -> Any:
        with self._lock:
            if key not in self._entries:
                return default
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def all_of(self, kind: type[Result]) -> list[Result]:
        with self._lock:
            return [result for result, _ in self._entries.values() if isinstance(result, kind)]

    def put(self, key: Hashable, result: Result) -> Result:
        sizes = _sizes_in(result)
        with self._lock:
            self._entries[key] = (result, sizes)
            self._entries.move_to_end(key)
            while len(self._entries) > 1 and self.size > self.capacity:
                self._entries.popitem(last=False)
        return result

    def __getstate__(self) -> dict[str, Any]:
        """A copy can be sent to a worker; the lock and the ids stay here."""
        with self._lock:
            results = [(key, result) for key, (result, _) in self._entries.items()]
        return {"capacity": self.capacity, "results": results}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.capacity, self._lock = state["capacity"], Lock()
        self._entries = OrderedDict((k, (each, _sizes_in(each))) for k, each in state["results"])

    @property
    def size(self) -> int:
        distinct: _Sizes = {}
        for _, sizes in self._entries.values():
            distinct |= sizes
        return sum(distinct.values())


@dataclass(frozen=True)
class Stage:
    """A place in a run. Its key holds every setting that the stages up to here depend on."""

    cache: StageCache = field(default_factory=StageCache)
    progress: Progress = silent
    key: tuple[Hashable, ...] = ()
    title: str = ""

    def then(self, title: str, *settings: Hashable) -> "Stage":
        return replace(self, key=(*self.key, title, *settings), title=title)

    def get(self, compute: Callable[[], Result]) -> Result:
        def announced() -> Result:
            self.progress(Step(self.title))
            return compute()

        return self.cache.get(self.key, announced)


def _sizes_in(result: Any) -> _Sizes:
    sizes: _Sizes = {}
    rest = _bytes_beside(result, sizes, set())
    return {id(result): rest} | sizes


def _bytes_beside(value: Any, large: _Sizes, seen: set[int]) -> int:
    """Its large parts are entered apart. A long collection is judged by its first items."""
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if hasattr(value, "nbytes"):
        size = int(value.nbytes)
    else:
        held = value if isinstance(value, Mapping) else getattr(value, "__dict__", {})
        parts = value if isinstance(value, list | tuple) else list(held.values())
        first = [_bytes_beside(part, large, seen) for part in parts[:_MEASURED_ITEMS]]
        size = sys.getsizeof(value) + sum(first) * len(parts) // max(len(first), 1)
    if size < _LARGE:
        return size
    large[id(value)] = size
    return 0
