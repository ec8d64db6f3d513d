"""German, Dutch and the Scandinavian languages: compounds, with adjectives before them."""

from cedl_core.text.languages.grammar import NOUN_OR_VERB, Clue, Grammar
from cedl_core.text.tags import ADJECTIVE, DETERMINER, FUNCTION_WORD, NOUN, OF, PARTICIPLE, VERB

_TERMS = "A{1,2}N|NN|A?NOD?A?N"
_CONTEXT = (("DA", "G", "", NOUN), ("b", "G", "b", NOUN))

GERMAN = Grammar(
    "de",
    # "Der" and "von" mostly join what does not belong together: "am Montag der Minister".
    "A{1,2}N|NN",
    closed={
        FUNCTION_WORD: """laut zudem zuvor zuletzt derzeit bislang damals demnach dennoch erneut
            etwa fast insgesamt mehrere sogar ebenfalls zumindest jeweils trotz per pro via ans
            aufs bzw ca usw z.b. d.h. u.a. danke bitte hallo herr frau geben lassen letzt nächst
            montag dienstag mittwoch donnerstag freitag samstag sonntag prozent million millionen
            milliarde milliarden jahres""",
    },
    kept="gott mann mensch menschen mittel ordnung recht rechte suche startseite wissen zeit",
    clues=(
        Clue(NOUN, r"^\p{Lu}.*"),
        # Only an inflected adjective stands before a noun; a bare one is an adverb.
        Clue(ADJECTIVE, "(?<!en)", "e[mnrs]?", ("em", "m")),
        Clue(ADJECTIVE, word="(?:lich|isch|ig|bar|end|al|ell|iv)e[mnrs]?"),
        Clue(PARTICIPLE, inflects=("em",)),
        Clue(VERB, "e?n", inflects=("end", "nd")),
        Clue(VERB, word="lich|isch|ig|weise|mals|wärts|iert|ieren|^.*ge.+t"),
    ),
)

DUTCH = Grammar(
    "nl",
    _TERMS,
    closed={
        OF: "van",
        DETERMINER: "de het een mijn onze deze",
        FUNCTION_WORD: "gaan komen krijgen bedankt graag",
    },
    kept="weg recht",
    clues=(
        Clue(NOUN_OR_VERB, "en", inflects=("end", "ende")),
        Clue(ADJECTIVE, "lijk|isch|ig|baar|ief"),
        Clue(ADJECTIVE, "(?<!e)", inflects=("ste", "ere")),
    ),
    context=_CONTEXT,
)


def _scandinavian(code: str, articles: str, *verbs: Clue) -> Grammar:
    adjectives = Clue(ADJECTIVE, "ig|isk"), Clue(ADJECTIVE, inflects=("aste", "este"))
    closed = {DETERMINER: articles}
    return Grammar(code, "A{1,2}N|NN", closed, clues=(*verbs, *adjectives), context=_CONTEXT)


GRAMMARS = (
    GERMAN,
    DUTCH,
    _scandinavian("sv", "en ett", Clue(NOUN_OR_VERB, "a", inflects=("ade", "ats", "its", "ts"))),
    _scandinavian("da", "en et", Clue(NOUN_OR_VERB, "e", inflects=("ende", "ede"))),
    _scandinavian("no", "en ei et", Clue(NOUN_OR_VERB, "e", inflects=("ende", "te"))),
)
