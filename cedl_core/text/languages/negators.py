"""How each language negates a word, declared as data."""

from dataclasses import dataclass, fields
from functools import cache
from itertools import product

Words = frozenset[str]


@dataclass(frozen=True)
class Negators:
    """All in lower case."""

    before: Words = frozenset()
    """These negate the next word that carries meaning: "not very helpful"."""
    after: Words = frozenset()
    """These negate the word before them. One in both sets does so at the end of a clause, or
    after a verb: "funktioniert nicht"."""
    affixes: Words = frozenset()
    """Patterns for a negation inside a word, which its lemma may lose: "nefunguje"."""
    turns: Words = frozenset()
    """No negation reaches past these conjunctions and prepositions: "not cheap but good"."""
    through: Words = frozenset()
    """Neighbours in which a turn is none: "no need for change"."""
    bridges: Words = frozenset()
    """A negation goes on past these: "didn't feel safe"."""
    openers: Words = frozenset()
    """Part of a negation that they stand before: "could not"."""
    closers: Words = frozenset()
    """Part of a negation that they follow: "ne fonctionne pas"."""
    false_pairs: Words = frozenset()
    """Neighbours of which neither negates: "not only"."""
    pronouns: Words = frozenset()
    """These take no noun, so before one they are an answer: "Nothing great service"."""
    praises: Words = frozenset()
    """A negator, and a later word of its clause that makes it praise: "can't thank you enough"."""


def _negators(before: str = "", after: str = "", **others: str) -> Negators:
    listed = {"before": before, "after": after, **others}
    return Negators(**{name: frozenset(words.split()) for name, words in listed.items()})


def _pairs(firsts: str, seconds: str) -> str:
    return " ".join(map("+".join, product(firsts.split(), seconds.split())))


def _either_side(both: str, before: str, **others: str) -> Negators:
    return _negators(f"{both} {before}", both, **others)


_AUXILIARIES = "ca do does did is are was were has have had wo would could should must need ai"
_CONTRACTIONS = " ".join(f"{each}n't {each}nt" for each in _AUXILIARIES.split())
_ENGLISH = _negators(
    f"""not never cannot no non none nothing nobody no-one nowhere neither nor without hardly
        barely {_CONTRACTIONS}""",
    affixes="^no[nt]?- -free$",
    turns="""and but because although though however if unless until when while than except just
        only in on at by for from with about as""",
    bridges="""or feel feels felt feeling look looks looked find found taste tasted need needs room
        cause reason any""",
    through=_pairs("need room cause reason", "for") + " at+all",
    openers="can could may might must shall should will would",
    # Answers drop their commas: "Nothing all was good", "No it was fine".
    false_pairs=_pairs("no nothing none", "all it it's its the they everyone everything very")
    + " no+i no+we no+thanks not+only not+just if+not or+not or+without",
    pronouns="nothing none",
    praises=_pairs("can't cant cannot couldn't couldnt can could", "enough more"),
)
_SLAVIC_NE = "^ne(?!j)"

