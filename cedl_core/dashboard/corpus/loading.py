"""From a user's files or choices to an open study. Until that succeeds, the old one stays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import streamlit as st

from cedl_core.dashboard.runtime import saving
from cedl_core.dashboard.runtime.background import MOMENT, find_job, follow, start_job
from cedl_core.dashboard.runtime.sessions import Session
from cedl_core.dashboard.runtime.state import current_session, open_corpus, open_study
from cedl_core.dashboard.widgets.page import EXPLORE_PAGE
from cedl_core.dashboard.widgets.safe_text import md
from cedl_core.runtime.progress import Progress, Step

if TYPE_CHECKING:
    from cedl_core.dashboard.corpus.origin import Files, Origin
    from cedl_core.study import Study

_JOB = "reading"
_LIGHT_BYTES = 5_000_000


@dataclass(frozen=True, eq=False)
class Request:
    files: "Files" = ()
    corrects: bool = False
    """It is the open corpus again, read in another way."""
    ends_on_explore: bool = False
    """Without it, a correction stays on the preview."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """What the user said of the files' layout."""

    @property
    def reads_again(self) -> bool:
        return self.corrects and bool(self.files)


def load_files(files: "Files", options: Mapping[str, Any], corrects: bool = False) -> None:
    from cedl_core.dashboard.corpus.origin import read_again, read_files
    from cedl_core.study.storage.file import SUFFIX, study_from_bytes

    name, data = files[0]
    if len(files) == 1 and name.lower().endswith(SUFFIX):
        load(lambda: study_from_bytes(data, name), Request())
    elif corrects:
        old = origin_of(current_session())
        load(lambda: _ready(read_again(old, files, options)), Request(files, True, options=options))
    else:
        load(lambda: _ready(read_files(files, options)), Request(files, options=options))


def load_lines(text: str) -> None:
    from cedl_core.corpus import corpus_from_lines
    from cedl_core.dashboard.corpus.origin import Origin

    load(lambda: _ready(Origin(corpus_from_lines(text))), Request())


def correct(text: Sequence[str] = (), **choices: Any) -> None:
    """Make the open corpus again, from other text columns or with other `Origin` choices."""
    old = origin_of(current_session())

    def corrected() -> "Origin":
        read = old.read.with_columns(text=text) if text else old.read
        return _ready(replace(old, read=read, **choices))

    load(corrected, Request(corrects=True))


def load_passages() -> None:
    old = origin_of(current_session())
    request = Request(corrects=True, ends_on_explore=True)
    load(lambda: _ready(replace(old, by_passage=True)), request)


def is_loading() -> bool:
    job = find_job(_JOB)
    return bool(job and (job.running or job.result))


def load(read: Callable[[], "Origin | Study"], request: Request) -> None:
    def work(progress: Progress) -> "Origin | Study":
        progress(Step("Reading your documents"))
        return read()

    heavy = sum(len(data) for _, data in request.files) > _LIGHT_BYTES
    start_job(_JOB, work, request, heavy).wait(MOMENT)


def origin_of(session: Session) -> "Origin":
    """The files are at hand only until the study is closed, or grows."""
    from cedl_core.dashboard.corpus.origin import Origin

    known, corpus = session.memo.get("origin"), session.corpus
    assert corpus is not None
    read = corpus.whole or corpus
    origin = known if known and known.read.table is read.table else Origin(read)
    return replace(origin, read=read, by_passage=corpus.whole is not None)


def finish_loading(session: Session) -> Request | None:
    """Show how the reading is going, and open what it gave. Returns a request that failed."""
    job = find_job(_JOB)
    if job is None:
        return None
    request = job.key
    assert isinstance(request, Request)
    if request.reads_again and (job.running or job.error):
        return None  # `follow_reading_again` shows it, beside the button that was pressed.
    loaded = follow(_JOB, job)
    if loaded is None:
        return request if job.error else None
    del session.jobs[_JOB]
    if request.corrects:
        _replace(session, loaded)
        if not request.ends_on_explore:
            st.rerun()
    else:
        _open(loaded)
    return st.switch_page(EXPLORE_PAGE)


def follow_reading_again() -> None:
    job = find_job(_JOB)
    if job and isinstance(job.key, Request) and job.key.reads_again:
        if job.result:
            st.rerun()  # It ended after the top of the page was drawn.
        follow(_JOB, job)


def forget_failure() -> None:
    current_session().jobs.pop(_JOB, None)


def _ready(origin: "Origin") -> "Origin":
    """With the slow counts of the preview done here, on the worker."""
    origin.read.summary()
    origin.corpus.summary()
    return origin


def _open(loaded: "Origin | Study") -> None:
    from cedl_core.study import Study

    if isinstance(loaded, Study):
        saving.require_built_in_encoder(loaded)
        open_study(loaded)
    else:
        open_corpus(loaded.corpus).memo["origin"] = loaded


def _replace(old: Session, origin: "Origin") -> None:
    """The study so far is kept beside the new one, unless nothing would be lost with it."""
    study, had_files = old.opened, bool(origin_of(old).files)
    new = open_corpus(origin.corpus, old.settings)
    new.memo["origin"] = origin
    if study and study.storage and had_files and not study.holds_work:
        saving.keep_saved(new)
        saving.delete(old.id)
    elif study and study.storage:
        st.toast(f"“{md(study.name)}” stays as it was, under **Your studies**.", duration="long")
