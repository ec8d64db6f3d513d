"""Markdown: the text without its marks, as one document."""

import re

from markdown_it import MarkdownIt

from cedl_core.corpus.files import File, Layout, Part, documents
from cedl_core.corpus.readers.web_page import seen_text

_FRONT_MATTER = re.compile(r"---\n([\w-]+:.*?)\n(?:---|\.\.\.)\n", re.DOTALL)
_TITLE = re.compile(r"^title: *(.+)", re.MULTILINE)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read(file: File, layout: Layout) -> Part:
    text = file.text
    if front := _FRONT_MATTER.match(text):
        titles = [title.strip("\"' ") for title in _TITLE.findall(front[1])]
        text = "\n\n".join([*titles, text[front.end() :]])
    return documents([seen_text(_MARKDOWN.render(text))])
