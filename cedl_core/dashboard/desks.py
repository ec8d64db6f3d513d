"""The desks in memory. One is cleared a little after the last tab has left it."""

import time
from collections.abc import Callable
from threading import Lock

from cedl_core.dashboard.desk import Desk

Key = tuple[str | None, str]
"""The visitor, or None for the dashboard's owner, and the desk's id."""


class Desks:
    def __init__(self) -> None:
        self._desks: dict[Key, Desk] = {}
        self._seats: dict[str, Key] = {}
        self._seen: dict[Key | str, float] = {}
        """When each desk was last in use, and each tab last connected."""
        self._last: dict[str, Key] = {}
        self._lock = Lock()

    def find(self, key: Key) -> Desk | None:
        return self._desks.get(key)

    def last_of(self, visitor: str) -> Desk | None:
        key = self._last.get(visitor)
        return self.find(key) if key else None

    def put(self, owner: str | None, desk: Desk) -> Desk:
        """If another tab was quicker to open the same study, its desk is the one."""
        key = owner, desk.id
        with self._lock:
            self._seen[key] = time.monotonic()
            return self._desks.setdefault(key, desk)

    def seat(self, tab: str, visitor: str, key: Key) -> None:
        with self._lock:
            self._seats[tab] = self._last[visitor] = key
            self._seen[tab] = time.monotonic()

    def clear(self, key: Key) -> None:
        with self._lock:
            desk = self._desks.pop(key, None)
            self._seen.pop(key, None)
            self._last = {visitor: last for visitor, last in self._last.items() if last != key}
        if desk:
            desk.close()

    def unattended(
        self, is_connected: Callable[[str], bool], grace: float
    ) -> tuple[list[str], list[Key]]:
        """The tabs that left more than `grace` seconds ago, and the desks unused for as long."""
        now = time.monotonic()
        with self._lock:
            for tab, key in self._seats.items():
                if is_connected(tab):
                    self._seen |= dict.fromkeys([tab, key] if key in self._desks else [tab], now)
            gone = [tab for tab in self._seats if now - self._seen[tab] > grace]
            for tab in gone:
                del self._seats[tab], self._seen[tab]
            return gone, [key for key in self._desks if now - self._seen[key] > grace]


DESKS = Desks()
