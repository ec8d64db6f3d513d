"""Time against the number of documents and of words (the paper's Figure 7)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from time import perf_counter

from cedl_core import methods
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress, rounds_of, silent
from cedl_core.settings import Settings
from cedl_core.text.documents import distinct_documents

MOST_DOCUMENTS, MOST_FOR_VOCABULARY = 20_000, 1000
_SHARES = (1 / 8, 1 / 4, 1 / 2, 1)


@dataclass(frozen=True)
class Timing:
    grown: str
    """The field that this series grows: `documents` or `words`."""
    settings: Settings
    documents: int
    words: int
    seconds: float


def timings(
    texts: Sequence[str], contenders: Sequence[Settings], progress: Progress = silent
) -> list[Timing]:
    """Whole runs with nothing cached: on more and more documents, then on more of each."""
    rows = distinct_documents(texts).rows[:MOST_DOCUMENTS]
    drawn = [texts[row] for row in rows.tolist()]
    some = drawn[:MOST_FOR_VOCABULARY]
    parts = [("documents", drawn[: round(share * len(drawn))]) for share in _SHARES]
    parts += [("words", [_opening(text, share) for text in some]) for share in _SHARES]
    # The first run of a method pays for its imports, so it is done twice and counted once.
    work, found = list(product([parts[0], *parts], contenders)), []
    for done, (((grown, part), settings), report) in enumerate(rounds_of(work, "Timing", progress)):
        started = perf_counter()
        try:
            words = len(
                methods.run(part, settings, None, report).features.vectoriser.vocabulary.idf
            )
        except CedlError:
            if part == some:
                raise
            continue  # So small a part may have no words.
        if done >= len(contenders):
            found.append(Timing(grown, settings, len(part), words, perf_counter() - started))
    return found


def _opening(text: str, share: float) -> str:
    """Cut at a space, since half a word would count as a new one."""
    return text if share == 1 else text[: int(share * len(text)) + 1].rsplit(" ", 1)[0]
