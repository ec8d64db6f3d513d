"""Plain text: one document, or one a line."""

from cedl_core.corpus.decoding import filled_lines, split_lines
from cedl_core.corpus.part import File, Layout, Part, documents


def read(file: File, layout: Layout) -> Part:
    if layout.lines:
        return documents(filled_lines(file.text), layout=Layout(lines=True))
    return documents(["\n".join(split_lines(file.text)).strip()], layout=Layout(lines=False))