_OF_LANGUAGE = {
    "en": _ENGLISH,
    "de": _either_side(
        "nicht nie niemals",
        "nichts kein keine keinen keinem keiner keines keinerlei ohne kaum weder",
        turns="und aber sondern nur weil wenn an am auf aus bei für im in mit nach von vom",
    ),
    "nl": _either_side(
        "niet nooit", "geen niets niks zonder", turns="en maar alleen omdat in op bij met voor"
    ),
    "sv": _either_side(
        "inte aldrig ej", "ingen inget inga utan", turns="och men bara i på med för"
    ),
    "da": _either_side("ikke aldrig", "ingen intet uden", turns="og men kun i på med for"),
    "no": _either_side("ikke aldri ikkje", "ingen intet uten", turns="og men bare i på med"),
    "is": _either_side("ekki aldrei", "enginn engin ekkert án"),
    "af": _either_side("nie nooit", "geen sonder"),
    "fr": _either_side(
        "pas jamais",
        "ne n' n'a n'y aucun aucune rien sans ni non",
        affixes="^non-",
        turns="et mais que qu' seulement car dans sur pour avec chez par",
        closers="pas plus jamais rien",
    ),
    "es": _negators(
        "no nunca jamás nada ningún ninguno ninguna sin ni tampoco",
        turns="y pero sino solo sólo en con por para",
    ),
    "it": _negators(
        "non mai niente nulla nessun nessuno nessuna senza né", turns="e ma solo in con per su"
    ),
    "pt": _negators(
        "não nao nunca jamais nada nenhum nenhuma sem nem", turns="e mas só em com por para"
    ),
    "gl": _negators("non nunca nada ningún ningunha sen nin", turns="e pero"),
    "ca": _negators("no mai res cap sense ni", turns="i però sinó només en amb per"),
    "ro": _negators("nu niciodată nimic niciun nicio fără nici", turns="și dar doar în cu pentru"),
    "ru": _negators(
        "не нет ни никогда ничего никаких без нельзя",
        "нет",
        affixes="^не",
        turns="и но а только в на с для",
    ),
    "uk": _negators(
        "не немає нема ні ніколи нічого без",
        "немає нема",
        affixes="^не",
        turns="і але а лише в у на з для",
    ),
    "be": _negators("не няма ніколі без", "няма"),
    "bg": _negators("не няма нямам никога без", affixes="^не"),
    "mk": _negators("не нема никогаш без", affixes="^не"),
    "sr": _negators("не није нису нема никад без ne nije nisu nema nikad bez"),
    "hr": _negators("ne nije nisu nisam nema nemam nikad nikada bez", turns="i ali"),
    "sl": _negators("ne ni niso nisem nimam nikoli brez", turns="in ampak"),
    "pl": _negators(
        "nie nigdy nic bez brak żadnych ani", affixes="^nie", turns="i ale tylko w na z dla"
    ),
    "cs": _negators(
        "ne není nejsou nejsem nebyl nebyla nebylo nebyli nikdy bez žádný žádná žádné",
        affixes=_SLAVIC_NE,
        turns="a ale",
    ),
    "sk": _negators(
        "nie nebol nebola nebolo neboli nikdy bez žiadny žiadna žiadne",
        affixes=_SLAVIC_NE,
        turns="a ale",
    ),
    "lt": _negators("ne nėra nebuvo niekada be", affixes="^ne"),
    "lv": _negators("ne nav nebija nekad bez", affixes="^ne"),
    "el": _negators("δεν δε μη μην όχι ποτέ χωρίς κανένα καμία", turns="και αλλά"),
    "fi": _negators("ei en et emme ette eivät ilman", turns="ja mutta vaan"),
    "et": _negators("ei pole mitte ilma", turns="ja aga"),
    "hu": _negators("nem ne sem nincs nincsenek soha", "nélkül nincs", turns="és de hanem"),
    "sq": _negators("nuk jo pa asnjë kurrë"),
    "eu": _negators("ez", "gabe"),
    "tr": _negators(
        after="değil değildi değilim değiller yok yoktu",
        affixes="m[ıiuü]yor m[ae]d[ıi] m[ae]z$ s[ıiuü]z$",
    ),
    "az": _negators(after="deyil yox yoxdur"),
    "id": _negators("tidak tak bukan belum tanpa nggak gak"),
    "ms": _negators("tidak tak bukan belum tanpa tiada"),
    "tl": _negators("hindi di wala walang"),
    "vi": _negators("không chưa chẳng"),
    "sw": _negators("si sio siyo hakuna bila"),
    "ar": _negators("لا لم لن ليس ليست غير بدون ولا ولم"),
    "he": _negators("לא אין בלי ללא ולא"),
    "fa": _negators("بدون هیچ نه", "نیست نبود ندارد ندارم"),
    "ur": _either_side("نہیں نہ", ""),
    "hi": _either_side("नहीं न", "बिना"),
    "mr": _negators(after="नाही नाहीत"),
    "bn": _negators(after="না নয় নেই"),
    "ta": _negators(after="இல்லை அல்ல"),
    "te": _negators(after="లేదు కాదు"),
    "zh": _negators(
        "不 没 沒 没有 沒有 无 無 未 不是 不太 不够 不能 不会 不會 无法 無法 从不 并不 很不",
        affixes="^[不没沒无無未]",
        turns="但 但是",
    ),
    "ja": _negators(after="ない なく なか なかった ません せん なし 無い", turns="けど"),
    "ko": _negators(
        "안 못", "않다 않아요 않습니다 않았다 않았어요 않음 없다 없어요 없습니다 없음 없었다"
    ),
    "th": _negators("ไม่ ไม่มี ไม่ได้ ไม่ใช่ ไม่ค่อย ไม่เคย", affixes="^ไม่"),
}


@cache
def negators_of(codes: tuple[str, ...]) -> Negators:
    """Of a language, or a mix. One that is not listed has none."""
    listed = [_OF_LANGUAGE.get(code, Negators()) for code in codes]
    names = (each.name for each in fields(Negators))
    return Negators(*(frozenset().union(*(getattr(one, name) for one in listed)) for name in names))
