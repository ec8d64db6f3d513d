"""The findings of a whole report, with one correction across all its columns and kinds.

The 5% that chance is allowed is split evenly among the kinds, and within a kind among its
columns. So a table with many group columns does not drown its one trend.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from cedl_core.answers.base import Respondents
from cedl_core.corpus.dates import read_dates
from cedl_core.corpus.passages import is_passages
from cedl_core.evaluation.breakdowns.columns import Grouping
from cedl_core.evaluation.breakdowns.comparisons import differences, trends
from cedl_core.evaluation.breakdowns.crosstab import Breakdown
from cedl_core.evaluation.breakdowns.finding import FEWEST, Finding, main_findings
from cedl_core.evaluation.breakdowns.periods import fine_periods

_LONGEST_TITLE = 40
_TESTS = (
    "A cluster’s share in each group was compared with that in the other groups, and its share in "
    "earlier periods with that in later ones, by Fisher’s exact test."
)
_EFFECTIVE = (
    "The tests used effective sample sizes (Korn and Graubard 1998), which allow for weights and "
    "for the likeness of one document’s passages."
)
_CORRECTION = (
    "Each p was corrected by Bonferroni’s method for every comparison and cut point tried, with "
    "the 5% level split evenly among the kinds of finding, and then among their columns."
)


@dataclass(frozen=True, eq=False)
class Examination:
    findings: tuple[Finding, ...]
    """The main ones, the most important first."""
    passed: int
    """How many there were before the list was cut."""
    columns: tuple[str, ...]
    method: str

    @property
    def note(self) -> str:
        """It names no column, since one that gave no finding may be private."""
        if not self.columns:
            return "There are no findings, because no date, group or rating was examined."
        count = len(self.columns)
        where = f"the {count} columns examined" if count > 1 else "the one column examined"
        if not self.findings:
            return (
                f"No difference in {where} is clearly more than chance would give. Small ones can "
                f"go unseen, and a group of under {FEWEST} is not tested."
            )
        cut = f"These are the main {len(self.findings)} of {self.passed:,} findings. "
        return cut * (self.passed > len(self.findings)) + (
            f"Each passed a test that allows for every comparison made in {where}, so chance "
            "alone gives at most one report in twenty a finding. They show what goes together, "
            "not what causes it."
        )


def examine(
    respondents: Respondents, groupings: Sequence[Grouping], further: bool = False
) -> Examination:
    corpus, periods, groups = respondents.corpus, [], []
    for each in groupings:
        if each.holds_dates_in(corpus):
            dates = read_dates(corpus.table[corpus.column_named(each.column)], each.order)
            periods.append(Breakdown(respondents, fine_periods(dates), further))
        else:
            groups.append(Breakdown(respondents, each.groups_in(corpus), further))
    kinds, found = bool(periods) + bool(groups), list[Finding]()
    if respondents.weights.any() and any(respondents.counts().values()):
        for breakdown in periods:
            found += trends(breakdown, kinds * len(periods))
        for breakdown in groups:
            # A survey's "Q3" goes by its label, unless that is a whole question.
            column = breakdown.groups.column
            label = corpus.questions.get(column, "")
            title = label if 0 < len(label) <= _LONGEST_TITLE and "?" not in label else column
            found += differences(breakdown, kinds * len(groups), title)
    columns = tuple(each.groups.column for each in (*periods, *groups))
    is_complex = respondents.is_weighted or is_passages(corpus)
    method = " ".join([_TESTS, *[_EFFECTIVE] * is_complex, _CORRECTION])
    return Examination(main_findings(found), len(found), columns, method)
