"""A study that someone has open, with its settings and work in hand, and all those in memory."""

import secrets
import time
from collections.abc import Callable
from dataclasses import replace
from threading import Lock, RLock
from typing import TYPE_CHECKING, Any

from cedl_core.cache import StageCache
from cedl_core.dashboard.runtime.jobs import HEAVY, LIGHT, Job, for_the_user
from cedl_core.dashboard.runtime.runs import SAMPLE_CACHE, start_run
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import Settings

if TYPE_CHECKING:
    from cedl_core.corpus import Corpus
    from cedl_core.methods import Run
    from cedl_core.study import Study

Key = tuple[str | None, str]
"""The visitor, or None for the dashboard's owner, and the session's id."""


class Session:
    """Outlasts reruns and refreshes. Tabs that show the same study share one."""

    def __init__(
        self,
        study: "Study | None" = None,
        settings: Settings | None = None,
        sample: str | None = None,
    ) -> None:
        self.id = study.id if study else secrets.token_hex(16)
        self.opened = study
        """The study, even before it has a run."""
        self.settings = settings or Settings()
        """What the sidebar shows. While a run is under way, it is ahead of the study."""
        self.job: Job[Run] | None = None
        self.error: CedlError | None = None
        self.stopped = False
        self.jobs: dict[str, Job[Any]] = {}
        self.memo: dict[str, Any] = {}
        """For pages to keep large things in: unlike session state, it is freed on leaving."""
        self._sample, self._sample_rows = sample, len(study.corpus) if study else 0
        self._cache = StageCache()
        self._shown: Run | None = None
        self._read_with: set[tuple[object, ...]] = set()
        self._lock = RLock()

    @property
    def study(self) -> "Study | None":
        """None until there is a result to show."""
        return self.opened if self.opened and self.opened.runs else None

    @property
    def corpus(self) -> "Corpus | None":
        return self.opened.corpus if self.opened else None

    @property
    def sample(self) -> str | None:
        """The sample's key, until someone's own documents are added to it."""
        return self._sample if len(self.corpus or ()) == self._sample_rows else None

    @property
    def resolved(self) -> dict[str, Any]:
        """What automatic settings came to on show. Another method or preset has other values."""
        if not self.study:
            return {}
        shown = self.study.current.run.settings
        alike = (shown.method, shown.preset) == (self.settings.method, self.settings.preset)
        return dict(self.study.clustering.resolved) if alike else {}

    @property
    def cache(self) -> StageCache:
        return SAMPLE_CACHE if self.sample else self._cache

    def change(self, **changes: Any) -> None:
        with self._lock:
            self._follow_study()
            self.use(replace(self.settings, **changes))

    def use(self, settings: Settings) -> None:
        """Ask for a run with these settings. It starts with the next rerun."""
        with self._lock:
            self._follow_study()
            self.settings, self.error, self.stopped = settings, None, False

    def cancel(self) -> None:
        """Give up the run, and go back to the settings of the result on show."""
        with self._lock:
            self._drop_job()
            self.error, self.stopped = None, self.study is None
            if self.study:
                self.settings = self.study.current.run.settings

    def advance(self, patience: float = 0.0) -> None:
        """Start the run that the settings call for, and take its result if it comes in time."""
        if job := self._settle():
            job.wait(patience)
            self._settle()

    def close(self) -> None:
        with self._lock:
            self._drop_job()
            for job in self.jobs.values():
                job.cancel()
            self.jobs, self.memo, self._cache = {}, {}, StageCache()
            self.opened = self._shown = None

    def _settle(self) -> "Job[Run] | None":
        """The job, if it is one that has just been started."""
        with self._lock:
            if not self.opened:
                return None
            self._follow_study()
            if self.job and self.job.key != self.settings and not self._paves_the_way(self.job):
                self._drop_job()
            if self.job and not self.job.running:
                self._take(self.job, self.opened)
            if self.job or self.error or self.stopped or self._is_shown():
                return None
            queue = LIGHT if self._reading(self.settings) in self._read_with else HEAVY
            self.job = start_run(self.opened.corpus, self.settings, self.cache, queue)
            return self.job

    def _is_shown(self) -> bool:
        return bool(self.study and self.study.current.run.settings == self.settings)

    def _follow_study(self) -> None:
        """When another run has been made the current one, its settings are the ones in force."""
        if self.study and self.study.current.run is not self._shown:
            self._shown = self.study.current.run
            self.settings, self.error = self._shown.settings, None

    def _paves_the_way(self, job: "Job[Run]") -> bool:
        """Reading the texts is most of a first run, and is not thrown away for a moved slider."""
        assert isinstance(job.key, Settings)
        alike = self._reading(job.key) == self._reading(self.settings)
        return alike and job.queue is HEAVY and not self._is_shown()

    def _reading(self, settings: Settings) -> tuple[object, ...]:
        """Runs that agree in this share the slow work on the texts."""
        from cedl_core.text.features import text_settings

        return len(self.corpus or ()), *text_settings(settings)

    def _take(self, job: "Job[Run]", study: "Study") -> None:
        self.job = None
        if job.result:
            self._read_with.add(self._reading(job.result.settings))
        if job.key != self.settings:
            return
        self.error = job.error
        if job.result:
            try:
                study.add(job.result, job.seconds)
            except CedlError as error:
                self.error = for_the_user(error)
            self._follow_study()

    def _drop_job(self) -> None:
        if self.job:
            self.job.cancel()
        self.job = None


class Sessions:
    def __init__(self) -> None:
        self._sessions: dict[Key, Session] = {}
        self._connections: dict[str, Key] = {}
        self._seen: dict[Key | str, float] = {}
        """When each session was last in use, and each tab last connected."""
        self._last: dict[str, Key] = {}
        self._lock = Lock()

    def find(self, key: Key) -> Session | None:
        return self._sessions.get(key)

    def last_of(self, visitor: str) -> Session | None:
        key = self._last.get(visitor)
        return self.find(key) if key else None

    def put(self, owner: str | None, session: Session) -> Session:
        """If another tab was quicker to open the same study, its session is the one."""
        key = owner, session.id
        with self._lock:
            self._seen[key] = time.monotonic()
            return self._sessions.setdefault(key, session)

    def connect(self, tab: str, visitor: str, key: Key) -> None:
        with self._lock:
            self._connections[tab] = self._last[visitor] = key
            self._seen[tab] = time.monotonic()

    def clear(self, key: Key) -> None:
        with self._lock:
            session = self._sessions.pop(key, None)
            self._seen.pop(key, None)
            self._last = {visitor: last for visitor, last in self._last.items() if last != key}
        if session:
            session.close()

    def unattended(
        self, is_connected: Callable[[str], bool], grace: float
    ) -> tuple[list[str], list[Key]]:
        """The tabs that left more than `grace` seconds ago, and the sessions unused for as long."""
        now = time.monotonic()
        with self._lock:
            for tab, key in self._connections.items():
                if is_connected(tab):
                    self._seen |= dict.fromkeys([tab, key] if key in self._sessions else [tab], now)
            gone = [tab for tab in self._connections if now - self._seen[tab] > grace]
            for tab in gone:
                del self._connections[tab], self._seen[tab]
            return gone, [key for key in self._sessions if now - self._seen[key] > grace]


SESSIONS = Sessions()
