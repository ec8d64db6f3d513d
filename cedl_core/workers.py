"""Runs one function on many parts of the work: here, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from importlib.util import find_spec
from typing import Any, TypeVar

from cedl_core.errors import CedlError
from cedl_core.progress import Progress, Step, silent

Part = TypeVar("Part")
Result = TypeVar("Result")

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60
_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Inside, per-document work and sweeps go to this Dask scheduler. None keeps them here."""
    if address is None:
        yield
        return
    with _connect(address) as client:
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)


def is_local() -> bool:
    return _client.get() is None


def each_result(work: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
    """The result for each part, in order. Here, a part is not touched until it is asked for."""
    if is_local():
        return map(work, parts)
    # The part travels inside its task, so the scheduler can hand it on if a worker dies.
    futures = [_client.get().submit(partial(work, part), pure=False) for part in parts]
    return (future.result() for future in futures)


def spread(
    work: Callable[[Part], Result],
    parts: Sequence[Part],
    progress: Progress = silent,
    title: str = "",
) -> list[Result]:
    """All the results, with a report before each."""
    pending, results = each_result(work, parts), []
    for done in range(len(parts)):
        progress(Step(title, done / len(parts)))
        results.append(next(pending))
    return results


def _connect(address: str) -> Any:
    if find_spec("distributed") is None:
        raise CedlError(
            'A scheduler needs the dask extra: pip install ".[dask]" in CEDL\'s folder.'
        )
    from distributed import Client

    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CedlError(f"No Dask scheduler answers at {address}. Check the address.") from error
    try:
        client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
    except TimeoutError as error:
        client.close()
        raise CedlError(f"The Dask scheduler at {address} has no workers. Start one.") from error
    return client
