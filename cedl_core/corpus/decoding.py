"""Bytes to text."""

from dataclasses import dataclass

import chardet

from cedl_core.corpus import limits
from cedl_core.runtime.errors import CedlError


@dataclass(frozen=True)
class Decoded:
    text: str  # with every kind of line end as a line feed
    encoding: str
    notes: tuple[str, ...]


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """A byte that is no character becomes U+FFFD, and a note says where."""
    used = encoding or _detected(data)
    try:
        text = with_line_feeds(data.decode(used, errors="replace").removeprefix("\ufeff"))
    except (LookupError, ValueError):
        raise CedlError(f"“{used}” is no encoding. Give one such as utf-8 or cp1252.") from None
    limits.LINES.check(text.count("\n"))
    notes = []
    if not encoding and text.isascii() and data.isascii():
        used = "utf-8"
    elif not encoding and not used.lower().startswith("utf"):
        notes.append(f"its encoding was taken to be {used}. If letters look wrong, set another.")
    if damaged := text.count("\ufffd"):
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        notes.append(
            f"characters that could not be read as {used} are shown as “\ufffd”: {damaged:,}, "
            f"the first in line {line:,}."
        )
    return Decoded(text, used, tuple(notes))


def _detected(data: bytes) -> str:
    encoding = chardet.detect(
        _without_stray_bytes(data),
        max_bytes=len(data) or 1,  # the first accent may come late
        prefer_superset=True,
        encoding_era=chardet.EncodingEra.ALL & ~chardet.EncodingEra.MAINFRAME,
        exclude_encodings=["utf-7", "hp-roman8"],  # nothing exports them, and much fits them
    )["encoding"]
    if encoding is None:
        raise CedlError("it is a binary file, not text. Save it as CSV, xlsx or plain text.")
    return encoding


def _without_stray_bytes(data: bytes) -> bytes:
    """chardet has no setting for this: one bad byte rules UTF-8 out, however much else fits it."""
    text = data.decode(errors="ignore")
    sound, beyond_ascii = text.encode(), len(text) - len(text.encode("ascii", "ignore"))
    return sound if 0 < len(data) - len(sound) < beyond_ascii else data


def with_line_feeds(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def filled_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and Unicode separators inside a line."""
    return [stripped for line in with_line_feeds(text).split("\n") if (stripped := line.strip())]
