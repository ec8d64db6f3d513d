"""The codebook: what each cluster is called, what it means, how large it is, and examples."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

from cedl_core.clustering import Cluster
from cedl_core.export.findings import Findings
from cedl_core.study.hierarchy import branches
from cedl_core.study.repeats import find_repeats

EXAMPLES = 3
_LONGEST_EXAMPLE = 400
_CANDIDATES = 2_000


@dataclass(frozen=True)
class Code:
    cluster: Cluster
    definition: str
    count: int
    count_with_further: int
    examples: tuple[str, ...]
    subtopics: tuple[tuple[tuple[str, ...], int], ...]
    """Each one's labels below the cluster's, and its count."""


@dataclass(frozen=True)
class Codebook:
    codes: tuple[Code, ...]
    """The largest first."""
    unplaced: tuple[tuple[str, int], ...]
    """Each reason for being in no cluster, and its count."""
    rows: int

    @property
    def has_further(self) -> bool:
        return any(code.count_with_further > code.count for code in self.codes)

    @property
    def base(self) -> str:
        base = f"Base: all {self.rows:,} documents. Each counts in its main cluster only"
        if not self.has_further:
            return f"{base}; none has a further cluster."
        return f"{base}, except in the figures “with further”, where further clusters count too."


def codebook_of(findings: Findings) -> Codebook:
    clustering = findings.clustering
    further = Counter(chain.from_iterable(clustering.also_in.values()))
    below = [each for each in branches(clustering) if each.path] if clustering.subtopics else []
    codes = [
        Code(
            cluster,
            findings.entry.clustering.definitions.get(cluster.number, ""),
            clustering.sizes[cluster.number],
            clustering.sizes[cluster.number] + further[cluster.number],
            _examples(findings, cluster.number),
            tuple((each.path, len(each.rows)) for each in below if each.cluster == cluster.number),
        )
        for cluster in clustering.clusters
    ]
    codes.sort(key=lambda code: -code.count)
    unplaced = Counter(clustering.reasons.values()).most_common()
    return Codebook(tuple(codes), tuple(unplaced), len(findings.corpus))


def _examples(findings: Findings, number: int) -> tuple[str, ...]:
    """The most typical texts, a repeated one only once."""
    rows, texts = findings.clustering.rows_of(number), findings.corpus.texts
    for most in (10 * EXAMPLES, _CANDIDATES, len(rows)):
        typical = [texts[row] for row in rows[:most].tolist()]
        if len(firsts := find_repeats(typical).first_rows[:EXAMPLES]) == EXAMPLES:
            break
    return tuple(_excerpt(typical[place]) for place in firsts)


def _excerpt(text: str) -> str:
    if len(text) <= _LONGEST_EXAMPLE:
        return text
    cut = text[:_LONGEST_EXAMPLE]
    space = cut.rfind(" ", _LONGEST_EXAMPLE - 40)
    return f"{cut[:space]} …"
