"""Survey exports: several header rows, and one tick column for each option of a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import pandas as pd

from cedl_core.corpus.header import Row, figure_columns, filled
from cedl_core.corpus.profiles import is_figure
from cedl_core.corpus.tables import JOINER

_TICKED = {"1", "x", "y", "yes", "true", "checked", "selected", "✓", "✔", "oui", "ja", "sí", "si"}
_UNTICKED = {"", "0", "n", "no", "false", "unchecked", "not selected", "n/a", "-99", "non", "nein"}
_WHOLE_ANSWER = {"Response", "Open-Ended Response"}  # SurveyMonkey, where there is no option
_OPTION_IN_NAME = re.compile(r"(.+?)(?: \[(.+)\]| \(choice=(.+)\)|(?<=\?)(?: - |/)(.+))", re.DOTALL)


@dataclass(frozen=True)
class Heading:
    name: str
    wording: str = ""  # the question in full, where the name is only its code
    question: str = ""  # the name of the question, where the column may be one of its options
    option: str = ""


def read_headings(above: Row, header: Row, below: Sequence[Row]) -> tuple[list[Heading], int]:
    """Each column's heading, and how many of the rows below belong to the header."""
    cells = [filled(row) for row in below]
    if len(cells) > 1 and _is_import_row(cells[1]):
        return _coded(header, cells[0]), 2
    if cells and _is_import_row(cells[0]):
        return _plain(above, header), 1
    if len(cells) > 1 and _is_wording_row(filled(header), cells[0], cells[1:]):
        return _coded(header, cells[0]), 1
    if len(cells) > 1 and _is_option_row(filled(header), cells[0], cells[1:]):
        return _spanned(header, cells[0]), 1
    return _plain(above, header), 0


def _is_import_row(row: dict[int, str]) -> bool:
    return bool(row) and all(re.match(r"\{\W*ImportId", cell) for cell in row.values())


def _is_wording_row(
    header: dict[int, str], row: dict[int, str], below: Sequence[dict[int, str]]
) -> bool:
    """Qualtrics words each column again, also those of numbers and dates."""
    if not header.keys() <= row.keys() or any(map(is_figure, row.values())):
        return False
    return len({row[place] for place in figure_columns(below) & header.keys()}) > 1


def _is_option_row(
    header: dict[int, str], row: dict[int, str], below: Sequence[dict[int, str]]
) -> bool:
    """A row of options or units is blank under the first column, which is otherwise filled."""
    if not row or not header or min(header) in row or any(min(header) not in r for r in below):
        return False
    if not _WHOLE_ANSWER.isdisjoint(row.values()):
        return True
    if any(map(is_figure, row.values())):
        return False
    return bool(row.keys() - header.keys()) or row.keys() <= figure_columns(below)


def _plain(above: Row, header: Row) -> list[Heading]:
    groups = filled(above) if len(filled(above)) > 1 or not filled(above[:1]) else {}
    headings, group = [], ""
    for place, name in enumerate(map(str.strip, header)):
        group = groups.get(place, group)
        if split := _OPTION_IN_NAME.fullmatch(name[:1000]):
            headings.append(Heading(name, "", split[1], split[2] or split[3] or split[4]))
        else:
            headings.append(Heading(name, "", group, name))
    return headings


def _coded(header: Row, wordings: dict[int, str]) -> list[Heading]:
    headings = []
    for place, name in enumerate(map(str.strip, header)):
        wording = wordings.get(place, "")
        code = re.fullmatch(r"(.+)_\d+", name)
        option = re.split(" - " if " - " in wording else "-", wording)[-1].strip()
        headings.append(
            Heading(name, wording if wording != name else "", code[1] if code else "", option)
        )
    return headings


def _spanned(header: Row, options: dict[int, str]) -> list[Heading]:
    questions = filled(header)
    headings, question = [], ""
    for place in range(max(len(header), max(options) + 1)):
        question = questions.get(place, question)
        option = options.get(place, "")
        spans = place not in questions or (place + 1 in options and place + 1 not in questions)
        if option and spans and option not in _WHOLE_ANSWER:
            headings.append(Heading(f"{question} - {option}", "", question, option))
        else:
            headings.append(Heading(questions.get(place, "")))
    return headings


def merge_ticks(
    columns: Sequence[tuple[Heading, pd.Series]],
) -> list[tuple[Heading, pd.Series, bool]]:
    """Put one column, marked True, in the place of each question's tick columns."""
    merged = []
    for question, group in groupby(columns, key=lambda column: column[0].question):
        members = list(group)
        ticks = [bool(question) and _holds_ticks(*member) for member in members]
        options = [member for member, tick in zip(members, ticks, strict=True) if tick]
        answers = _ticked_options(options) if len(options) > 1 else []
        if any(answers):
            heading = options[0][0]
            wording = heading.wording.removesuffix(heading.option).rstrip(" -")
            merged.append((Heading(question, wording), pd.Series(answers, dtype="str"), True))
            members = [member for member, tick in zip(members, ticks, strict=True) if not tick]
        merged += [(heading, cells, False) for heading, cells in members]
    return merged


def _holds_ticks(heading: Heading, cells: pd.Series) -> bool:
    marks = {cell.strip().casefold() for cell in cells.unique()[:20]} - _UNTICKED
    is_free_text = re.search(r"(?i)specify|\btext\b", heading.option) and not marks
    return not is_free_text and all(m in _TICKED or heading.option.casefold() == m for m in marks)


def _ticked_options(options: Sequence[tuple[Heading, pd.Series]]) -> list[str]:
    columns = [
        [
            ""
            if cell.strip().casefold() in _UNTICKED - {heading.option.casefold()}
            else heading.option
            for cell in cells.tolist()
        ]
        for heading, cells in options
    ]
    return [JOINER.join(filter(None, row)) for row in zip(*columns, strict=True)]
