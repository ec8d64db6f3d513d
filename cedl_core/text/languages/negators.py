"""The words that negate. English has rules for its idioms; other languages have plain lists."""

from dataclasses import dataclass, fields
from functools import cache
from itertools import product

from cedl_core.text.languages.lexicons import word_list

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
    boundaries: Words = frozenset()
    """No negation reaches past these conjunctions and prepositions: "not cheap but good"."""
    open_pairs: Words = frozenset()
    """Pairs of words in which a boundary does not count: "no need for change"."""
    bridges: Words = frozenset()
    """A negation goes on past these: "didn't feel safe"."""
    openers: Words = frozenset()
    """Part of a negation that they stand before: "could not"."""
    false_pairs: Words = frozenset()
    """Pairs of words of which neither negates: "not only"."""
    pronouns: Words = frozenset()
    """These take no noun, so before one they are an answer: "Nothing great service"."""
    praises: Words = frozenset()
    """A negator, and a later word of its clause that makes it praise: "can't thank you enough"."""


def _negators(**lists: str) -> Negators:
    return Negators(**{name: frozenset(words.split()) for name, words in lists.items()})


def _pairs(firsts: str, seconds: str) -> str:
    return " ".join(map("+".join, product(firsts.split(), seconds.split())))


_AUXILIARIES = "ca do does did is are was were has have had wo would could should must need ai"
_CONTRACTIONS = " ".join(f"{each}n't {each}nt" for each in _AUXILIARIES.split())
_ENGLISH = _negators(
    before=f"""not never cannot no non none nothing nobody no-one nowhere neither nor without
        hardly barely {_CONTRACTIONS}""",
    affixes="^no[nt]?- -free$",
    boundaries="""and but because although though however if unless until when while than except
        just only in on at by for from with about as""",
    bridges="""or feel feels felt feeling look looks looked find found taste tasted need needs room
        cause reason any""",
    open_pairs=_pairs("need room cause reason", "for") + " at+all",
    openers="can could may might must shall should will would",
    # Answers drop their commas: "Nothing all was good", "No it was fine".
    false_pairs=_pairs("no nothing none", "all it it's its the they everyone everything very")
    + " no+i no+we no+thanks not+only not+just if+not or+not or+without",
    pronouns="nothing none",
    praises=_pairs("can't cant cannot couldn't couldnt can could", "enough more"),
)


@cache
def negators_of(codes: tuple[str, ...]) -> Negators:
    """Of a language, or a mix. One that is not listed has none."""
    listed = [_ENGLISH if code == "en" else _listed(code) for code in codes]
    names = (each.name for each in fields(Negators))
    return Negators(*(frozenset().union(*(getattr(one, name) for one in listed)) for name in names))


def _listed(code: str) -> Negators:
    """Any negator may also be a prefix, as "ne" is in "nefunguje"."""
    before = word_list(code, "before")
    affixes = word_list(code, "suffixes") | {f"^{each}" for each in before}
    return Negators(before, word_list(code, "after"), affixes, word_list(code, "boundaries"))
