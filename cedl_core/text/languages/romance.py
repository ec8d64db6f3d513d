"""French, Spanish, Italian, Portuguese, Catalan and Romanian: adjectives follow their noun."""

from cedl_core.text.languages.grammar import NOUN_OR_VERB, Clue, Grammar
from cedl_core.text.tags import (
    ADJECTIVE,
    DETERMINER,
    FUNCTION_WORD,
    NOUN,
    OF,
    PARTICIPLE,
    VERB,
)

_TERMS = "AN|A?NA{1,2}|A?NA?OD?A?NA?|NOD?NON"
"""As in "nouvelle approche", "politique publique" and "droits de l'homme"."""
_CONTEXT = (
    ("DOb", "G", "", NOUN),
    ("ATf", "G", "OA", NOUN),
    # Many nouns have a feminine, as adjectives do: "les clients", "un enseignant".
    ("DO", "AP", "ADGOPVTXfb1n", NOUN),
    ("b", "A", "OAb", NOUN),
    # The second of two nouns describes the first: "parti politique", "service client".
    ("N", "NP", "", ADJECTIVE),
)

FRENCH = Grammar(
    "fr",
    _TERMS,
    closed={
        OF: "de du des d' à en",
        DETERMINER: """le la les l' un une ce cet cette ces mon ma mes son sa ses notre nos votre
            vos leur leurs""",
        FUNCTION_WORD: """c' j' m' n' s' t' qu' jusqu' lorsqu' puisqu' oui jamais déjà après faire
            faut travers partir grâce ensuite puis beaucoup lieu sein cas mieux vraiment bonjour
            cordialement mme quelqu'une agit auprès autour soit propos vis-à-vis lors fin""",
    },
    kept="""état valeur force parole personne personnes pièce retour essai effet sujet voie dos
        naturel naturelle naturelles cher chers chère chères rare rares avions tente droite""",
    clues=(
        Clue(FUNCTION_WORD, word="(?:[^e]ique|[ae]m|ive|euse|elle|ale|aire|ière|ble|.{4}é)ment"),
        Clue(PARTICIPLE, "er", "ée?s?", ("ait", "eait")),
        Clue(NOUN_OR_VERB, "er", "es?", ("ait", "eait")),
        Clue(VERB, "er|ir|oir|re", inflects=("ait", "eait", "issait", "sait")),
        Clue(VERB, "[aeo]indre|duire|truire|crire|prendre|aître|cevoir|cer"),
        Clue(ADJECTIVE, "if|eux|able|ible|el|al|ien"),
        Clue(NOUN_OR_VERB, "e", "e", ("ait", "eait")),
        Clue(ADJECTIVE, "(?<!e)", inflects=("e", "ne")),
    ),
    context=_CONTEXT,
)


def _iberian_clues(imperfects: tuple[str, ...], feminine: str = "a") -> tuple[Clue, ...]:
    infinitive = "[aei]re?"
    return (
        Clue(FUNCTION_WORD, word=".{4}mente"),
        Clue(PARTICIPLE, infinitive, "[aiu][dt][aeio]s?", imperfects),
        Clue(NOUN_OR_VERB, infinitive, "(?<!r|nd)[aeio]s?", imperfects),
        Clue(VERB, infinitive, inflects=imperfects),
        Clue(ADJECTIVE, "o", inflects=(feminine,)),
        Clue(ADJECTIVE, "ble|bile|vel"),
        Clue(NOUN_OR_VERB, "a", "a", imperfects[:1]),
    )


SPANISH = Grammar(
    "es",
    _TERMS,
    closed={
        OF: "de del",
        DETERMINER: "el la los las un una unos unas mi mis su sus este esta estos estas al",
    },
    kept="""acuerdo cuenta empleo estado estados trabajo valor tiempo pais medio sal verdad horas
        lugar uso general""",
    clues=_iberian_clues(("aba", "ía")),
    context=_CONTEXT,
)

ITALIAN = Grammar(
    "it",
    _TERMS,
    closed={
        OF: "di d' del dello della dell' dei degli delle",
        DETERMINER: "il lo la l' i gli le un uno una un' questo questa quest' mio mia suo sua",
        FUNCTION_WORD: "all' dall' nell' sull' c' m' s' t' n'",
    },
    kept="""città consiglio paese stato stati mondo vita tempo gruppo forza futuro persone posto
        registrazione titolo nome attesa cortesia generale""",
    clues=_iberian_clues(("ava", "eva", "iva")),
    context=_CONTEXT,
)

PORTUGUESE = Grammar(
    "pt",
    _TERMS,
    closed={
        OF: "de do da dos das",
        DETERMINER: "o a os as um uma meu minha seu sua este esta no na nos nas ao à pelo pela",
    },
    kept="""apoio conselho estado grupo sistema trabalho viagem valor tempo obra povo pessoas área
        número nível relação falta local corrente nome noite""",
    clues=_iberian_clues(("ava", "ia")),
    context=_CONTEXT,
)

CATALAN = Grammar(
    "ca",
    _TERMS,
    closed={
        OF: "de d' del dels",
        DETERMINER: "el la l' els les un una",
        FUNCTION_WORD: "s' m' n' t'",
    },
    clues=(Clue(VERB, "[aei]r|re", inflects=("ava", "ia")), Clue(ADJECTIVE, inflects=("a",))),
    context=_CONTEXT,
)

ROMANIAN = Grammar(
    "ro",
    _TERMS,
    closed={OF: "de", DETERMINER: "un o unui unei"},
    clues=(Clue(VERB, "[ai]", inflects=("ând", "ind")), Clue(ADJECTIVE, inflects=("ă",))),
    context=_CONTEXT,
)

GRAMMARS = (FRENCH, SPANISH, ITALIAN, PORTUGUESE, CATALAN, ROMANIAN)
