"""Runs side by side: how their settings differ, and where their documents moved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from cedl_core import methods
from cedl_core.arrays import Indices
from cedl_core.cache import Stage, StageCache
from cedl_core.clustering import UNPLACED, Clustering
from cedl_core.corpus import Corpus
from cedl_core.preparation import Supplied, prepare
from cedl_core.runtime.progress import Progress, silent
from cedl_core.settings import DECLARATIONS, METHODS, Settings, method_name
from cedl_core.text.features import text_settings

_SLOWEST = ("genetic", "paper")
_SHARED = (
    "language",
    "as_typed",
    "stop_words",
    "synonyms",
    "phrases",
    "words_only",
    "encoder",
    "seed",
)
"""What all runs of a comparison have in common. Every other setting is tuning."""


def differences(runs: Sequence[methods.Run]) -> dict[str, list[str]]:
    """By title, each setting that the runs were not all given alike, in words for each run."""
    shown = {
        DECLARATIONS[name].title: [_shown(name, run) for run in runs]
        for name in DECLARATIONS
        if len({_value_of(name, run) for run in runs if run.settings.uses(name)}) > 1
    }
    if len({run.settings.seeds for run in runs}) > 1:
        shown["Seeded clusters"] = [str(len(run.settings.seeds)) for run in runs]
    return shown


def _value_of(name: str, run: methods.Run) -> Any:
    given = getattr(run.settings, name)
    return run.clustering.resolved.get(name) if given is None and name == "k" else given


def _shown(name: str, run: methods.Run) -> str:
    value, found = getattr(run.settings, name), run.clustering.resolved.get(name)
    if not run.settings.uses(name):
        return "–"
    if name == "method":
        return method_name(value)
    if value is None:
        return "automatic" if found is None else f"{setting_text(found)} (automatic)"
    return str(value) if isinstance(value, float) else setting_text(value)  # not rounded


def setting_text(value: Any) -> str:
    """A setting's value as comparisons and exports show it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return "; ".join(value) or "none"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def reference_run(runs: Sequence[methods.Run]) -> int:
    """Which run's vectors to take internal measures in: the first with an encoder."""
    return max(range(len(runs)), key=lambda place: runs[place].features.vectoriser.encoded)


def baseline(run: methods.Run, method: str, preset: str) -> Settings:
    """A method with nothing tuned, at this run's k and on the texts as this run reads them."""
    shared = {name: getattr(run.settings, name) for name in _SHARED}
    return Settings(method=method, preset=preset, k=run.clustering.resolved["k"], **shared)


def missing_baselines(run: methods.Run, known: Sequence[methods.Run] = ()) -> list[Settings]:
    """The baseline of every method and preset, but for those that are known."""
    pairs = sorted(
        product(METHODS, DECLARATIONS["preset"].choices), key=lambda pair: pair == _SLOWEST
    )
    done = [_settings_of(each) for each in (run, *known) if not was_stopped(each)]
    wanted = (baseline(run, method, preset) for method, preset in pairs)
    return [settings for settings in wanted if _in_effect(settings) not in done]


def differences_from_baseline(other: methods.Run, run: methods.Run) -> list[str]:
    """The titles of the settings that `other` would have to take from `run` to be its baseline."""
    own, wanted = _settings_of(other), run.settings
    differing = (name for name in _SHARED if name in own and own[name] != getattr(wanted, name))
    return [DECLARATIONS[name].title for name in differing]


def is_untuned(run: methods.Run) -> bool:
    return _settings_of(run) == _in_effect(baseline(run, run.settings.method, run.settings.preset))


def was_stopped(run: methods.Run) -> bool:
    return "stopped_at" in run.clustering.resolved


def _settings_of(run: methods.Run) -> dict[str, Any]:
    return _in_effect(replace(run.settings, k=run.clustering.resolved["k"]))


def _in_effect(settings: Settings) -> dict[str, Any]:
    """The settings that can change this method's result."""
    names = {name for name in DECLARATIONS if settings.uses(name)}
    if not replace(settings, words_only=False).uses_encoder:
        names -= {"words_only", "encoder"}
    seeds = settings.seeds if settings.method == "cedl" else ()
    return {name: getattr(settings, name) for name in names} | {"seeds": seeds}


def name_for(settings: Settings, k: int | None) -> str:
    preset = " (paper)" if settings.as_published else ""
    return f"{method_name(settings.method)}{preset}, k = {k}"


class Stopwatch:
    """Times runs on one corpus. Shared preprocessing is done once, and counted for each run."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._cache = corpus, StageCache()
        self._reading: dict[tuple[object, ...], float] = {}

    def run(self, settings: Settings, progress: Progress = silent) -> tuple[methods.Run, float]:
        started = perf_counter()
        stage = Stage(self._cache, progress)
        prepared = prepare(self._corpus, settings, stage, Supplied(), offer_ks=False)
        _ = prepared.candidates, prepared.ridge
        shared = self._reading.setdefault(text_settings(settings), perf_counter() - started)
        started = perf_counter()
        run = methods.run(self._corpus, settings, self._cache, progress)
        return run, shared + perf_counter() - started


@dataclass(frozen=True, eq=False)
class Flows:
    """`counts` is sources × targets. Both list cluster numbers, and then `UNPLACED`."""

    sources: list[int]
    targets: list[int]
    counts: Indices
    partners: dict[int, int]
    """The pairing of clusters, one to one, that keeps the most documents together."""
    kept: int
    """The rows that are in partner clusters, or unplaced in both."""


def flows(before: Clustering, after: Clustering, favoured: Sequence[tuple[int, int]] = ()) -> Flows:
    """The `favoured` pairs of clusters win a tie."""
    from scipy.optimize import linear_sum_assignment

    sources, targets = [*before.labels, UNPLACED], [*after.labels, UNPLACED]
    rows = pd.Index(sources).get_indexer(before.assignments)
    columns = pd.Index(targets).get_indexer(after.assignments)
    counts = np.zeros((len(sources), len(targets)), np.int64)
    np.add.at(counts, (rows, columns), 1)
    gains = counts[:-1, :-1].astype(float)
    for source, target in favoured:
        gains[sources.index(source), targets.index(target)] += 1 / len(sources)
    pairs = linear_sum_assignment(gains, maximize=True)
    partners = {sources[r]: targets[c] for r, c in zip(*pairs, strict=True) if counts[r, c]}
    return Flows(sources, targets, counts, partners, int(counts[pairs].sum() + counts[-1, -1]))


def aligned_labels(reference: Clustering, clusterings: Sequence[Clustering]) -> list[list[str]]:
    """Each one's labels and sizes: the partners of the reference's clusters, then the rest."""
    columns = []
    for each in clusterings:
        partners = flows(reference, each).partners
        numbers = [partners.get(number) for number in by_size(reference)]
        numbers += [number for number in by_size(each) if number not in partners.values()]
        columns.append(
            ["" if n is None else f"{each.labels[n]} ({each.sizes[n]:,})" for n in numbers]
        )
    longest = max(map(len, columns))
    return [column + [""] * (longest - len(column)) for column in columns]


def by_size(clustering: Clustering) -> list[int]:
    """The cluster numbers, the largest cluster first. After edits, that is not their order."""
    return sorted(clustering.labels, key=lambda number: -clustering.sizes[number])
