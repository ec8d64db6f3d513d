"""German, Dutch and the Scandinavian languages: compounds, with adjectives before them."""

import numpy as np
from numpy.typing import NDArray

from cedl_core.text.languages.grammar import NOUN_OR_VERB, Clue, Grammar
from cedl_core.text.tags import ADJECTIVE, DETERMINER, FUNCTION_WORD, NOUN, OF, PARTICIPLE, VERB

_CONTEXT = (("DA", "G", "", NOUN), ("b", "G", "b", NOUN), ("D", "A", "Ofb", NOUN))


class _German(Grammar):
    def in_context(self, running: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Nouns have capitals, unless the corpus is typed without them, as answers often are."""
        unsure = running == ord(NOUN_OR_VERB)
        if 3 * unsure.sum() > (running == ord(NOUN)).sum():
            return np.where(unsure, np.uint8(ord(NOUN)), running)
        return super().in_context(running)


GERMAN = _German(
    "de",
    # "Der" and "von" mostly join what does not belong together: "am Montag der Minister".
    "A{1,2}N{1,2}|N{2,4}",
    closed={
        FUNCTION_WORD: """laut zudem zuvor zuletzt derzeit bislang damals demnach dennoch erneut
            fast insgesamt mehrere sogar ebenfalls zumindest jeweils trotz per pro via ans aufs bzw
            ca usw z.b. d.h. u.a. danke bitte hallo herr geben lassen letzt nächst nächste montag
            dienstag mittwoch donnerstag freitag samstag sonntag prozent million millionen milliarde
            milliarden jahres tages sowohl weder obwohl bevor sobald sofern wobei wonach zufolge
            aufgrund angesichts innerhalb außerhalb mithilfe mittels seitens binnen gemäß eher
            hingegen jedenfalls immerhin somit mittlerweile weiterhin vorerst ohnehin stets indes
            unterdessen daraufhin insbesondere mindestens hinaus heraus hervor hinzu vorbei leider
            gerne manchmal überall bisschen paar ums umso einerseits andererseits zuge laufe""",
    },
    kept="""gott mann mensch menschen mittel ordnung recht rechte suche startseite wissen zeit hoch
        schlecht lang lange""",
    clues=(
        Clue(NOUN, r"^\p{Lu}.*"),
        # Only an inflected adjective stands before a noun; a bare one is an adverb.
        Clue(ADJECTIVE, "(?<!en)", "e[mnrs]?", ("em", "m")),
        Clue(ADJECTIVE, word="(?:lich|isch|ig|bar|end|al|ell|iv|^ge.+t)e[mnrs]?"),
        Clue(PARTICIPLE, inflects=("em",)),
        Clue(VERB, "e?n", inflects=("t", "et", "te", "st")),
        Clue(VERB, word="lich|isch|ig|weise|mals|wärts|iert|ieren|^.*ge.+t"),
        Clue(NOUN_OR_VERB),
    ),
    context=(("b", "G", "b", NOUN),),
)

DUTCH = Grammar(
    "nl",
    "A{1,2}N|NN|A?NOD?A?N",
    closed={
        OF: "van",
        DETERMINER: "de het een mijn onze deze",
        FUNCTION_WORD: "gaan komen krijgen bedankt graag",
    },
    kept="weg recht",
    clues=(
        Clue(NOUN_OR_VERB, "en", inflects=("end", "ende")),
        Clue(ADJECTIVE, "lijk|isch|ig|baar|ief"),
        Clue(ADJECTIVE, "(?<!e)", inflects=("ste", "ere", "st")),
    ),
    context=_CONTEXT,
)


def _scandinavian(code: str, articles: str, infinitive: str, forms: tuple[str, ...]) -> Grammar:
    clues = (
        Clue(NOUN, infinitive, "[ae]n|ene|[aeo]rn[ae]"),
        Clue(NOUN_OR_VERB, infinitive, inflects=forms),
        Clue(ADJECTIVE, "ig|isk"),
        Clue(ADJECTIVE, inflects=("aste", "este")),
    )
    return Grammar(code, "A{1,2}N|NN", {DETERMINER: articles}, clues=clues, context=_CONTEXT)


GRAMMARS = (
    GERMAN,
    DUTCH,
    _scandinavian("sv", "en ett", "a", ("ade", "ats", "its", "ts")),
    _scandinavian("da", "en et", "e", ("ende", "ede")),
    _scandinavian("no", "en ei et", "e", ("ende", "te")),
)
