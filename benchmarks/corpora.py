"""The public labelled corpora that the benchmarks read. They are not part of the project."""

import argparse
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from cedl_core import read_corpus

FOLDER = Path(os.environ.get("CEDL_CORPORA", Path(__file__).parents[2] / "shared" / "corpora"))
SEEDS = (0, 1, 2)

ELEVEN = (
    *("reuters1", "reuters2", "reuters3", "ct1", "ct2", "newsgroups_2k", "bbc_2k", "agnews_2k"),
    *("searchsnippets_2k", "stackoverflow_2k", "banking77_2k"),
)
SKEWED = tuple(
    f"{name}_skewed" for name in ("reuters", "trials", "newsgroups", "stackoverflow", "banking77")
)
FIVE = ("newsgroups", "agnews", "searchsnippets", "stackoverflow", "banking77")
NEW_EIGHT = (
    *("congress", "clinc150", "hwu64", "tweets"),
    *("googlenews", "biomedical", "insurance", "ohsumed"),
)

Result = TypeVar("Result")


class Labelled(NamedTuple):
    texts: list[str]
    topics: np.ndarray

    @property
    def k(self) -> int:
        return len(set(self.topics))

    def select(self, rows: Iterable[int]) -> "Labelled":
        rows = list(rows)
        return Labelled([self.texts[row] for row in rows], self.topics[rows])


def source_of(name: str) -> str:
    """Corpora that are drawn from one collection are left out of a fit together."""
    stem = name.partition("_")[0].rstrip("0123456789")
    return "trials" if stem in ("ct", "clinicaltrials") else stem


def path_of(name: str) -> Path:
    path = FOLDER / f"{name}.jsonl.gz"
    if not path.is_file():
        raise SystemExit(f"{path} is missing. Set CEDL_CORPORA to the folder that holds it.")
    return path


def load(name: str) -> Labelled:
    corpus = read_corpus(path_of(name), text=["title", "text"])
    return Labelled(corpus.texts, np.array(corpus.table["topic"].tolist()))


def for_each(work: Callable[[str], Result], names: Sequence[str]) -> Iterator[Result]:
    """In order, with a process for each core. Not for anything that is timed."""
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        yield from pool.map(work, names)


def print_row(cells: Sequence[object], header: bool = False) -> None:
    """One line of a Markdown table, printed as soon as it is known."""
    shown = (
        f"{cell:.3f}" if isinstance(cell, float | np.floating) else str(cell) for cell in cells
    )
    print("| " + " | ".join(shown) + " |", flush=True)
    if header:
        print("|---" + "|--:" * (len(cells) - 1) + "|", flush=True)


def run_parts(description: str, *parts: Callable[[], Iterable[Sequence[object]]]) -> None:
    """Print the table of each part that the command line names, or of all."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", default=list(by_name), help=", ".join(by_name))
    for name in parser.parse_args().parts:
        print(f"\n{by_name[name].__doc__}\n")
        for number, row in enumerate(by_name[name]()):
            print_row(row, header=not number)
