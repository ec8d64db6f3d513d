"""Lemmas and parts of speech outside English.

German and Chinese have rules of their own, which were checked on real text. Every other language
has the generic tagger.
"""

from functools import cache

import regex

from cedl_core.text import tags
from cedl_core.text.languages import lexicons, segmentation
from cedl_core.text.tags import RunningTags, Word

_UNCERTAIN = tags.GERUND
"""A noun or a verb. It is counted, but is in a label only where its context makes it a noun."""
_OPTIONAL_MARKS = regex.compile(r"[\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652\u0670\u0307]")
_FUNCTION_WORD_SHAPE = regex.compile(r"[\p{Lu}\p{Ll}]|\p{L}+'|\p{L}\p{Ll}?'\p{L}|[\p{Hiragana}ー]+")
"""A lone letter, an elided word ("l'", "qu'à"), or hiragana, which spells endings and particles."""
_SHORT_WORD = regex.compile(r"[\p{Lu}\p{Ll}]\p{Ll}{0,2}")
_LONGEST_ACRONYM = 4
# By the first letter of jieba's tag. Its nouns, names, idioms and abbreviations are the rest.
_TAG_OF_JIEBA = {
    **dict.fromkeys("abz", tags.ADJECTIVE),
    **dict.fromkeys("cdefopqrtuy", tags.FUNCTION_WORD),
    "m": tags.NUMBER,
    "v": tags.VERB,
}


class Tagger:
    """The generic tagger: every word that is not a stop word is taken for a noun."""

    noun_phrase = "[AN]{1,2}N|N?NOD?NN?"
    """The tags of a noun phrase of several words."""
    finds_verbs = False

    def __init__(self, code: str) -> None:
        self.code = code
        self._content_words = lexicons.word_list(code, "content_words")
        published = set(map(_folded, lexicons.published_stop_words(code))) - self._content_words
        self.stop_words = (
            dict.fromkeys(published | lexicons.word_list(code, "stop_words"), tags.FUNCTION_WORD)
            | dict.fromkeys(lexicons.word_list(code, "articles"), tags.DETERMINER)
            | dict.fromkeys(lexicons.word_list(code, "of"), tags.OF)
        )

    def stop_word_tag(self, spelling: str) -> str | None:
        by_shape = tags.FUNCTION_WORD if _FUNCTION_WORD_SHAPE.fullmatch(spelling) else None
        return self.stop_words.get(_folded(spelling), by_shape)

    def analyse(self, spelling: str) -> Word:
        """For a word that is not a stop word and has no hyphen."""
        if spelling.isupper() and len(spelling) <= _LONGEST_ACRONYM:
            return tags.content_word(tags.NOUN, _folded(spelling))
        if not self.stop_words and _SHORT_WORD.fullmatch(spelling):
            # With no stop list, shortness is the best sign of a function word.
            return Word(tags.FUNCTION_WORD, (_folded(spelling),))
        word = _OPTIONAL_MARKS.sub("", spelling.capitalize() if spelling.isupper() else spelling)
        lemma = lexicons.lemma_of(word or spelling, self.code)
        if lemma in self.stop_words and word.lower() not in self._content_words:
            return Word(tags.FUNCTION_WORD, (lemma,))
        return tags.content_word(self._tag(word, lemma), _folded(lemma))

    def in_context(self, running: RunningTags) -> RunningTags:
        return running

    def _tag(self, word: str, lemma: str) -> str:
        return tags.NOUN


class _GermanTagger(Tagger):
    """The dictionary has no parts of speech, so capitals, endings and other forms must tell."""

    # No "der" or "von": they mostly join what does not belong together, "am Montag der Minister".
    noun_phrase = "A{1,2}N{1,2}|N{2,4}"
    finds_verbs = True

    # Only an inflected adjective stands before a noun. A bare one is an adverb, tagged as a verb.
    _INFLECTED = regex.compile("e[mnrs]?$")
    _ADJECTIVE = regex.compile("(?:lich|isch|ig|bar|end|al|ell|iv|^ge.+t)e[mnrs]?$")
    _VERB_OR_ADVERB = regex.compile("(?:lich|isch|ig|weise|mals|wärts|iert|ieren|ge.+t)$")
    _INFINITIVE = regex.compile("e?n$")

    def in_context(self, running: RunningTags) -> RunningTags:
        """Nouns have capitals, unless the corpus is typed without them, as answers often are."""
        lacks_capitals = 3 * (running == ord(_UNCERTAIN)).sum() > (running == ord(tags.NOUN)).sum()
        around = "" if lacks_capitals else tags.BREAK
        return tags.retag(running, [(around, _UNCERTAIN, around, tags.NOUN)])

    def _tag(self, word: str, lemma: str) -> str:
        if lemma[:1].isupper():
            return tags.NOUN
        may_be_adjective = self._INFLECTED.search(word) and not lemma.endswith("en")
        if self._ADJECTIVE.search(word) or (may_be_adjective and self._takes(lemma, "em", "m")):
            return tags.ADJECTIVE
        if self._takes(lemma, "em"):
            return tags.PARTICIPLE
        root = self._INFINITIVE.sub("", lemma)
        is_verb = root != lemma and self._takes(root, "t", "et", "te", "st")
        return tags.VERB if is_verb or self._VERB_OR_ADVERB.search(word) else _UNCERTAIN

    def _takes(self, root: str, *endings: str) -> bool:
        """Whether the dictionary has the root with one of the endings as an inflected form."""
        forms = (root + each for each in endings if lexicons.knows(root + each, self.code))
        return any(lexicons.lemma_of(form, self.code).lower() != form.lower() for form in forms)


class _ChineseTagger(Tagger):
    finds_verbs = True

    def analyse(self, spelling: str) -> Word:
        """The shorter words in a compound count too. They link texts that share no compound."""
        lemma = spelling.lower()
        tag = self._tag(spelling, lemma)
        if tag not in tags.CONTENT:
            return Word(tag, (lemma,))
        return tags.content_word(tag, *dict.fromkeys([lemma, *segmentation.split(lemma)]))

    def _tag(self, word: str, lemma: str) -> str:
        import rjieba

        if len(word) == 1:
            return _UNCERTAIN
        if all(each in self.stop_words for each in segmentation.split(lemma)):
            return tags.FUNCTION_WORD
        (_, kind), *more = rjieba.tag(word)
        if more or kind in ("eng", "vn", "an"):
            return tags.NOUN
        return _TAG_OF_JIEBA.get(kind[0], tags.NOUN)


@cache
def tagger_of(code: str) -> Tagger:
    return {"de": _GermanTagger, "zh": _ChineseTagger}.get(code, Tagger)(code)


def _folded(word: str) -> str:
    """In lower case, without the vowel marks that Arabic and Hebrew may leave out."""
    return _OPTIONAL_MARKS.sub("", word.lower()) or word
