"""Word documents: paragraphs, tables and text boxes, with tracked changes accepted."""

import io
from collections.abc import Iterator
from typing import Any

import docx

from cedl_core.corpus.files import File, Layout, Part, documents
from cedl_core.runtime.errors import CedlError

_MARKS = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
# Formatting, deleted text, and the second copy of a text box that is kept for older programs.
_UNREAD = {"pPr", "del", "moveFrom", "Fallback"}


def read(file: File, layout: Layout) -> Part:
    try:
        body = docx.Document(io.BytesIO(file.data)).element.body
    except Exception as error:  # python-docx passes on whatever its zip and XML parts raise
        raise CedlError("it is a damaged Word document. Save it again as docx.") from error
    paragraphs = "".join(_pieces(body)).split("\n\n")
    return documents(["\n\n".join(filter(None, map(str.strip, paragraphs)))])


def _pieces(element: Any) -> Iterator[str]:
    # `Paragraph.text` would miss tracked insertions, content controls and text boxes.
    for child in element:
        name = str(child.tag).rpartition("}")[2]
        if name == "t":
            yield child.text or ""
        elif name not in _UNREAD:
            yield _MARKS.get(name, "")
            yield from _pieces(child)
