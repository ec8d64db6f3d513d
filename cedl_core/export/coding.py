"""What the report and the workbook say about a coded run."""

from collections.abc import Iterator

from cedl_core.coding.codebook import OTHER
from cedl_core.export.findings import Findings
from cedl_core.study.coding.assessment import FLAGS_NOTE, TERMS_NOTE
from cedl_core.study.edits.of_rows import counted

REFERENCE = (
    "Intervals: Wilson, E. B. (1927). Probable inference, the law of succession, and statistical "
    "inference. Journal of the American Statistical Association, 22(158). Kappa: Cohen, J. (1960). "
    "A coefficient of agreement for nominal scales. Educational and Psychological Measurement, "
    "20(1)."
)


def method_sentences(findings: Findings) -> Iterator[str]:
    coding, assessment = findings.clustering.coding, findings.assessment
    assert coding is not None and assessment is not None
    codes = coding.codes.values()
    described, examples = len(findings.clustering.definitions), sum(len(c.examples) for c in codes)
    given = [counted(described, "description")] * bool(described)
    given += [counted(examples, "example")] * bool(examples)
    codebook = counted(len(findings.clustering.clusters), "code")
    yield f"The codebook had {codebook}" + (f", with {' and '.join(given)}." if given else ".")
    yield (
        "Texts were first given the codes whose wording and examples they were nearest to, and "
        "these were refined by self-training with a kernel ridge classifier. A text that fitted "
        f"no code was marked {OTHER}."
    )
    if assessment.taught:
        column = f" (also in the column “{coding.coded_column}”)" * bool(coding.coded_column)
        yield (
            f"A person coded {counted(assessment.taught, 'row')}{column}. The classifier learnt "
            "from them, and they keep the person’s codes."
        )
    yield assessment.statement
    if coding.checked_column and assessment.agreement:
        yield f"We drew the sample ourselves, and gave it in the column “{coding.checked_column}”."


def accuracy_notes(findings: Findings) -> list[str]:
    """What stands under the table of agreement."""
    assessment, labels = findings.assessment, findings.clustering.labels
    assert assessment is not None
    flagged = "; ".join(f"“{labels[number]}” {flag}" for number, flag in assessment.flags.items())
    notes = [TERMS_NOTE] * bool(assessment.agreement)
    return notes + [f"Codes to look at: {flagged}. {FLAGS_NOTE}"] * bool(flagged)
