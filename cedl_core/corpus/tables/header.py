"""Find a table's header among its first rows: below a title, or not at all."""

import re
from collections.abc import Sequence
from statistics import median

from cedl_core.corpus.tables import column_names as names
from cedl_core.corpus.tables.cells import count_words, is_figure

Row = Sequence[str]

ROWS_LOOKED_AT = 200
_MOST_TITLE_ROWS = 30
_QUESTION_CODE = re.compile(r"[QV]\d[\w.#]*")
_NO_ANSWER = re.compile(
    r"\W*(|n\W?a|nan|nil|null|none|missing|unknown|unsure|refused|declined|skipped|dk|k\W?a|nsp"
    r"|(no|not|don\W?t|do not|prefer not|rather not) .*)\W*",
    re.IGNORECASE,
)


def filled(row: Row) -> dict[int, str]:
    return {place: text for place, cell in enumerate(row) if (text := cell.strip())}


def is_no_answer(cell: str) -> bool:
    """Whether a cell is what a record has in place of a number."""
    return bool(_NO_ANSWER.fullmatch(cell[:80]))


def find_header(rows: Sequence[Row]) -> tuple[int, bool]:
    """Where the table starts, counted from 0, and whether it starts with a header."""
    first = next((place for place, row in enumerate(rows) if filled(row)), 0)
    places = [p for p in range(first, min(len(rows), first + ROWS_LOOKED_AT)) if filled(rows[p])]
    cells = [filled(rows[place]) for place in places]
    for at in range(1, min(_MOST_TITLE_ROWS, len(cells) - 1)):
        set_apart = places[at] - places[at - 1] > 1
        if _ends_titles(cells[:at], cells[at], cells[at + 1 :], set_apart):
            return places[at], True
    return first, len(cells) < 2 or _is_header(cells[0], cells[1:])


def row_like_a_header(rows: Sequence[Row], start: int) -> int | None:
    """The number of the last row, from `start`, that has words wherever the rest have figures."""
    cells = [filled(row) for row in rows[start : start + ROWS_LOOKED_AT]]
    figures = figure_columns(cells[3:])

    def has_names(row: dict[int, str]) -> bool:
        found = (row.get(place, "") for place in figures)
        return not any(count_words(cell) == 0 or is_no_answer(cell) for cell in found)

    like = [at for at, row in enumerate(cells[:3]) if figures and has_names(row)]
    return start + like[-1] + 1 if like else None


def figure_columns(rows: Sequence[dict[int, str]]) -> set[int]:
    """The columns that hold numbers or dates."""
    counts: dict[int, list[bool]] = {}
    for row in rows:
        for place, cell in row.items():
            counts.setdefault(place, []).append(is_figure(cell))
    return {place for place, figures in counts.items() if sum(figures) >= 0.8 * len(figures)}


def _known(row: dict[int, str]) -> int:
    return 0 if any(map(is_figure, row.values())) else sum(map(names.is_known, row.values()))


def _ends_titles(
    above: Sequence[dict[int, str]],
    row: dict[int, str],
    below: Sequence[dict[int, str]],
    set_apart: bool,
) -> bool:
    """Whether a row is the header, and what stands above it is a title or the like."""
    widest = max(map(len, above))
    if len(row) < widest or sum(map(is_figure, row.values())) > len(row) / 4:
        return False
    better_named = _known(row) > max(map(_known, above))
    if len(row) == widest == 1:
        names_text = names.head_word(*row.values()) in names.BODY and _is_header(row, below)
        return (
            set_apart
            and len(above) <= 3
            and names_text
            and len(*row.values()) < len(*above[0].values())
        )
    if len(row) == widest:
        # Under a row of question codes, a row of names is their wording.
        coded = any(map(_QUESTION_CODE.fullmatch, above[0].values()))
        plainly_names = _known(row) > len(row) / 2 >= _known(above[0]) and not coded
        return (
            better_named
            and (set_apart or (plainly_names and not _recurs(row, below)))
            and _is_header(row, below)
        )
    used = {place for later in below for place in later}
    if (used & above[-1].keys()) - row.keys():
        return False  # the row above names a column that this row does not
    if better_named and _known(row) > 1:
        return True
    only_index_unnamed = len(above) == 1 and row.keys() - above[0].keys() == {0}
    titles_are_narrow = widest == 1 or (
        widest <= max(2, len(row) / 2) and _known(row) >= _known(above[0])
    )
    return (
        titles_are_narrow
        and not only_index_unnamed
        and median(map(len, below)) > widest
        and _is_header(row, below)
    )


def _recurs(row: dict[int, str], below: Sequence[dict[int, str]]) -> bool:
    """Whether a row has values that records have too. A header may come again as a whole."""
    others = (later for later in below if later != row)
    return any(later.get(place) == cell for later in others for place, cell in row.items())


def _is_header(row: dict[int, str], below: Sequence[dict[int, str]]) -> bool:
    """A first row is the header unless it is like the rows below it."""
    figures = figure_columns(below) & row.keys()
    if any(not is_figure(row[place]) for place in figures):
        return True
    if any(
        len(name.split()) < 3 and names.head_word(name) in (*names.BODY, *names.TITLE)
        for name in row.values()
    ):
        return True
    if figures:
        return _known({p: name for p, name in row.items() if p not in figures}) > 1
    columns = {place: [later[place] for later in below if place in later] for place in row}
    if any(row[p] in cells and len(set(cells)) > 1 for p, cells in columns.items()):
        return _known(row) > 1
    return any(_is_name(row[place], cells) for place, cells in columns.items())


def _is_name(first: str, cells: Sequence[str]) -> bool:
    asks = first.endswith(("?", ":", "？")) or "? " in first
    questions_below = sum(cell.endswith(("?", "？")) for cell in cells) > len(cells) / 4
    is_short = count_words(first) <= 3 and not first.endswith((".", "!", "。"))
    return is_short or (asks and not questions_below) or bool(names.PROMPT.match(first))
