"""Bytes to text."""

import chardet

from cedl_core.corpus import limits
from cedl_core.errors import CedlError


def decode(data: bytes) -> str:
    """The text, with every kind of line end as a line feed."""
    encoding = chardet.detect(
        data,
        max_bytes=len(data) or 1,  # the first accent may come late
        prefer_superset=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
    )["encoding"]
    if encoding is None:
        raise CedlError("it is a binary file, not text. Save it as CSV, xlsx or plain text.")
    text = with_line_feeds(data.decode(encoding, errors="replace").removeprefix("\ufeff"))
    limits.LINES.check(text.count("\n"))
    return text


def with_line_feeds(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def filled_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and Unicode separators inside a line."""
    return [stripped for line in with_line_feeds(text).split("\n") if (stripped := line.strip())]
