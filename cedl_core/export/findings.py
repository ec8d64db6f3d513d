"""Everything that an export is made from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from cedl_core.clustering import Clustering
from cedl_core.corpus import Corpus
from cedl_core.evaluation.breakdowns import Breakdown, Groups, usual_groups
from cedl_core.study import Study, StudyRun
from cedl_core.study.layout import Points, layout_key
from cedl_core.study.passages import DOCUMENT_NUMBER, PASSAGE_NUMBER, is_passages

_USUAL_BREAKDOWNS = 6


@dataclass(frozen=True, eq=False)
class Findings:
    """A snapshot, so that an edit made while a file is being written cannot tear it."""

    name: str
    corpus: Corpus
    clustering: Clustering
    entry: StudyRun
    chosen: tuple[Groups, ...] = ()
    """Breakdowns that the user asked for. They go before the usual ones."""
    points: Points | None = None
    """The map, if one has been laid out."""
    assigned: bool = False
    """Whether these rows are not the run's own, but were placed in its clusters."""

    @classmethod
    def of(cls, study: Study, chosen: tuple[Groups, ...] = ()) -> Self:
        contents, entry = study.contents, study.current
        points = contents.maps.get(layout_key(entry.run)) if contents.maps else None
        if points is not None and len(points) != len(contents.corpus):
            points = None
        return cls(contents.name, contents.corpus, entry.clustering, entry, chosen, points)

    def of_assigned(self, corpus: Corpus, clustering: Clustering) -> Self:
        other = replace(self, name=corpus.name, corpus=corpus, clustering=clustering)
        return replace(other, points=None, assigned=True)

    def breakdown(self, groups: Groups, further: bool = False) -> Breakdown:
        table = self.corpus.table
        sources = table[DOCUMENT_NUMBER].factorize()[0] if is_passages(self.corpus) else None
        return Breakdown(self.clustering, groups, further, sources)

    @cached_property
    def breakdowns(self) -> list[Breakdown]:
        skipped = {DOCUMENT_NUMBER, PASSAGE_NUMBER, *(groups.column for groups in self.chosen)}
        usual = usual_groups(self.corpus, _USUAL_BREAKDOWNS, skipped)
        return [each for each in map(self.breakdown, (*self.chosen, *usual)) if each.total]
