"""How well the classifier agrees with a person on a random sample, with 95% intervals."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

FEWEST_CHECKED = 20
_Z = 1.959963984540054


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def text(self, form: str = ".0%") -> str:
        if np.isnan(self.value):
            return "–"
        return f"{self.value:{form}} ({self.low:{form}} to {self.high:{form}})"


class CodeAgreement(NamedTuple):
    by_person: int
    by_classifier: int
    precision: Estimate
    recall: Estimate
    kappa: Estimate


@dataclass(frozen=True)
class Agreement:
    checked: int
    accuracy: Estimate
    """The share of answers that got exactly the person's codes."""
    by_code: Mapping[int, CodeAgreement]
    pooled: CodeAgreement

    def table(self, labels: Mapping[int, str]) -> pd.DataFrame:
        named = [(labels[number], each) for number, each in self.by_code.items()]
        rows = [
            (name, *each[:2], each.precision.text(), each.recall.text(), each.kappa.text(".2f"))
            for name, each in [*named, ("All codes", self.pooled)]
        ]
        heads = ["Code", "By the person", "By CEDL", "Precision", "Recall", "Kappa"]
        return pd.DataFrame(rows, columns=heads)


def agreement(
    truth: Sequence[Collection[int]], found: Sequence[Collection[int]], codes: Sequence[int]
) -> Agreement:
    """`truth` and `found` have the codes of each checked answer."""
    person, machine = (
        np.array([[code in own for code in codes] for own in each]) for each in (truth, found)
    )
    cells = [person & machine, person & ~machine, ~person & machine, ~person & ~machine]
    tables = np.column_stack([each.sum(axis=0) for each in cells])
    right = int((person == machine).all(axis=1).sum())
    by_code = {code: _pooled(tables[[place]]) for place, code in enumerate(codes)}
    return Agreement(len(truth), _share(right, len(truth)), by_code, _pooled(tables))


def _pooled(tables: np.ndarray) -> CodeAgreement:
    """From a 2 × 2 table a code. With one code a row, the pooled kappa is Cohen's over all codes.

    Kappa is 1 less the disagreements over those expected by chance. Its interval comes from that
    of the share of the codes given on which the two agree.
    """
    both, missed, extra, neither = tables.T
    chance = (both + missed) * (missed + neither) + (both + extra) * (extra + neither)
    expected = chance.sum() / tables[0].sum() or np.nan
    agreed, by_person, by_classifier = (int(n.sum()) for n in (both, both + missed, both + extra))
    given = by_person + by_classifier
    _, low, high = _share(agreed, (given + 1) // 2)
    shares = np.array([2 * agreed / (given or np.nan), low, high])
    kappa = Estimate(*(1 - (1 - shares) * given / expected).clip(-1, 1).tolist())
    precision, recall = _share(agreed, by_classifier), _share(agreed, by_person)
    return CodeAgreement(by_person, by_classifier, precision, recall, kappa)


def _share(count: int, total: int) -> Estimate:
    """With Wilson's interval. SciPy's is too slow to make for every code after every keystroke."""
    if not total:
        return Estimate(np.nan, np.nan, np.nan)
    middle, reach = count + _Z**2 / 2, _Z * (count * (total - count) / total + _Z**2 / 4) ** 0.5
    low, high = (middle - reach) / (total + _Z**2), (middle + reach) / (total + _Z**2)
    return Estimate(count / total, max(low, 0), min(high, 1))
