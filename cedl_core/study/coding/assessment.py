"""How far a coded run can be trusted: its accuracy, and the codes that need a look."""

from dataclasses import dataclass

import numpy as np

from cedl_core.answers.base import Respondents
from cedl_core.coding.agreement import FEWEST_CHECKED, Agreement, agreement
from cedl_core.study.answers import respondents_of
from cedl_core.study.coding.state import codes_by_answer, decided_rows, since_coding
from cedl_core.study.edits.of_clusters import Merge
from cedl_core.study.edits.of_rows import counted
from cedl_core.study.model import Study
from cedl_core.study.runs import StudyRun

NOT_MEASURED = "not measured"
FINDS_NOTHING, FINDS_LITTLE, FITS_BADLY = "finds nothing", "finds little", "fits badly"
FLAGS_NOTE = (
    "A code finds little if it has under a tenth of an even share. It fits badly if its rows "
    "are unlike its wording, or if the check shows that it is more often wrong than right."
)
TERMS_NOTE = (
    "Precision: of the rows that CEDL gave the code, the share that the person gave it too. "
    "Recall: of the person’s, the share that CEDL found. Kappa: agreement beyond chance, from 0 "
    "to 1. In brackets are 95% intervals."
)
_LITTLE = 0.1


@dataclass(frozen=True, eq=False)
class Assessment:
    taught: int
    """The answers that a person coded for the classifier to learn from."""
    checked: int
    sampled: int
    agreement: Agreement | None
    """None while it is not measured."""
    flags: dict[int, str]

    @property
    def accuracy(self) -> str:
        return self.agreement.accuracy.text() if self.agreement else NOT_MEASURED

    @property
    def statement(self) -> str:
        if not self.agreement:
            return f"Accuracy: {NOT_MEASURED}. {self.lacking}"
        value, low, high = self.agreement.accuracy
        return (
            f"In a random sample of {self.sampled:,} rows that a person checked, CEDL gave "
            f"{value:.0%} exactly the person’s codes (95% interval: {low:.0%} to {high:.0%}). "
            "It did not learn from those rows, and the rows that it learnt from are not among them."
        )

    @property
    def lacking(self) -> str:
        if self.sampled < self.checked:
            waiting = counted(self.checked, "checked row")
            return f"The rows have changed, so more must be checked before the {waiting} count."
        if self.checked:
            return f"It takes {FEWEST_CHECKED} checked rows, and there are {self.checked}."
        return "No person has checked a random sample of the rows."


def assess(study: Study) -> Assessment | None:
    """None unless the current run is coded."""
    return assess_run(study.current, respondents_of(study))


def assess_run(entry: StudyRun, respondents: Respondents, own: bool = True) -> Assessment | None:
    """`own` is false if the respondents are not the run's, but were only placed in its codes."""
    clustering = entry.clustering
    if (coding := clustering.coding) is None:
        return None
    checked, decided, found = {}, set(), None
    if own:
        decided = set(np.unique(respondents.of_row[decided_rows(entry)]).tolist())
        checked = dict(coding.checked)
    # A split takes rows out of the person's hands, and not at random.
    sample = list(checked)[: coding.sampled * (decided >= checked.keys())]
    if len(sample) >= FEWEST_CHECKED:
        machine = [set(checked[answer]) for answer in sample]
        for kept, *gone in (e.clusters for e in since_coding(entry) if isinstance(e, Merge)):
            machine = [{kept if code in gone else code for code in each} for each in machine]
        truth = codes_by_answer(clustering, respondents.of_row, sample)
        found = agreement(list(truth.values()), machine, list(clustering.labels))
    flags = _flags(respondents.counts(further=True), coding.weak, found)
    flags = {
        n: f for n, f in flags.items() if not (n in coding.codes and coding.codes[n].is_catch_all)
    }
    return Assessment(len(decided - checked.keys()), len(checked), len(sample), found, flags)


def _flags(counts: dict[int, int], weak: frozenset[int], found: Agreement | None) -> dict[int, str]:
    flags, even = {}, sum(counts.values()) / len(counts)
    for number, count in counts.items():
        own = found.by_code[number] if found else None
        if not count:
            flags[number] = FINDS_NOTHING
        elif number in weak or (own and (own.precision.high < 0.5 or own.recall.high < 0.5)):
            flags[number] = FITS_BADLY
        elif count < _LITTLE * even:
            flags[number] = FINDS_LITTLE
    return flags
