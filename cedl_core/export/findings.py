"""What every export is made from: a snapshot of the study, and its codebook."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

from cedl_core.clustering import Cluster
from cedl_core.corpus import Corpus
from cedl_core.corpus.passages import DOCUMENT_NUMBER, is_passages
from cedl_core.evaluation.breakdowns.columns import Grouping
from cedl_core.evaluation.breakdowns.crosstab import Breakdown
from cedl_core.evaluation.breakdowns.groups import Groups
from cedl_core.study import DUPLICATE, EditedClustering, Study, StudyRun
from cedl_core.study.edits.of_rows import counted
from cedl_core.study.edits.quotes import Quotes
from cedl_core.study.hierarchy import branches, by_subtopic
from cedl_core.study.layout import Points, layout_key


@dataclass(frozen=True, eq=False)
class Findings:
    """A snapshot, so that an edit made while a file is being written cannot tear it."""

    name: str
    corpus: Corpus
    clustering: EditedClustering
    entry: StudyRun
    quotes: Quotes | None
    by: tuple[Grouping, ...] = ()
    """The crosstabs that the user asked for. There are no others."""
    points: Points | None = None
    """The map, if one has been laid out."""
    assigned: bool = False
    """Whether these rows are not the run's own, but were placed in its clusters."""

    @classmethod
    def of(cls, study: Study, by: Iterable[str | Grouping] = (), quotes: bool = True) -> Self:
        """`by` names the columns to make crosstabs by."""
        contents, entry = study.contents, study.current
        points = contents.maps.get(layout_key(entry.run)) if contents.maps else None
        if points is not None and len(points) != len(contents.corpus):
            points = None
        quoted = Quotes.of(contents, entry) if quotes else None
        asked = tuple(Grouping(each) if isinstance(each, str) else each for each in by)
        return cls(contents.name, contents.corpus, entry.clustering, entry, quoted, asked, points)

    def of_assigned(self, corpus: Corpus, clustering: EditedClustering) -> Self:
        quotes = self.quotes and replace(self.quotes, clustering=clustering, texts=corpus.texts)
        other = replace(self, name=corpus.name, corpus=corpus, clustering=clustering)
        return replace(other, quotes=quotes, points=None, assigned=True)

    @cached_property
    def duplicates(self) -> int:
        """The rows left out as duplicates, which stay in the table and count in no figure."""
        return len(self.clustering.rows_marked(DUPLICATE))

    @property
    def base(self) -> int:
        return len(self.corpus) - self.duplicates

    def breakdown(self, groups: Groups, further: bool = False, finer: bool = False) -> Breakdown:
        """With `finer`, the first level of subtopics takes the place of the clusters."""
        table = self.corpus.table
        sources = table[DOCUMENT_NUMBER].factorize()[0] if is_passages(self.corpus) else None
        clustering = by_subtopic(self.clustering) if finer else self.clustering
        return Breakdown(clustering, groups, further, sources, self.duplicates)

    @cached_property
    def breakdowns(self) -> list[Breakdown]:
        asked = (self.breakdown(each.groups_in(self.corpus)) for each in dict.fromkeys(self.by))
        return [each for each in asked if each.total]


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
