"""Finds the language of a corpus."""

from collections.abc import Sequence

import stopwordsiso

from cedl_core.text.languages.language import Language


def detect_language(texts: Sequence[str]) -> Language:
    words = [word for text in texts[:500] for word in text[:1000].lower().split()]
    lists = {code: stopwordsiso.stopwords(code) for code in ["en", *sorted(stopwordsiso.langs())]}
    return Language(max(lists, key=lambda code: sum(word in lists[code] for word in words)))
