"""A breakdown as a sheet of a workbook."""

from dataclasses import replace

import numpy as np

from cedl_core.evaluation.breakdowns import COUNT, OF_CLUSTER, OF_GROUP, Breakdown, wording
from cedl_core.export.sheets import BOLD, HEADER, NOTE, TITLE, WHOLE, WRAPPED, Book, Sheet, style

_FILLS = {1: style(bg_color="#D3E5F5"), -1: style(bg_color="#F9DFCC"), 0: ()}
_RIGHT = style(align="right")


def add_crosstab(book: Book, breakdown: Breakdown) -> None:
    groups = breakdown.groups
    sheet = book.sheet(f"By {groups.column}", [8, 36, *[13] * (len(groups.names) + 1)])
    sheet.line(f"Clusters by {groups.column}", TITLE)
    for note in (*wording.reading_notes(breakdown), wording.MARKS_KEY):
        sheet.line(note, NOTE)
    _add_tables(sheet, breakdown)
    if breakdown.clustering.also_in:
        _add_tables(sheet, replace(breakdown, further=True))


def _add_tables(sheet: Sheet, breakdown: Breakdown) -> None:
    sheet.line()
    sheet.line("With further clusters" if breakdown.further else "Main clusters", TITLE)
    sheet.line(wording.verdict(breakdown))
    if warning := wording.small_count_warning(breakdown):
        sheet.line(warning)
    sizes, tests = breakdown.sizes, breakdown.significance
    _add_table(sheet, breakdown, breakdown.title_of(COUNT), breakdown.counts, "#,##0", sizes)
    shares = breakdown.values(OF_GROUP)
    _add_table(sheet, breakdown, OF_GROUP, shares, "0.0%", sizes / breakdown.total)
    if not breakdown.further:
        shares = breakdown.values(OF_CLUSTER)
        _add_table(sheet, breakdown, OF_CLUSTER, shares, "0.0%", np.ones(len(sizes)))
    residuals = np.where(tests.tested, tests.residuals, np.nan)
    _add_table(sheet, breakdown, "Adjusted residuals", residuals, "0.0", sizes * np.nan)


def _add_table(
    sheet: Sheet,
    breakdown: Breakdown,
    title: str,
    values: np.ndarray,
    form: str,
    totals: np.ndarray,
) -> None:
    sheet.line()
    sheet.line(title, BOLD)
    sheet.line(wording.base_statement(breakdown), NOTE)
    heads = [(name, HEADER + WRAPPED + _RIGHT) for name in (*breakdown.groups.names, "All")]
    sheet.add([("Cluster", HEADER), ("Label", HEADER), *heads])
    # The mark is part of the number's format, so the cell stays a number.
    looks = {
        mark: style(num_format=f'{form}" {sign}"' if sign else form) + _FILLS[mark]
        for mark, sign in wording.MARKS.items()
    }
    rows = zip(breakdown.clusters, values, breakdown.significance.marks, totals, strict=True)
    for cluster, own, marks, total in rows:
        cells = [(value, looks[mark]) for value, mark in zip(own, marks, strict=True)]
        sheet.add([(cluster.number, ()), (cluster.label, ()), *cells, (total, looks[0])])
    bases = [(base, BOLD + WHOLE) for base in (*breakdown.bases, breakdown.total)]
    sheet.add([("", ()), (f"{breakdown.title_of(COUNT)} in the group", BOLD), *bases])
