"""Sessions, and the registry that holds them and what they share.

A session is an open study with its settings, jobs and cache. It is not Streamlit's session, which
belongs to one browser tab and is called a connection here. A session lives through reruns and
reloads, and several connections can share it.
"""

import secrets
import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from threading import Lock, RLock
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from cedl_core.cache import StageCache
from cedl_core.dashboard.runtime.jobs import HEAVY, LIGHT, SPARE, Job, Pool, Work, user_error
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress, Step
from cedl_core.samples import Sample
from cedl_core.settings import Settings

if TYPE_CHECKING:
    from cedl_core.corpus import Corpus
    from cedl_core.methods import Run
    from cedl_core.study import Study, StudyRun

Key = tuple[str | None, str]
"""The visitor, or None for the dashboard's owner, and the session's id."""


class Session:
    def __init__(
        self, registry: "Sessions", study: "Study | None", settings: Settings, sample: str | None
    ) -> None:
        self.id = study.id if study else secrets.token_hex(16)
        self.opened = study
        """The study, even before it has a run."""
        self.settings = settings
        """What the sidebar shows. While a run is under way, it is ahead of the study."""
        self.job: Job[Run] | None = None
        self.error: CedlError | None = None
        self.stopped = False
        self.jobs: dict[str, Job[Any]] = {}
        self.page_data: dict[str, Any] = {}
        """What pages remember of this study. It is freed on closing; `st.session_state` is not."""
        self._registry = registry
        self._sample, self._sample_rows = sample, len(study.corpus) if study else 0
        self._cache = StageCache()
        self._shown: Run | None = None
        self._question = study and study.corpus.text_columns
        self._cached_features: set[tuple[object, ...]] = set()
        self._lock = RLock()
        self._looking_ahead: Job[None] | None = None
        self._cutting = Lock()
        """A cut waits for a stage that another has begun, and finds its result in the cache."""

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
        """The values of the automatic settings in the run shown, if its method and preset hold."""
        if not self.study:
            return {}
        shown = self.study.current.run.settings
        alike = (shown.method, shown.preset) == (self.settings.method, self.settings.preset)
        return dict(self.study.clustering.resolved) if alike else {}

    @property
    def cache(self) -> StageCache:
        """Work on a sample is shared by all visitors. Work on anything else is private."""
        return self._registry.sample_cache if self.sample else self._cache

    def change(self, **changes: Any) -> None:
        """Change the settings. Call it as a callback, or follow it with `st.rerun()`."""
        with self._lock:
            self._follow_study()
            self.use(replace(self.settings, **changes))

    def use(self, settings: Settings) -> None:
        """Ask for a run with these settings. It starts with the next rerun."""
        with self._lock:
            self._follow_study()
            self.settings, self.error, self.stopped = settings, None, False

    def cancel(self) -> None:
        """Give up the run, and go back to the settings of the run shown."""
        with self._lock:
            self._drop_job()
            self.error, self.stopped = None, self.study is None
            if self.study:
                self.settings = self.study.current.run.settings

    def advance(self, patience: float = 0.0) -> None:
        """Start the run that the settings call for, and take its result if it comes in time."""
        if job := self._update():
            job.wait(patience)
            self._update()

    def look_ahead(self, afterwards: Callable[[], object]) -> None:
        """While nothing else is running, work out what Broader and Finer would show, and more."""
        with self._lock:
            if not self.study or self.job or any(job.running for job in self.jobs.values()):
                return
            entry, last = self.study.current, self._looking_ahead
            if last and last.key is entry.run:
                return
            beside = entry.clustering.finer_k, entry.clustering.broader_k
            ks = filter(None, beside if entry.has_levels else ())
            cuts = [self._cut(self.study, replace(entry.run.settings, k=k)) for k in ks]

            def work(progress: Progress) -> None:
                for cut in cuts:
                    cut(progress)
                progress(Step("Preparing"))  # It stops here if it was cancelled.
                afterwards()

            self._stop_looking_ahead()
            self._looking_ahead = Job(work, SPARE, entry.run)

    def start_run(self, pool: Pool) -> None:
        assert self.corpus is not None
        shown = self.study.current if self.study else None
        work = partial(_run, self.corpus, self.settings, self.cache, shown)
        if self.sample:
            self.job = self._registry.shared_run(self.corpus, self.settings, work, pool)
        else:
            self.job = Job(work, pool, self.settings)

    def close(self) -> None:
        with self._lock:
            self._drop_job()
            self._stop_looking_ahead()
            for job in self.jobs.values():
                job.cancel()
            self.jobs, self.page_data, self._cache = {}, {}, StageCache()
            self.opened = self._shown = None

    def _update(self) -> "Job[Run] | None":
        """Take a finished run, and start the next if one is due. Return the job that started."""
        with self._lock:
            if not self.opened:
                return None
            self._follow_study()
            if self.job and self.job.key != self.settings and not self._computes_features(self.job):
                self._drop_job()
            if self.job and not self.job.running:
                self._take_result(self.job, self.opened)
            if self.job or self.error or self.stopped or self._is_shown():
                return None
            self._stop_looking_ahead()
            is_read = self._features_key(self.settings) in self._cached_features
            if not self._start_other_level():
                self.start_run(LIGHT if is_read else HEAVY)
            return self.job

    def _start_other_level(self) -> bool:
        """The run's own tree is cut again, so that its levels hold after reopening or new rows."""
        if self._shown is None or self._shown.clustering.tree is None:
            return False
        from cedl_core.methods import is_other_level

        if self.study and is_other_level(self.settings, self._shown.settings):
            self.job = Job(self._cut(self.study, self.settings), LIGHT, self.settings)
        return self.job is not None

    def _cut(self, study: "Study", settings: Settings) -> Work["Run"]:
        from cedl_core.methods import recut
        from cedl_core.study.reuse import remember_reading

        entry, corpus, cache = study.current, study.corpus, self.cache

        def work(progress: Progress) -> "Run":
            with self._cutting:
                remember_reading(entry, cache)
                return recut(entry.run, corpus, settings, cache, progress)

        return work

    def _stop_looking_ahead(self) -> None:
        if self._looking_ahead:
            self._looking_ahead.cancel()
        self._looking_ahead = None

    def _is_shown(self) -> bool:
        return bool(self.study and self.study.current.run.settings == self.settings)

    def _follow_study(self) -> None:
        """When another run has been made the current one, its settings are the ones in force."""
        if self.corpus and self.corpus.text_columns != self._question:
            self._drop_job()  # It is clustering the answers to another question.
            self._question, self._cached_features = self.corpus.text_columns, set()
        if self.study and self.study.current.run is not self._shown:
            self._shown = self.study.current.run
            self.settings, self.error = self._shown.settings, None

    def _computes_features(self, job: "Job[Run]") -> bool:
        """A first run goes on after a slider moves, because the next one needs its features."""
        assert isinstance(job.key, Settings)
        alike = self._features_key(job.key) == self._features_key(self.settings)
        return alike and job.pool is HEAVY and not self._is_shown()

    def _features_key(self, settings: Settings) -> tuple[object, ...]:
        """Runs that agree in this share the slow work on the texts."""
        from cedl_core.text.features import text_settings

        return len(self.corpus or ()), *text_settings(settings)

    def _take_result(self, job: "Job[Run]", study: "Study") -> None:
        self.job = None
        if job.result and not (self._shown and self._shown.features is job.result.features):
            self._cached_features.add(self._features_key(job.result.settings))
        if job.key != self.settings:
            return
        self.error = job.error
        if job.result:
            try:
                study.add(job.result, job.seconds)
            except CedlError as error:
                self.error = user_error(error)
            self._follow_study()

    def _drop_job(self) -> None:
        if self.job:
            self.job.cancel()
        self.job = None


