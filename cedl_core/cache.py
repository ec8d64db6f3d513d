"""A size-bounded store for the results of stages."""

import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any, TypeVar

from cedl_core.runtime.progress import Progress, Step, silent

Result = TypeVar("Result")

_MEASURED_ITEMS = 100
_MISSING = object()


class StageCache:
    """Keeps the most recently used results that fit in `capacity` bytes, and always the last."""

    def __init__(self, capacity: int = 1_500_000_000) -> None:
        self.capacity = capacity
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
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
        size = _bytes_in(result, set())
        with self._lock:
            self._entries[key] = (result, size)
            self._entries.move_to_end(key)
            while len(self._entries) > 1 and self.size > self.capacity:
                self._entries.popitem(last=False)
        return result

    def __getstate__(self) -> dict[str, Any]:
        """A copy can be sent to a worker; the lock stays here."""
        return {"capacity": self.capacity, "_entries": self._entries.copy()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=Lock())

    @property
    def size(self) -> int:
        return sum(size for _, size in self._entries.values())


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


def _bytes_in(value: Any, seen: set[int]) -> int:
    """An estimate: a long collection is judged by its first items."""
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    if isinstance(value, list | tuple) and value:
        first = value[:_MEASURED_ITEMS]
        return sum(_bytes_in(item, seen) for item in first) * len(value) // len(first)
    parts = value if isinstance(value, Mapping) else getattr(value, "__dict__", {})
    return sys.getsizeof(value) + (_bytes_in(list(parts.values()), seen) if parts else 0)
