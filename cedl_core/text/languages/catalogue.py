"""The grammar of each language. One that is not listed has its stop list and lemmas, if any."""

from functools import cache

from cedl_core.text.languages import germanic, romance, slavic, unspaced
from cedl_core.text.languages.grammar import NOUN_OR_VERB, Clue, Grammar
from cedl_core.text.tags import ADJECTIVE, FUNCTION_WORD, VERB

# Escaped, since right-to-left letters scramble a pattern on screen.
_AND, _WITH, _THE, _HE = "\u0648", "[\u0628\u0641\u0643]", "\u0627\u0644", "\u064a"

_OTHERS = (
    Grammar(
        "ar",
        closed={FUNCTION_WORD: "جدا أنه أنها لأن إلا أيضا ليس ولكن وعلى وأن وما وهذا لقد يجب"},
        # No label starts with "and" or "with the", or is a verb in the third person.
        clues=(
            Clue(NOUN_OR_VERB, word=f"^(?:{_AND}{_WITH}?|{_WITH}){_THE}.+"),
            Clue(NOUN_OR_VERB, f"^[^{_AND}].+", f"^{_AND}.+"),
            Clue(VERB, word=f"^{_HE}...+"),
        ),
        clitics=f"^{_AND}?{_WITH}?(?={_THE})",
    ),
    Grammar(
        "el",
        "A?NN|A{1,2}N",
        closed={
            FUNCTION_WORD: """είναι από ότι αυτό αυτή αυτός αυτά όμως αλλά μετά κατά όταν όπως πολύ
                ένα ένας μια μία ήταν έχω ή όχι ναι επίσης ακόμα μόνο κάθε όλος οποίος χωρίς""",
        },
        clues=(Clue(VERB, "ω|ώ|μαι"), Clue(ADJECTIVE, "ικός|ινός")),
    ),
    Grammar(
        "fi",
        clues=(
            Clue(VERB, "[aä]|[dlt][aä]", inflects=("maan", "mään", "emaan", "emään")),
            Clue(ADJECTIVE, "llinen"),
        ),
    ),
    Grammar("hu", clues=(Clue(VERB, "(?:ik)?", inflects=("ni", "ani", "eni")),)),
    Grammar("tr", clues=(Clue(VERB, inflects=("ecek", "acak", "yecek", "yacak")),)),
    Grammar(
        "hi",
        clues=(Clue(VERB, "ना", inflects=("ता",)),),
        closed={FUNCTION_WORD: "मैं मुझे मेरा मेरी मेरे हम हमें बहुत गई गए रही होना करना"},
    ),
    Grammar(
        "ko",
        clues=(Clue(VERB, word="니다|[었았했한된이]다|[어아해네세]요|[하되][고는여며]"),),
        clitics="(?<=..)(?:에서|으로|에게|[은는이가을를의에와과])$",
    ),
    Grammar(
        "te",
        closed={
            FUNCTION_WORD: """మరియు ఈ ఆ ఒక ఇది అది చాలా లో కు కి తో కోసం కూడా కానీ లేదా అని నేను మేము నా మా
                ఉంది ఉన్న ఉన్నాయి లేదు కాదు యొక్క నుండి""",
        },
    ),
)
_FAMILIES = (romance.GRAMMARS, germanic.GRAMMARS, slavic.GRAMMARS, unspaced.GRAMMARS, _OTHERS)
_LISTED = {grammar.code: grammar for family in _FAMILIES for grammar in family}


@cache
def grammar_of(code: str) -> Grammar:
    return _LISTED.get(code) or Grammar(code)
