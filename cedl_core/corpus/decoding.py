"""Bytes to text."""

import re

import chardet

from cedl_core.errors import CedlError

_LINE_END = re.compile(r"\r\n?|\n")


def decode(data: bytes) -> str:
    # The whole file is looked at: its first accent may come late.
    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise CedlError("it is a binary file, not text. Save it as CSV, xlsx or plain text.")
    return data.decode(encoding, errors="replace").removeprefix("\ufeff")


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and Unicode separators inside a line."""
    return _LINE_END.split(text) if "\r" in text else text.split("\n")


def filled_lines(text: str) -> list[str]:
    return [stripped for line in split_lines(text) if (stripped := line.strip())]
