"""Runs side by side: what they were asked, and how the others would do."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from time import perf_counter
from typing import Any

from cedl_core import methods
from cedl_core.cache import Stage, StageCache
from cedl_core.corpus import Corpus
from cedl_core.preparation import Supplied, prepare
from cedl_core.progress import Progress, silent
from cedl_core.settings import DECLARATIONS, METHODS, Settings, method_name
from cedl_core.text.features import text_settings

_SLOWEST = ("genetic", "paper")


def differences(runs: Sequence[methods.Run]) -> dict[str, list[str]]:
    """By title, each setting that the runs were not all given alike, in words for each run."""
    shown = {
        DECLARATIONS[name].title: [_shown(name, run) for run in runs]
        for name in DECLARATIONS
        if len({_taken(name, run) for run in runs if run.settings.uses(name)}) > 1
    }
    if len({run.settings.seeds for run in runs}) > 1:
        shown["Seeded clusters"] = [str(len(run.settings.seeds)) for run in runs]
    return shown


def _taken(name: str, run: methods.Run) -> Any:
    given = getattr(run.settings, name)
    return run.clustering.resolved.get(name) if given is None and name == "k" else given


def _shown(name: str, run: methods.Run) -> str:
    value, found = getattr(run.settings, name), run.clustering.resolved.get(name)
    if not run.settings.uses(name):
        return "–"
    if name == "method":
        return method_name(value)
    if value is None:
        shown = f"{found:g}" if isinstance(found, float) else found
        return "automatic" if found is None else f"{shown} (automatic)"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) or "none" if isinstance(value, tuple) else str(value)


def yardstick(runs: Sequence[methods.Run]) -> int:
    """Internal measures compare only in one space: that of the first run with an encoder."""
    return max(range(len(runs)), key=lambda place: runs[place].features.vectoriser.encoded)


def rivals(run: methods.Run, known: Sequence[methods.Run] = ()) -> list[Settings]:
    """Every method and preset at this run's k, but for those that are known at that k."""
    k = run.clustering.resolved["k"]
    done = {
        (each.settings.method, each.settings.preset)
        for each in (run, *known)
        if each.clustering.resolved["k"] == k
    }
    wanted = [pair for pair in product(METHODS, DECLARATIONS["preset"].choices) if pair not in done]
    wanted.sort(key=lambda pair: pair == _SLOWEST)
    return [replace(run.settings, method=m, preset=preset, k=k, seeds=()) for m, preset in wanted]


def name_for(settings: Settings, k: int | None) -> str:
    preset = " (paper)" if settings.as_published else ""
    return f"{method_name(settings.method)}{preset}, k = {k}"


class Stopwatch:
    """Times runs on one corpus. Runs that read it alike share the reading, and each pays."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._cache = corpus, StageCache()
        self._reading: dict[tuple[object, ...], float] = {}

    def run(self, settings: Settings, progress: Progress = silent) -> tuple[methods.Run, float]:
        started = perf_counter()
        stage = Stage(self._cache, progress)
        prepared = prepare(self._corpus, settings, stage, Supplied(), offer_ks=False)
        _ = prepared.candidates, prepared.discriminant
        shared = self._reading.setdefault(text_settings(settings), perf_counter() - started)
        started = perf_counter()
        run = methods.run(self._corpus, settings, self._cache, progress)
        return run, shared + perf_counter() - started
