"""The codebook: what each cluster is called, what it means, how large it is, and examples."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

from cedl_core.clustering import Cluster
from cedl_core.export.findings import Findings
from cedl_core.study.hierarchy import branches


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
    noun: str

    @property
    def has_further(self) -> bool:
        return any(code.count_with_further > code.count for code in self.codes)

    @property
    def base(self) -> str:
        base = f"Base: all {self.rows:,} {self.noun}s. Each counts in its main cluster only"
        if not self.has_further:
            return f"{base}; none has a further cluster."
        return f"{base}, except in the figures “with further”, where further clusters count too."


def codebook_of(findings: Findings) -> Codebook:
    clustering, quotes = findings.clustering, findings.quotes
    further = Counter(chain.from_iterable(clustering.also_in.values()))
    below = [each for each in branches(clustering) if each.path] if clustering.subtopics else []
    codes = [
        Code(
            cluster,
            findings.entry.clustering.definitions.get(cluster.number, ""),
            clustering.sizes[cluster.number],
            clustering.sizes[cluster.number] + further[cluster.number],
            tuple(each.text for each in quotes.of_cluster(cluster.number)) if quotes else (),
            tuple((each.path, len(each.rows)) for each in below if each.cluster == cluster.number),
        )
        for cluster in clustering.clusters
    ]
    codes.sort(key=lambda code: -code.count)
    unplaced = Counter(clustering.reasons.values()).most_common()
    return Codebook(tuple(codes), tuple(unplaced), len(findings.corpus), findings.noun)
