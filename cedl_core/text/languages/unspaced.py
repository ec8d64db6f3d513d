"""Scripts written without spaces: Chinese, Japanese, Thai, Lao, Khmer and Burmese."""

import regex

from cedl_core.text import tags
from cedl_core.text.languages.grammar import LEADER, NOUN_OR_VERB, Clue, Grammar

LETTER = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Line_Break=Complex_Context}]"
_LETTER = regex.compile(LETTER)
_RUN = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_GAP = regex.compile(rf"(?<={LETTER}) (?={LETTER})|(?<=\p{{Han}}) (?=\w)|(?<=\w) (?=\p{{Han}})")
_HAN_ONLY = regex.compile(r"[\p{Han}a-zA-Z0-9]+")
_RARE_SHARE = 0.15
"""Names bring a few rare characters into simplified text."""
# By the first letter of jieba's tag. Its nouns, names, idioms and abbreviations are the rest.
_TAG_OF_JIEBA = {
    **dict.fromkeys("abz", tags.ADJECTIVE),
    **dict.fromkeys("cdefopqrtuy", tags.FUNCTION_WORD),
    "m": tags.NUMBER,
    "v": tags.VERB,
}


def segment(text: str, chinese: bool) -> str:
    """The text with spaces between its words, and otherwise unchanged."""
    if text.isascii() or not _LETTER.search(text):
        return text
    return _RUN.sub(lambda run: " ".join(_words(run[0], chinese)), text)


def close_up(phrase: str) -> str:
    return phrase if phrase.isascii() else _GAP.sub("", phrase)


def _words(run: str, chinese: bool) -> list[str]:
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


class _Chinese(Grammar):
    def read(self, spelling: str) -> tuple[str, str]:
        import rjieba

        lemma = spelling.lower()
        if len(spelling) == 1:
            return NOUN_OR_VERB, lemma
        if all(map(self.closed_tag, _words(spelling, chinese=False))):
            return tags.FUNCTION_WORD, lemma
        (_, kind), *more = rjieba.tag(spelling)
        if more or kind in ("eng", "vn", "an"):
            return tags.NOUN, lemma
        return _TAG_OF_JIEBA.get(kind[0], tags.NOUN), lemma

    def parts(self, lemma: str) -> tuple[str, ...]:
        """A compound, and the shorter words in it, which link texts that share no compound."""
        return tuple(dict.fromkeys([lemma, *_words(lemma, chinese=False)]))


CHINESE = _Chinese(
    "zh",
    closed={
        tags.FUNCTION_WORD: """没有 已经 非常 真的 觉得 进行 无法 們 這 這個 這些 這樣 那個 對 對於
            與 為 為了 因為 於 關於 由於 從 將 會 來 說 個 後 還 還是 沒 沒有 已經 我們 你們 他們
            什麼 並 讓 給 過 著 嗎 無 覺得 進行 雖然""",
    },
)

JAPANESE = Grammar(
    "ja",
    "[AN]{1,2}N|NON",
    closed={tags.OF: "の", tags.PARTICLE: "が を は に で と も"},
    clues=(
        # Endings and particles are written in hiragana; the stem before them may be one kanji.
        Clue(tags.FUNCTION_WORD, word=r"^[\p{Hiragana}ー]+"),
        Clue(NOUN_OR_VERB, word=r"^\p{Han}"),
        Clue(tags.ADJECTIVE, word=r"(?:^\p{Han}|し)い"),
        Clue(tags.VERB, word="[うくぐすつぬぶむるかっいたてで]"),
    ),
    context=(("", "G", "UO", tags.NOUN), ("N", "G", "N", tags.NOUN)),
)

THAI = Grammar(
    "th",
    "LN{1,3}|N{2,3}",
    closed={
        LEADER: "การ ความ นัก ผู้",
        tags.FUNCTION_WORD: """ครับ ค่ะ คะ นะ ผม ฉัน คุณ ๆ เกิน ไม่มี ไม่ได้ ไม่ใช่ มากกว่า เกี่ยวกับ สามารถ
            ดังนั้น อย่างไร ทำไม เท่านั้น ตอนนี้ จริง ควร กำลัง ใช่ แค่ นี่""",
    },
    kept="จัด ส่ง ผล ราย",
)

GRAMMARS = (CHINESE, JAPANESE, THAI)
