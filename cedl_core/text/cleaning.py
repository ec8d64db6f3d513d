"""Takes out of a text what is not its prose: markup, addresses, notices and shouting."""

import html
import re
import unicodedata

_HIDDEN = re.compile(r"<(script|style)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][\w:.-]*(?:\s+[\w:-]+=[^<>]*)?\s*/?>")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+")
_NOTICE = re.compile(r"(?:Copyright\s*)?(?:©|\([cC]\) (?=(?:19|20)\d\d))[^\n]{0,250}$", re.M)
_PARAGRAPH_END = re.compile(r"\n\s*\n")
_SHOUTED_WORDS = 3


def clean(text: str) -> str:
    """Paragraph ends become full stops, so that no phrase runs from a title into its body."""
    text = unicodedata.normalize("NFKC", text.encode(errors="ignore").decode())
    # Each pattern runs only where it could match: a scan costs more than a substring test.
    if "&" in text:
        text = html.unescape(text)
    if "<" in text:
        text = _TAG.sub(" ", _HIDDEN.sub(" ", text))
    if "://" in text or "www." in text or "@" in text:
        text = _ADDRESS.sub(" . ", text)
    if "©" in text or "(c) " in text or "(C) " in text:
        text = _NOTICE.sub("", text)
    return " . ".join(map(_calm, _PARAGRAPH_END.split(text))).replace("’", "'")


def _calm(paragraph: str) -> str:
    shouted = paragraph.isupper() and len(paragraph.split()) >= _SHOUTED_WORDS
    return paragraph.lower() if shouted else paragraph
