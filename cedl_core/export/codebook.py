"""The codebook: what each cluster is called, what it means, how large it is, and examples."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

from cedl_core.clustering import Cluster
from cedl_core.export.findings import Findings
from cedl_core.study import DUPLICATE
from cedl_core.study.edits.of_rows import counted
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
    """Without the duplicates that were left out."""
    noun: str
    duplicates: int
    doubtful: int

    @property
    def has_further(self) -> bool:
        return any(code.count_with_further > code.count for code in self.codes)

    @property
    def base(self) -> str:
        said = f"Base: all {self.rows:,} {self.noun}s"
        if self.duplicates:
            said += f" that remain without {counted(self.duplicates, 'duplicate')}"
        if self.doubtful:
            said += f", including {counted(self.doubtful, 'added one')} flagged as doubtful"
        said += ". Each counts in its main cluster only"
        if not self.has_further:
            return f"{said}; none has a further cluster."
        return f"{said}, except in the figures “with further”, where further clusters count too."


def codebook_of(findings: Findings) -> Codebook:
    clustering, quotes = findings.clustering, findings.quotes
    further = Counter(chain.from_iterable(clustering.also_in.values()))
    below = [each for each in branches(clustering) if each.path] if clustering.subtopics else []
    codes = [
        Code(
            cluster,
            clustering.definitions.get(cluster.number, ""),
            clustering.sizes[cluster.number],
            clustering.sizes[cluster.number] + further[cluster.number],
            tuple(each.text for each in quotes.of_cluster(cluster.number)) if quotes else (),
            tuple((each.path, len(each.rows)) for each in below if each.cluster == cluster.number),
        )
        for cluster in clustering.clusters
    ]
    codes.sort(key=lambda code: -code.count)
    unplaced = Counter(why for why in clustering.reasons.values() if why != DUPLICATE)
    return Codebook(
        tuple(codes),
        tuple(unplaced.most_common()),
        findings.base,
        findings.corpus.noun,
        findings.duplicates,
        int(clustering.doubtful.sum()),
    )
