"""A run's codebook and decisions, as they stand after all its edits."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from cedl_core.arrays import Flags, Indices
from cedl_core.clustering import UNPLACED, Placement
from cedl_core.coding.codebook import Code, Decisions
from cedl_core.study.edits.base import Edit
from cedl_core.study.edits.clustering import DUPLICATE, SET_ASIDE, EditedClustering
from cedl_core.study.edits.of_clusters import Define, Merge, Rename
from cedl_core.study.edits.of_rows import AlsoIn, MakeCluster, Move
from cedl_core.study.edits.recode import Recode
from cedl_core.study.edits.split import Split
from cedl_core.study.runs import StudyRun

_EXAMPLES = 20


def codes_of(entry: StudyRun, texts: Sequence[str]) -> dict[int, Code]:
    """By cluster number. A cluster that no code describes gets some of its texts as examples."""
    clustering = entry.clustering
    known = clustering.coding.codes if clustering.coding else {}
    merged = {edit.clusters[0] for edit in since_coding(entry) if isinstance(edit, Merge)}
    codes = {}
    for number, label in clustering.labels.items():
        code = known.get(number, Code(label, parent=clustering.theme_labels.get(number, "")))
        if number in merged or number not in known:
            examples = dict.fromkeys([*code.examples, *_examples(clustering, number, texts)])
            code = replace(code, examples=tuple(examples))
        codes[number] = replace(
            code, name=label, description=clustering.definitions.get(number, "")
        )
    return codes


def shareable_codes(entry: StudyRun, texts: Sequence[str]) -> list[Code]:
    """The codes, each with some of the texts that a person gave it as further examples."""
    decided, codes = decided_rows(entry), []
    for number, code in codes_of(entry, texts).items():
        rows = np.flatnonzero(decided & (entry.clustering.assignments == number))
        taught = sorted({texts[row] for row in rows.tolist()})
        taught = taught[:: len(taught) // _EXAMPLES + 1]
        codes.append(replace(code, examples=tuple(dict.fromkeys([*code.examples, *taught]))))
    return codes


def _examples(clustering: EditedClustering, number: int, texts: Sequence[str]) -> list[str]:
    """Spread over the more typical half, so that they show its breadth."""
    typical = list(dict.fromkeys(texts[row] for row in clustering.rows_of(number).tolist()))
    typical = typical[: max(len(typical) // 2, _EXAMPLES)]
    return typical[:: max(len(typical) // _EXAMPLES, 1)][:_EXAMPLES]


def since_coding(entry: StudyRun) -> list[Edit]:
    """The edits that the classifier has not learnt from."""
    return list(takewhile(lambda edit: not isinstance(edit, Recode), entry.edits[::-1]))[::-1]


def has_unlearnt_edits(entry: StudyRun) -> bool:
    teaching = Rename | Define | Merge | Split | Move | MakeCluster | AlsoIn
    return any(isinstance(edit, teaching) for edit in since_coding(entry))


def left_out(clustering: EditedClustering) -> Flags:
    """The rows that are set aside. They teach nothing, and get no code."""
    flags = np.zeros(len(clustering.scores), bool)
    flags[[row for row, why in clustering.reasons.items() if why in (SET_ASIDE, DUPLICATE)]] = True
    return flags


def decided_rows(entry: StudyRun) -> Flags:
    flags = entry.clustering.by_hand.copy()
    for edit in since_coding(entry):
        flags[edit.rows] |= isinstance(edit, AlsoIn)
    return flags & ~left_out(entry.clustering)


def codes_by_answer(placement: Placement, of_row: Indices, answers: Iterable[int]) -> Decisions:
    """The codes of these answers, over all their rows."""
    found: dict[int, dict[int, None]] = {answer: {} for answer in answers}
    rows = np.flatnonzero(np.isin(of_row, list(found)) & (placement.assignments != UNPLACED))
    owners, mains = of_row[rows].tolist(), placement.assignments[rows].tolist()
    for row, answer, main in zip(rows.tolist(), owners, mains, strict=True):
        found[answer] |= dict.fromkeys((main, *placement.also_in.get(row, ())))
    return {answer: tuple(codes) for answer, codes in found.items()}


def translated(decisions: Decisions, numbers: Mapping[int, int]) -> dict[int, tuple[int, ...]]:
    """With other numbers for the codes. An answer that loses all of its codes is open again."""
    kept = {n: tuple(numbers[c] for c in codes if c in numbers) for n, codes in decisions.items()}
    return {answer: codes for answer, codes in kept.items() if codes or not decisions[answer]}
