"""What every export is made from: a snapshot of the study, and its codebook."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from cedl_core.answers.base import EVERY_THEME, Respondents
from cedl_core.clustering import Cluster
from cedl_core.corpus import Corpus
from cedl_core.corpus.passages import DOCUMENT_NUMBER, is_passages
from cedl_core.evaluation.breakdowns.columns import Grouping
from cedl_core.evaluation.breakdowns.crosstab import Breakdown
from cedl_core.evaluation.breakdowns.groups import Groups
from cedl_core.labelling.coverage import label_coverage
from cedl_core.study import DUPLICATE, EditedClustering, Study, StudyRun
from cedl_core.study.answers import respondents_in
from cedl_core.study.edits.of_rows import counted
from cedl_core.study.edits.quotes import Quotes
from cedl_core.study.hierarchy import branches, by_subtopic
from cedl_core.study.layout import Points, layout_key


@dataclass(frozen=True)
class Code:
    """A cluster's entry in the codebook."""

    cluster: Cluster
    definition: str
    count: int
    count_with_further: int
    examples: tuple[str, ...]
    subtopics: tuple[tuple[tuple[str, ...], int], ...]
    """Each subtopic's labels below the cluster's, and its count."""


@dataclass(frozen=True, eq=False)
class Findings:
    """A snapshot, so that an edit made while a file is being written does not reach it."""

    name: str
    respondents: Respondents[EditedClustering]
    entry: StudyRun
    quotes: Quotes | None
    by: tuple[Grouping, ...] = ()
    """The crosstabs that the user asked for. An export shows no other column."""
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
        respondents = respondents_in(contents.corpus, entry.clustering, contents.answers.base)
        points = None if points is None else points[respondents.leading_rows]
        return cls(contents.name, respondents, entry, quoted, asked, points)

    def of_assigned(self, corpus: Corpus, clustering: EditedClustering) -> Self:
        quotes = self.quotes and replace(self.quotes, clustering=clustering, texts=corpus.texts)
        respondents = respondents_in(corpus, clustering, self.respondents.base)
        other = replace(self, name=corpus.name, respondents=respondents)
        return replace(other, quotes=quotes, points=None, assigned=True)

    @property
    def corpus(self) -> Corpus:
        """One row a respondent, also where the study's rows are statements."""
        return self.respondents.corpus

    @property
    def clustering(self) -> EditedClustering:
        return self.respondents.clustering

    @cached_property
    def duplicates(self) -> int:
        """The rows left out as duplicates, which stay in the table and count in no figure."""
        return len(self.clustering.rows_marked(DUPLICATE))

    @property
    def base(self) -> int:
        return self.respondents.total

    def breakdown(self, groups: Groups, further: bool = False, finer: bool = False) -> Breakdown:
        """With `finer`, the first level of subtopics takes the place of the clusters."""
        table = self.corpus.table
        sources = table[DOCUMENT_NUMBER].factorize()[0] if is_passages(self.corpus) else None
        clustering = by_subtopic(self.clustering) if finer else self.clustering
        further |= self.respondents.by_statement
        return Breakdown(clustering, groups, further, sources, self.duplicates)

    @cached_property
    def breakdowns(self) -> list[Breakdown]:
        asked = (self.breakdown(each.groups_in(self.corpus)) for each in dict.fromkeys(self.by))
        return [each for each in asked if each.total]

    @cached_property
    def codes(self) -> list[Code]:
        """The codebook, the largest cluster first."""
        clustering, quotes = self.clustering, self.quotes
        counts, with_further = self.respondents.counts(), self.respondents.counts(further=True)
        below = [each for each in branches(clustering) if each.path] if clustering.subtopics else []
        codes = [
            Code(
                cluster,
                clustering.definitions.get(cluster.number, ""),
                counts[cluster.number],
                with_further[cluster.number],
                tuple(each.text for each in quotes.of_cluster(cluster.number)) if quotes else (),
                tuple((sub.path, len(sub.rows)) for sub in below if sub.cluster == cluster.number),
            )
            for cluster in clustering.clusters
        ]
        return sorted(codes, key=lambda code: -code.count)

    @cached_property
    def coverage(self) -> dict[int, float]:
        """By cluster number, the share of its rows that say its label."""
        placed = self.respondents.placed
        return label_coverage(placed, placed.features, self.respondents.source.texts)

    @cached_property
    def unplaced(self) -> list[tuple[str, int]]:
        """Each reason for being in no cluster, and its count."""
        return self.respondents.unplaced

    @property
    def has_further(self) -> bool:
        return any(code.count_with_further > code.count for code in self.codes)

    @property
    def base_statement(self) -> str:
        said = f"Base: {self.respondents.described}"
        if doubtful := int(self.clustering.doubtful.sum()):
            said += f", including {counted(doubtful, 'added one')} flagged as doubtful"
        if self.respondents.by_statement:
            return f"{said}. {EVERY_THEME}"
        said += ". Each counts in its main cluster only"
        if not self.has_further:
            return f"{said}; none has a further cluster."
        return f"{said}, except in the figures “with further”, where further clusters count too."
