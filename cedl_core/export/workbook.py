"""The Excel workbook: documents, codebook, crosstabs and method."""

from collections.abc import Sequence
from typing import BinaryIO

from xlsxwriter.exceptions import FileCreateError

from cedl_core.corpus.tables import JOINER
from cedl_core.export import provenance
from cedl_core.export.codebook import Codebook, codebook_of
from cedl_core.export.crosstab_sheets import add_crosstab
from cedl_core.export.document_sheets import add_documents
from cedl_core.export.findings import Findings
from cedl_core.export.methods_text import methods_paragraph, references
from cedl_core.export.sheets import BOLD, HEADER, NOTE, PERCENT, TITLE, WHOLE, WRAPPED, Book, Style
from cedl_core.export.table import PATH_JOINER, renaming_notes, result_table
from cedl_core.study.passages import document_mix, document_names, is_passages
from cedl_core.study.quotes import QUOTES


def write(findings: Findings, file: BinaryIO) -> None:
    book = Book(file)
    notes = add_documents(book, result_table(findings))
    _add_codebook(book, codebook_of(findings), [*renaming_notes(findings), *notes])
    for breakdown in findings.breakdowns:
        add_crosstab(book, breakdown)
    if is_passages(findings.corpus):
        _add_mix(book, findings)
    _add_method(book, findings)
    try:
        book.workbook.close()
    except FileCreateError as error:
        raise error.args[0] from None  # The OSError itself, such as a full disk.


def _add_codebook(book: Book, codebook: Codebook, notes: Sequence[str]) -> None:
    figures = ["n", "%", *["n with further", "% with further"] * codebook.has_further]
    examples = [f"Example {number + 1}" for number in range(QUOTES)]
    sheet = book.sheet("Codebook", [8, 28, 36, 32, *[9] * len(figures), *[55] * QUOTES])

    def add(number: int | str, label: str, counts: Sequence[int], *texts: str) -> None:
        cells: list[tuple[str | float, Style]] = [(number, WHOLE), (label, BOLD + WRAPPED)]
        cells += [(text, WRAPPED) for text in texts[:2] or ("", "")]
        for count in counts[: len(figures) // 2]:
            cells += [(count, WHOLE), (count / codebook.rows, PERCENT)]
        sheet.add([*cells, *((text, WRAPPED) for text in texts[2:])])

    heads = ("Cluster", "Label", "Definition", "Phrases", *figures, *examples)
    sheet.add((head, HEADER + WRAPPED) for head in heads)
    sheet.worksheet.freeze_panes(1, 2)
    for code in codebook.codes:
        cluster, counts = code.cluster, (code.count, code.count_with_further)
        phrases = JOINER.join(cluster.phrases)
        add(cluster.number, cluster.label, counts, code.definition, phrases, *code.examples)
    for reason, count in codebook.unplaced:
        add(-1, reason, (count,))
    add("", "All", (codebook.rows,))
    if any(code.subtopics for code in codebook.codes):
        sheet.line()
        sheet.line("Subclusters", BOLD)
    for code in codebook.codes:
        for path, count in code.subtopics:
            add(code.cluster.number, PATH_JOINER.join((code.cluster.label, *path)), (count,))
    sheet.line()
    for note in (codebook.base, *notes):
        sheet.line(note, NOTE)


def _add_mix(book: Book, findings: Findings) -> None:
    mix, labels = document_mix(findings.corpus, findings.clustering), findings.clustering.labels
    sheet = book.sheet("Mix by document", [40, *[14] * len(labels)])
    sheet.add((head, HEADER + WRAPPED) for head in ("Document", *labels.values()))
    sheet.worksheet.freeze_panes(1, 1)
    for name, shares in zip(document_names(findings.corpus), mix.to_numpy(), strict=True):
        sheet.add([(name, ()), *((share, PERCENT) for share in shares)])
    sheet.line()
    sheet.line("Base: each document’s characters. Further clusters do not count.", NOTE)


def _add_method(book: Book, findings: Findings) -> None:
    sheet = book.sheet("Method", [34, 110])
    sections = {
        "Method": [("Paragraph to cite", methods_paragraph(findings))]
        + [("Reference", each) for each in references(findings)]
        + [("Note", each) for each in provenance.notes(findings)],
        "Settings": provenance.settings_used(findings),
        "Edits": [(str(n), edit) for n, edit in enumerate(provenance.edits(findings), 1)],
        "Versions": provenance.versions(findings),
    }
    for title, rows in sections.items():
        if rows:
            sheet.line(title, TITLE)
            for name, value in rows:
                sheet.add([(name, BOLD + WRAPPED), (value, WRAPPED)])
            sheet.line()
