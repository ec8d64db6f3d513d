"""Slavic languages. A lemma's ending tells its part of speech, and a genitive follows its noun."""

from cedl_core.text.languages.grammar import Clue, Grammar
from cedl_core.text.tags import ADJECTIVE, FUNCTION_WORD, VERB

_TERMS = "A{1,2}N|A?NA?N"
_ADVERB = Clue(VERB, "[oо]", inflects=("ого", "его", "ього", "ego"))
"""Tagged as a verb is: counted, but never in a label."""

RUSSIAN = Grammar(
    "ru",
    _TERMS,
    closed={
        FUNCTION_WORD: "являться какой-либо каждый любой поэтому либо согласно среди иной иначе"
    },
    kept="""вода война вопрос время город голос дверь деньги дом дорога душа жена женщина жизнь
        земля книга комната лицо люди мать машина место мир мира москва народ ночь окно отец путь
        работа ребенок россия русский свет сила советский стол страна улица человек глаз голова
        нога рука""",
    clues=(
        Clue(
            VERB,
            "(?<![сч]|памя|крова|печа|се|пу|ма|смер|неф|ни)ть|ться|тись|[йс]ти|(?<!но|ре|до)чь",
        ),
        Clue(ADJECTIVE, "ый|[кгхншщчж]ий|[нвкгш]ой"),
        _ADVERB,
    ),
)

UKRAINIAN = Grammar(
    "uk",
    _TERMS,
    closed={
        FUNCTION_WORD: """і й а в у на не ні що це цей ця ці до за по о об ще вже дуже я ми ти ви
            мій наш свій весь який бути бо є або чи коли тому після через щоб же ж би б""",
    },
    clues=(Clue(VERB, "ти|тися"), Clue(ADJECTIVE, "ий|ній"), _ADVERB),
)

POLISH = Grammar(
    "pl",
    _TERMS + "|NA",
    clues=(
        Clue(VERB, "(?<!ś)ć|eść|jść"),
        Clue(ADJECTIVE, "[yi]", inflects=("ego", "iego")),
        _ADVERB,
    ),
)

_CZECH_CLUES = (
    Clue(VERB, "[aeěiíáý]ť|ovat|nout|jít|ůst|ést"),
    Clue(VERB, "(?<=[aeěií])t", inflects=("la",)),
    Clue(ADJECTIVE, "ý"),
    Clue(ADJECTIVE, "ní|cí|[yi]", inflects=("ního", "cího", "eho", "ieho")),
)

GRAMMARS = (
    RUSSIAN,
    UKRAINIAN,
    POLISH,
    Grammar("cs", _TERMS, {FUNCTION_WORD: "velmi"}, clues=_CZECH_CLUES),
    Grammar("sk", _TERMS, clues=_CZECH_CLUES),
    *(Grammar(code, _TERMS, clues=(Clue(VERB, "[aie]ti|ći"),)) for code in ("hr", "sl")),
)
