"""Repeat a run as a setting moves (Figures 4d and 5d) or as the corpus grows (Figure 7)."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from cedl_core import methods
from cedl_core.cache import StageCache
from cedl_core.corpus import Corpus
from cedl_core.evaluation.scorecard import MEASURES, scorecard
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress, rounds_of, silent
from cedl_core.settings import DECLARATIONS, Settings
from cedl_core.text.documents import distinct_documents
from cedl_core.workers import each_result, is_local

Changes = Mapping[str, Any]

_MOST_KS = 12
_SHARES = (0.02, 0.05, 0.1, 0.15, 0.3)
_WEIGHTS = (0.1, 0.5, 1.0, 2.0, 4.0)
GRIDS: dict[str, tuple[Changes, ...]] = {
    "h": tuple({"h1": h1, "h2": h2} for h1, h2 in product(_SHARES, _SHARES)),
    "w": tuple({name: weight} for name in ("w1", "w2", "w3") for weight in _WEIGHTS),
    "a": tuple({"a": a} for a in (0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0)),
}
MOST_DOCUMENTS, MOST_FOR_VOCABULARY = 20_000, 1000
_FRACTIONS = (1 / 8, 1 / 4, 1 / 2, 1)


@dataclass(frozen=True)
class Point:
    """Running `settings` gives this point again."""

    changes: Changes
    settings: Settings
    scores: Mapping[str, float]
    labels: tuple[str, ...]

    @property
    def description(self) -> str:
        return ", ".join(
            f"{name} = {value:{'.0%' if name in ('h1', 'h2') else 'g'}}"
            for name, value in self.changes.items()
        )


def usual_ks(run: methods.Run) -> tuple[int, int]:
    """A range worth sweeping, around the run's own k."""
    k, landmarks = run.clustering.resolved["k"], len(run.features.landmarks)
    most = max(3, min(max(12, 2 * k), landmarks, 300))
    return min(max(2, k // 4), most), most


def k_grid(fewest: int, most: int) -> tuple[Changes, ...]:
    """Every k of a short range, and widening steps over a long one."""
    ks = np.arange(fewest, most + 1)
    if len(ks) > _MOST_KS:
        ks = np.unique(np.geomspace(fewest, most, _MOST_KS).round().astype(int))
    return tuple({"k": k} for k in ks.tolist())


def applies(grid: Sequence[Changes], settings: Settings) -> bool:
    """Whether the method has the settings that the grid moves."""
    return all(settings.uses(name) for name in moved(grid))


def moved(grid: Sequence[Changes]) -> list[str]:
    return list(dict.fromkeys(name for changes in grid for name in changes))


def starting_point(run: methods.Run, grid: Sequence[Changes]) -> Settings:
    """The settings that a sweep keeps. An automatic k is fixed, so that it does not move too."""
    defaults = {name: DECLARATIONS[name].default for name in moved(grid)}
    return replace(run.settings, **{"k": run.clustering.resolved["k"], **defaults})


def sweep(
    source: Corpus | Sequence[str],
    settings: Settings,
    grid: Sequence[Changes],
    truth: Collection[Any] | None = None,
    cache: StageCache | None = None,
    progress: Progress = silent,
) -> list[Point]:
    """One run for each entry of the grid. The texts are read once."""
    cache = cache or StageCache()

    def point(turn: tuple[Changes, Progress]) -> Point:
        changes, report = turn
        run = methods.run(source, replace(settings, **changes), cache, report)
        scores = scorecard(run.features, run.clustering.assignments, truth)
        return Point(changes, run.settings, scores, tuple(run.clustering.labels.values()))

    rounds = rounds_of(grid, "Sweeping", progress)
    # The first point runs here and fills the cache that any workers start from.
    first = [point(each) for each in islice(rounds, 1)]
    rest = ((changes, report if is_local() else silent) for changes, report in rounds)
    return [*first, *each_result(point, rest)]


def as_table(points: Sequence[Point]) -> pd.DataFrame:
    """A row a point: the settings that moved, the clusters found, the scores and the labels."""
    names = moved([point.changes for point in points])
    return pd.DataFrame(
        {
            **{name: getattr(point.settings, name) for name in names},
            "Clusters": len(point.labels),
            **point.scores,
            "Labels": "; ".join(point.labels),
        }
        for point in points
    )


def best(points: Sequence[Point], measure: str) -> Point | None:
    """None where the measure does not tell the points apart."""
    values = np.array([point.scores[measure] for point in points]).round(6)
    if len(np.unique(values[~np.isnan(values)])) < 2:
        return None
    return points[int(np.nanargmax(values if MEASURES[measure].higher_is_better else -values))]


@dataclass(frozen=True)
class Timing:
    grown: str
    """The field that this series grows: `documents` or `words`."""
    settings: Settings
    documents: int
    words: int
    seconds: float


def timings(
    texts: Sequence[str], all_settings: Sequence[Settings], progress: Progress = silent
) -> list[Timing]:
    """Whole runs with nothing cached: on more and more documents, then on more of each."""
    rows = distinct_documents(texts).rows[:MOST_DOCUMENTS]
    drawn = [texts[row] for row in rows.tolist()]
    some = drawn[:MOST_FOR_VOCABULARY]
    parts = [("documents", drawn[: round(share * len(drawn))]) for share in _FRACTIONS]
    parts += [("words", [_opening(text, share) for text in some]) for share in _FRACTIONS]
    # The first run of a method pays for its imports, so it is done twice and counted once.
    work, found = list(product([parts[0], *parts], all_settings)), []
    for done, (((grown, part), settings), report) in enumerate(rounds_of(work, "Timing", progress)):
        started = perf_counter()
        try:
            run = methods.run(part, settings, None, report)
        except CedlError:
            if part == some:
                raise
            continue  # So small a part may have no words.
        if done >= len(all_settings):
            words = len(run.features.vectoriser.vocabulary.idf)
            found.append(Timing(grown, settings, len(part), words, perf_counter() - started))
    return found


def _opening(text: str, share: float) -> str:
    """Cut at a space, since half a word would count as a new one."""
    return text if share == 1 else text[: int(share * len(text)) + 1].rsplit(" ", 1)[0]
