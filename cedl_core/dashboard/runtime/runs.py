"""Clustering runs as jobs. On a sample, everyone who asks for the same run shares one."""

from collections import OrderedDict
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING

from cedl_core.cache import StageCache
from cedl_core.dashboard.runtime.jobs import Job, Queue
from cedl_core.runtime.progress import Progress
from cedl_core.samples import Sample
from cedl_core.settings import Settings

if TYPE_CHECKING:
    from cedl_core.corpus import Corpus
    from cedl_core.methods import Run

SAMPLE_CACHE = StageCache()
_KEPT_RUNS = 24
_shared: OrderedDict[tuple[str, Settings], "Job[Run]"] = OrderedDict()
_sharing, _reading = Lock(), Lock()


def start_run(corpus: "Corpus", settings: Settings, cache: StageCache, queue: Queue) -> "Job[Run]":
    work = partial(_run, corpus, settings, cache)
    if cache is not SAMPLE_CACHE:
        return Job(work, queue, settings)
    key = corpus.fingerprint, settings
    with _sharing:
        if not (key in _shared and _shared[key].share()):
            _shared[key] = Job(work, queue, settings)
        _shared.move_to_end(key)
        if len(_shared) > _KEPT_RUNS:
            _shared.popitem(last=False)
        return _shared[key]


def sample_corpus(sample: Sample) -> "Corpus":
    """Read once for everyone, and again if the file changes."""
    from cedl_core.corpus import read_corpus

    key = sample.path, sample.path.stat().st_mtime_ns
    with _reading:
        return SAMPLE_CACHE.get(key, lambda: read_corpus(sample.path))


def _run(corpus: "Corpus", settings: Settings, cache: StageCache, progress: Progress) -> "Run":
    from cedl_core import methods

    return methods.run(corpus, settings, cache, progress, offer_ks=True)
