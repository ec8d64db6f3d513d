"""Codes the rows that are added to a coded run. The old rows stay as they are."""

from dataclasses import replace

import numpy as np

from cedl_core import methods
from cedl_core.clustering import UNPLACED, Placement
from cedl_core.coding.codebook import OTHER
from cedl_core.coding.coder import Coder
from cedl_core.corpus import Corpus
from cedl_core.methods import Run
from cedl_core.study.coding.recoding import Plan, as_edit, learn, new_codebook
from cedl_core.study.coding.state import left_out
from cedl_core.study.edits.of_rows import counted
from cedl_core.study.runs import StudyRun
from cedl_core.text.features import Features


def with_coded_rows(entry: StudyRun, corpus: Corpus, features: Features) -> StudyRun:
    """`corpus` and `features` have the added rows at their end. The fit leaves those to an edit."""
    fit = entry.run.clustering
    rows = np.arange(len(fit.assignments), len(corpus))
    nowhere, reasons = np.full(len(rows), UNPLACED), dict.fromkeys(range(len(rows)), OTHER)
    waiting = Placement(nowhere, np.zeros(len(rows)), nowhere, reasons=reasons)
    run = Run(entry.run.settings, features, replace(fit, **vars(fit.followed_by(waiting))))
    entry = replace(entry, fit=run, added_rows=entry.added_rows + len(rows), undone=())

    coder = Coder(methods.resumed(run, run.settings), corpus)
    known, first = Plan.of(entry, coder), int(coder.answers.of_row[rows[0]])
    plan = known.with_columns(coder, entry.clustering.next_number, first)
    outcome = learn(coder, plan, left_out(entry.clustering))
    is_same = entry.clustering.coding and entry.clustering.coding.codes == plan.codes
    new = None if is_same else new_codebook(coder.prepared, outcome)
    said = f"Coded {counted(rows, f'added {corpus.noun}')}"
    return entry.after(as_edit(outcome, rows, said, new))
