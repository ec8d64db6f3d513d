"""HTML: the text that a reader of the page sees, as one document."""

from typing import Any

from lxml import etree

from cedl_core.corpus.files import File, Layout, Part, documents, filled_lines

_UNSEEN = {"title", "script", "style", "template", "noscript", "nav", "svg", "select"}
INLINE = {
    *("a", "abbr", "b", "bdi", "cite", "code", "del", "em", "font", "i", "ins", "kbd", "mark"),
    *("q", "s", "small", "span", "strong", "sub", "sup", "time", "u", "var", "wbr"),
}


class _SeenText:
    """Takes lxml's events, so that no tree is built and no depth is too great."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.unseen = 0

    def start(self, tag: str, attributes: Any) -> None:
        self._edge(tag, 1)

    def end(self, tag: str) -> None:
        self._edge(tag, -1)

    def _edge(self, tag: str, step: int) -> None:
        self.unseen += step * (tag in _UNSEEN)
        if tag not in INLINE:
            self.pieces.append("\n")

    def data(self, text: str) -> None:
        if not self.unseen:
            self.pieces.append(text.replace("\n", " "))

    def close(self) -> str:
        return "\n\n".join(" ".join(line.split()) for line in filled_lines("".join(self.pieces)))


def parse_html(html: str, target: Any = None) -> Any:
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True, no_network=True)
    return etree.fromstring(html.encode(), parser)


def seen_text(html: str) -> str:
    return parse_html(html, _SeenText()) if html.strip() else ""


def read(file: File, layout: Layout) -> Part:
    return documents([seen_text(file.text)])
