"""Hides e-mail addresses and phone numbers in text that is about to be published."""

import regex

EMAIL, NUMBER = "[e-mail]", "[number]"
_EMAIL = regex.compile(r"(?<![\w.+'%-])[\w.+'%-]+(?:[@＠]| ?[(\[]at[)\]] ?)[\w-]+(?:\.[\w-]+)*")
_YEAR = r"(?:19|20)\d\d"
_DATE_OR_AMOUNT = (
    rf"{_YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR}|{_YEAR}(?: ?[\p{{Pd}}/ ] ?{_YEAR})+"
    r"|[1-9]\d?\d?(?:[ .]\d{3})*[ .]000|\d\.\d+"
)
# Phone numbers are written too many ways to tell from account and card numbers, so those go too.
_NUMBER = regex.compile(
    rf"(?<!\d)(?:{_DATE_OR_AMOUNT})(?![-/.]?\d| \d{{3}})(*SKIP)(*FAIL)"
    r"|\(?[+＋]?\d(?:[\p{Zs}\p{Pd}./()]{0,3}\d){6,}"
)


def masked(text: str) -> str:
    return _NUMBER.sub(NUMBER, _EMAIL.sub(EMAIL, text))
