"""Word segmentation for Chinese, Japanese, Thai, Lao, Khmer and Burmese, which have no spaces."""

import regex

LETTER = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Line_Break=Complex_Context}]"
_LETTER = regex.compile(LETTER)
_RUN = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_GAP = regex.compile(rf"(?<={LETTER}) (?={LETTER})|(?<=\p{{Han}}) (?=\w)|(?<=\w) (?=\p{{Han}})")
_HAN_ONLY = regex.compile(r"[\p{Han}a-zA-Z0-9]+")
_RARE_SHARE = 0.15
"""Names bring a few rare characters into simplified text."""


def segment(text: str, chinese: bool) -> str:
    """The text with spaces between its words, and otherwise unchanged."""
    if text.isascii() or not _LETTER.search(text):
        return text
    return _RUN.sub(lambda run: " ".join(split(run[0], chinese)), text)


def close_up(phrase: str) -> str:
    """The reverse of `segment`."""
    return phrase if phrase.isascii() else _GAP.sub("", phrase)


def split(run: str, chinese: bool = False) -> list[str]:
    """The words in a run of letters."""
    if not _LETTER.search(run):
        return [run]
    if chinese and _is_simplified(run):
        import rjieba

        return rjieba.cut(run)
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(run, ""))


def _is_simplified(run: str) -> bool:
    """jieba finds better words than ICU does, but knows no traditional characters."""
    unusual = run.encode("gb2312", "replace").count(b"?")
    return bool(_HAN_ONLY.fullmatch(run)) and unusual < _RARE_SHARE * len(run)
