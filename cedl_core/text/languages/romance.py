"""French, Spanish, Italian, Portuguese, Catalan and Romanian: adjectives follow their noun."""

from cedl_core.text.languages.grammar import LEADER, NOUN_OR_VERB, Clue, Grammar
from cedl_core.text.tags import ADJECTIVE, DETERMINER, FUNCTION_WORD, NOUN, OF, PARTICIPLE, VERB

_TERMS = "LN|L?NA{1,2}|L?NA?OD?L?NA?|NOD?NON"
"""As in "nouvelles technologies", "politique publique" and "droits de l'homme"."""
_CONTEXT = (
    # Many nouns have a feminine, as adjectives do: "les clients", "un enseignant".
    ("DOL", "GAP", "", NOUN),
    ("b", "G", "OAb", NOUN),
    ("b", "A", "OA", NOUN),
    # The second of two nouns describes the first: "parti politique", "service client".
    ("N", "NP", "", ADJECTIVE),
)
_IMPERFECT = ("ait", "eait")

FRENCH = Grammar(
    "fr",
    _TERMS,
    closed={
        OF: "de du des d' à en",
        DETERMINER: "le la les l' un une",
        LEADER: """nouveau nouveaux nouvel nouvelle nouvelles grand grands grande grandes petit
            petits petite petites bon bons bonne bonnes mauvais mauvaise mauvaises long longue
            haute large vaste simple double principal principale principaux principales""",
        FUNCTION_WORD: """c' j' m' n' s' t' qu' jusqu' lorsqu' puisqu' oui jamais déjà faire faut
            travers partir grâce ensuite lieu cas mieux vraiment bonjour cordialement mme agit
            auprès autour propos vis-à-vis fin or pourtant davantage loin mal second seconde propre
            présent présente conséquent évidence égard dépit exergue aune biais priori fine face
            part suite contraire côté manière sorte exemple chose quelqu'une au-delà""",
    },
    kept="""état valeur force parole personne personnes pièce retour essai voie dos naturel
        naturelle naturelles cher chers chère chères rare rares avions droite""",
    clues=(
        Clue(NOUN, "ment", inflects=("ments",)),
        Clue(VERB, "ment"),  # An adverb: like a verb, counted but never in a label.
        Clue(PARTICIPLE, "er|é", "ée?s?", _IMPERFECT),
        Clue(VERB, "er|ir|oir|re", inflects=(*_IMPERFECT, "issait", "sait")),
        Clue(VERB, "[aeo]indre|oudre|duire|truire|crire|prendre|aître|cevoir|cer"),
        Clue(ADJECTIVE, "if|eux|able|ible|el|al|ien|ique|aire|ile"),
        Clue(NOUN_OR_VERB, "e", inflects=_IMPERFECT),
        Clue(ADJECTIVE, "(?<!e)", inflects=("e", "ne")),
        Clue(VERB, "ant", inflects=("ait",)),
    ),
    plural="s",
    context=_CONTEXT,
)


def _iberian_clues(imperfects: tuple[str, ...]) -> tuple[Clue, ...]:
    infinitive = "[aei]re?"
    return (
        Clue(FUNCTION_WORD, word=".{4}mente"),
        Clue(PARTICIPLE, infinitive, "[aiu][dt][aeio]s?", imperfects),
        Clue(NOUN_OR_VERB, infinitive, "(?<!r|nd)[aeio]s?", imperfects),
        Clue(VERB, infinitive, inflects=imperfects),
        Clue(ADJECTIVE, "o", inflects=("a",)),
        Clue(ADJECTIVE, "ble|bile|vel"),
        Clue(NOUN_OR_VERB, "a", "a", imperfects[:1]),
    )


SPANISH = Grammar(
    "es",
    _TERMS,
    closed={
        OF: "de del",
        DETERMINER: "el la los las un una unos unas mi mis su sus al",
        LEADER: "nuevo nueva nuevos nuevas gran grandes buen buena mal mala",
    },
    kept="""acuerdo cuenta empleo estado estados trabajo valor tiempo pais medio sal verdad horas
        lugar uso general""",
    clues=_iberian_clues(("aba", "ía")),
    plural="s",
    context=_CONTEXT,
)

ITALIAN = Grammar(
    "it",
    _TERMS,
    closed={
        OF: "di d' del dello della dell' dei degli delle",
        DETERMINER: "il lo la l' i gli le un uno una un' mio mia suo sua",
        LEADER: "nuovo nuova nuovi nuove grande grandi buon buona",
        FUNCTION_WORD: "all' dall' nell' sull' quest' c' m' s' t' n' voglio vorrei posso tardi",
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
        DETERMINER: "o a os as um uma meu minha seu sua no na nos nas ao à pelo pela",
        LEADER: "novo nova novos novas grande grandes bom boa mau má",
    },
    kept="""apoio conselho estado grupo sistema trabalho viagem valor tempo obra povo pessoas área
        número nível relação falta local corrente nome noite""",
    clues=_iberian_clues(("ava", "ia")),
    plural="s",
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
    closed={
        OF: "de",
        DETERMINER: "un o unui unei",
        # The published list spells these with a cedilla.
        FUNCTION_WORD: "și își îți deși totuși toți câți niște aceeași același aceștia",
    },
    clues=(Clue(VERB, "[ai]", inflects=("ând", "ind")), Clue(ADJECTIVE, inflects=("ă",))),
    context=_CONTEXT,
)

GRAMMARS = (FRENCH, SPANISH, ITALIAN, PORTUGUESE, CATALAN, ROMANIAN)
