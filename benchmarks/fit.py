"""Fits the constants in `cedl_core/fitted.py`: `python -m benchmarks.fit [PART...]`.

A part is a module in `benchmarks/fitting/` with `GRIDS` (for each constant, the values to try),
`CORPORA`, and `score(corpus) -> float`, where higher is better. Every constant starts at the first
value of its grid, and is moved alone. It leaves that value only for a mean gain above `MARGIN`.

The choice is made on all the sources for the product, and again without each source for the
benchmarks, which run a corpus inside `left_out(corpus)`.
"""

import argparse
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import numpy as np

from benchmarks.corpora import for_each, source_of
from cedl_core import fitted

FOLDS = Path(__file__).with_name("fitting") / "folds.json"
"""For each source, the constants that come out otherwise without it."""

Values = Mapping[str, float]


@contextmanager
def using(values: Values) -> Iterator[None]:
    with patch.dict(vars(fitted), values):
        yield


@contextmanager
def left_out(corpus: str) -> Iterator[None]:
    """With the constants that were fitted without this corpus's source."""
    with using(_folds().get(source_of(corpus), {})):
        yield


def _folds() -> dict[str, dict[str, float]]:
    return json.loads(FOLDS.read_text("utf-8"))


def _gains_on(name: str, corpus: str) -> dict[tuple[str, float], float]:
    part = import_module(name)
    start, gains = {constant: grid[0] for constant, grid in part.GRIDS.items()}, {}
    with using(start):
        base = part.score(corpus)
    for constant, grid in part.GRIDS.items():
        for value in grid[1:]:
            with using(start | {constant: value}):
                gains[constant, value] = part.score(corpus) - base
    print(f"{corpus}: {base:.3f}", flush=True)
    return gains


def _gains(part: ModuleType) -> dict[tuple[str, float], dict[str, float]]:
    """For each constant and value, what each source gains over the start."""
    gains: dict[tuple[str, float], dict[str, list[float]]] = {}
    found = for_each(partial(_gains_on, part.__name__), part.CORPORA)
    for corpus, own in zip(part.CORPORA, found, strict=True):
        for move, gain in own.items():
            gains.setdefault(move, {}).setdefault(source_of(corpus), []).append(gain)
    return {m: {s: float(np.mean(g)) for s, g in each.items()} for m, each in gains.items()}


def _choice(part: ModuleType, gains: Mapping[tuple[str, float], Values], without: str) -> Values:
    def gain(name: str, value: float) -> float:
        if (name, value) not in gains:
            return part.MARGIN
        return float(np.mean([g for source, g in gains[name, value].items() if source != without]))

    return {name: max(grid, key=lambda v: gain(name, v)) for name, grid in part.GRIDS.items()}


def fit(part: ModuleType) -> None:
    gains, folds = _gains(part), _folds()
    for (name, value), by_source in gains.items():
        print(f"{name} = {value}: {np.mean(list(by_source.values())):+.4f}")
    chosen = _choice(part, gains, without="")
    for source in {*folds, *map(source_of, part.CORPORA)}:
        own = {**folds.get(source, {}), **_choice(part, gains, source)}
        folds[source] = {name: value for name, value in own.items() if value != chosen.get(name)}
    differing = {source: values for source, values in folds.items() if values}
    FOLDS.write_text(json.dumps(differing, indent=1, sort_keys=True) + "\n", "utf-8")
    path = Path(fitted.__file__)
    text = path.read_text("utf-8")
    for name, value in chosen.items():
        text = re.sub(rf"(?m)^{name} = .*$", f"{name} = {value}", text)
    path.write_text(text, "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    known = sorted(each.stem for each in FOLDS.parent.glob("[a-z]*.py"))
    parser.add_argument("parts", nargs="*", default=known, help=", ".join(known))
    for name in parser.parse_args().parts:
        fit(import_module(f"benchmarks.fitting.{name}"))
