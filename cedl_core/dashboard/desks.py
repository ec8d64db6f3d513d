"""The desks in memory. One is cleared a little after the last tab has left it."""

import gc
from collections import Counter
from threading import RLock, Timer

from cedl_core.dashboard.desk import Desk

Key = tuple[str | None, str]
"""The owner, who is None on the user's own machine, and the desk's id."""

GRACE = 90.0
"""Seconds. Long enough for a refresh, or for a dropped connection to come back."""


class Desks:
    def __init__(self) -> None:
        self._desks: dict[Key, Desk] = {}
        self._tabs: Counter[Key] = Counter()
        self._timers: dict[Key, Timer] = {}
        self._last: dict[str, Key] = {}
        self._lock = RLock()

    def find(self, key: Key) -> Desk | None:
        return self._desks.get(key)

    def last_of(self, visitor: str) -> Desk | None:
        key = self._last.get(visitor)
        return self.find(key) if key else None

    def put(self, owner: str | None, desk: Desk) -> Desk:
        """If another tab was quicker to open the same study, its desk is the one."""
        key = owner, desk.id
        with self._lock:
            self._clear_later(key)
            return self._desks.setdefault(key, desk)

    def enter(self, key: Key, visitor: str) -> None:
        with self._lock:
            self._tabs[key] += 1
            self._last[visitor] = key

    def leave(self, key: Key) -> None:
        with self._lock:
            self._tabs -= Counter([key])
            self._clear_later(key)

    def clear(self, key: Key) -> None:
        with self._lock:
            desk = self._desks.pop(key, None)
            self._last = {visitor: last for visitor, last in self._last.items() if last != key}
        if desk:
            had_study = desk.opened is not None
            desk.close()
            if had_study:
                gc.collect()

    def _clear_later(self, key: Key) -> None:
        if earlier := self._timers.get(key):
            earlier.cancel()
        timer = self._timers[key] = Timer(GRACE, self._clear_if_empty, [key])
        timer.daemon = True
        timer.start()

    def _clear_if_empty(self, key: Key) -> None:
        with self._lock:
            self._timers.pop(key, None)
            if not self._tabs[key]:
                self.clear(key)


DESKS = Desks()
