"""Plain text: one document, or one a line."""

from itertools import pairwise
from statistics import median

from cedl_core.corpus import limits
from cedl_core.corpus.files import File, Layout, Part, documents, filled_lines

_SPLIT = "each line was read as a document. If it is one document, turn off “lines”."
_WHOLE = "it was read as one document. If each line is a document, turn on “lines”."


def read(file: File, layout: Layout) -> Part:
    text = file.text.strip()
    lines = filled_lines(text) if layout.lines is not False else []
    undecided = layout.lines is None and len(lines) > 1
    if layout.lines or (undecided and _is_list(text, lines)):
        limits.ROWS.check(len(lines))
        return documents(lines, [_SPLIT] * undecided, Layout(lines=True))
    return documents([text], [_WHOLE] * undecided, Layout(lines=False))


def _is_list(text: str, lines: list[str]) -> bool:
    """Many short lines with no paragraphs, which are not one text wrapped at a margin."""
    blank = text.count("\n") + 1 - len(lines)
    if len(lines) < 10 or blank > len(lines) / 20 or median(map(len, lines)) > 200:
        return False
    sample = lines[:2000]
    margin = max(map(len, sample))
    wrapped = sum(
        len(line) + 1 + len(following.split()[0]) > margin - 5 and line[-1] not in ".!?。"
        for line, following in pairwise(sample)
    )
    return margin < 30 or wrapped < len(sample) / 2
