"""Everything that an export is made from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from cedl_core.corpus import Corpus
from cedl_core.evaluation.breakdowns import Breakdown, Grouping, Groups
from cedl_core.study import DUPLICATE, EditedClustering, Study, StudyRun
from cedl_core.study.edits.quotes import Quotes
from cedl_core.study.hierarchy import by_subtopic
from cedl_core.study.layout import Points, layout_key
from cedl_core.study.passages import DOCUMENT_NUMBER, is_passages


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
