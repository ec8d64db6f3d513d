"""Long work on a thread of its own, which waits its turn, reports and can be stopped."""

import logging
import os
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from threading import Condition, Event, Lock, Thread
from typing import Generic, TypeVar

from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Cancelled, Progress, Step

Result = TypeVar("Result")

_RELAY = 0.1
_log = logging.getLogger(__name__)


class Queue:
    """First come, first served, `width` at a time."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._line: list[Job] = []
        self._moved = Condition()

    def place_of(self, job: "Job") -> int:
        """1 for the next to start, and 0 for a job that is not waiting."""
        with self._moved:
            return max(0, self._line.index(job) - self._width + 1) if job in self._line else 0

    def join(self, job: "Job") -> None:
        with self._moved:
            self._line.append(job)

    def wake(self) -> None:
        with self._moved:
            self._moved.notify_all()

    @contextmanager
    def turn(self, job: "Job") -> Iterator[None]:
        try:
            with self._moved:
                self._moved.wait_for(lambda: job.cancelled or not self.place_of(job))
            yield
        finally:
            with self._moved:
                self._line.remove(job)
                self._moved.notify_all()


_CORES = os.cpu_count() or 2
HEAVY = Queue(max(2, _CORES // 2))
LIGHT = Queue(max(4, _CORES))
"""For work of a second or so, which must not wait behind someone's large corpus."""


class Job(Generic[Result]):
    """Starts at once. `work` must not call Streamlit. `key` says what the result is for."""

    def __init__(
        self, work: Callable[[Progress], Result], queue: Queue = HEAVY, key: Hashable = None
    ) -> None:
        self.key = key
        self.queue = queue
        self.step = Step("Starting")
        self.detail: object = None
        """The latest `Step.detail` that was not None. It outlasts a cancel."""
        self.result: Result | None = None
        self.error: CedlError | None = None
        self.seconds = 0.0
        self._wanted_by = 1
        self._lock = Lock()
        self._over = Event()
        queue.join(self)
        Thread(target=self._perform, args=(work,), daemon=True, name="cedl-job").start()

    @property
    def running(self) -> bool:
        return not self._over.is_set()

    @property
    def cancelled(self) -> bool:
        return self._wanted_by <= 0

    @property
    def place(self) -> int:
        return self.queue.place_of(self)

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it is over."""
        return self._over.wait(seconds)

    def outcome(self, progress: Progress) -> Result:
        """For another job to wait on: its result or its error. Cancelling that one stops both."""
        try:
            while not self.wait(_RELAY):
                progress(self.step)
        except Cancelled:
            self.cancel()
            raise
        if self.result is None:
            raise self.error or Cancelled
        return self.result

    def share(self) -> bool:
        """Want it too, if it is still of use. It then takes one more `cancel` to stop."""
        with self._lock:
            usable = not (self.cancelled or self.error)
            self._wanted_by += usable
            return usable

    def cancel(self) -> None:
        """It is over at once for whoever watches; the work stops at its next report."""
        with self._lock:
            self._wanted_by -= self.running
            if self.cancelled:
                self._over.set()
        self.queue.wake()

    def _report(self, step: Step) -> None:
        if self.cancelled:
            raise Cancelled
        self.step = step
        if step.detail is not None:
            self.detail = step.detail

    def _perform(self, work: Callable[[Progress], Result]) -> None:
        try:
            with self.queue.turn(self):
                self._report(self.step)
                started = time.perf_counter()
                result = work(self._report)
                self.seconds = time.perf_counter() - started
                self._report(self.step)
                self.result = result
        except Cancelled:
            pass
        except Exception as error:
            self.error = for_the_user(error)
        finally:
            self._over.set()


def for_the_user(error: Exception) -> CedlError:
    """A fresh error, with no traceback to hold on to data. Surprises go to the log."""
    if isinstance(error, CedlError):
        return type(error)(str(error))
    if isinstance(error, MemoryError):
        return CedlError("The memory ran out. Lower Landmarks in the settings, or use fewer rows.")
    _log.error("Unexpected failure", exc_info=error)
    return CedlError(
        "Something went wrong inside CEDL. Your study is unchanged. The details are in the "
        "terminal that started the dashboard."
    )