def _run(
    corpus: "Corpus",
    settings: Settings,
    cache: StageCache,
    shown: "StudyRun | None",
    progress: Progress,
) -> "Run":
    from cedl_core import methods
    from cedl_core.study.reuse import remember_reading

    if shown:
        remember_reading(shown, cache)
    return methods.run(corpus, settings, cache, progress, offer_ks=True, previews=not shown)


class Sessions:
    """All sessions in memory, the connections to them, and the work on samples that they share."""

    def __init__(self) -> None:
        self.sample_cache = StageCache()
        self._sample_jobs: WeakValueDictionary[Hashable, Job[Run]] = WeakValueDictionary()
        self._sessions: dict[Key, Session] = {}
        self._connections: dict[str, Key] = {}
        self._seen: dict[Key | str, float] = {}
        """When each session and each connection was last in use."""
        self._last: dict[str, Key] = {}
        self._lock, self._sample_lock = Lock(), Lock()

    def open(
        self,
        owner: str | None,
        study: "Study | None",
        settings: Settings,
        sample: str | None = None,
    ) -> Session:
        """A new session, or the study's session if another connection has just opened it."""
        session = Session(self, study, settings, sample)
        key = owner, session.id
        with self._lock:
            self._seen[key] = time.monotonic()
            return self._sessions.setdefault(key, session)

    def find(self, key: Key) -> Session | None:
        return self._sessions.get(key)

    def last_of(self, visitor: str) -> Session | None:
        key = self._last.get(visitor)
        return self.find(key) if key else None

    def connect(self, connection: str, visitor: str, key: Key) -> None:
        with self._lock:
            self._connections[connection] = self._last[visitor] = key
            self._touch(connection, key)

    def close(self, key: Key) -> None:
        with self._lock:
            session = self._sessions.pop(key, None)
            self._seen.pop(key, None)
            self._last = {visitor: last for visitor, last in self._last.items() if last != key}
        if session:
            session.close()

    def expired(
        self, is_in_use: Callable[[str], bool], grace: float
    ) -> tuple[list[str], list[Key]]:
        """The connections and the sessions that have not been in use for `grace` seconds."""
        now = time.monotonic()
        with self._lock:
            for connection, key in self._connections.items():
                if is_in_use(connection):
                    self._touch(connection, key)
            gone = [each for each in self._connections if now - self._seen[each] > grace]
            for connection in gone:
                del self._connections[connection], self._seen[connection]
            return gone, [key for key in self._sessions if now - self._seen[key] > grace]

    def read_sample(self, sample: Sample) -> "Corpus":
        """A sample is read once for everyone, and again if its file changes."""
        from cedl_core.corpus import read_corpus

        key = sample.path, sample.path.stat().st_mtime_ns
        with self._sample_lock:
            return self.sample_cache.get(key, partial(read_corpus, sample.path))

    def shared_run(
        self, corpus: "Corpus", settings: Settings, work: Work["Run"], pool: Pool
    ) -> "Job[Run]":
        """Everyone who asks for the same run of a sample gets one job, or its cached result."""
        key = "run", corpus.fingerprint, settings

        def cached(progress: Progress) -> "Run":
            return self.sample_cache.get(key, partial(work, progress))

        with self._lock:
            job = self._sample_jobs.get(key)
            if not (job and job.share()):
                pool = LIGHT if self.sample_cache.find(key) else pool
                job = self._sample_jobs[key] = Job(cached, pool, settings)
            return job

    def _touch(self, connection: str, key: Key) -> None:
        self._seen[connection] = now = time.monotonic()
        if key in self._sessions:
            self._seen[key] = now


SESSIONS = Sessions()
