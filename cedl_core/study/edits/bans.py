"""Keeps banned words, and labels that are already taken, out of labels and phrases."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from cedl_core.clustering import Cluster
from cedl_core.labelling.wording import as_examples, is_mixed, joined, lists_examples, parts_of
from cedl_core.text import tags
from cedl_core.text.cleaning import clean
from cedl_core.text.languages import Language
from cedl_core.text.negation import first_negated
from cedl_core.text.tokens import tokenise

_OTHER_SUBTOPIC = "other"


@dataclass(frozen=True, eq=False)
class Bans:
    """A ban covers whole words in any case and inflection: "card" bans "Cards", not "cardiac"."""

    language: Language
    phrases: tuple[str, ...] = ()

    def forbid(self, text: str) -> bool:
        code = self.language.code
        return any(_lemmas(banned, code) in _lemmas(text, code) for banned in self.phrases)

    def reworded(self, clusters: Sequence[Cluster], named: Collection[int]) -> tuple[Cluster, ...]:
        """Replace banned and repeated labels. A user's own label stays, then the older one."""
        holders: dict[str, int] = {}
        for each in sorted(clusters, key=lambda each: each.number not in named):
            if each.number in named or not self.forbid(each.label):
                holders.setdefault(each.label.casefold(), each.number)
        reworded = []
        for each in clusters:
            label = each.label
            if holders.get(label.casefold()) != each.number:
                others = (*each.runners_up, *each.phrases)
                wordings = (*self._shortened(label), *others, *self._remains(others))
                free = self._allowed(wordings, holders)
                label = free[0] if free else f"cluster {each.number}"
                holders[label.casefold()] = each.number
            own = [label.casefold()]
            phrases = self._allowed(each.phrases, own)
            if len(phrases) < len(each.phrases):
                spare = (*each.runners_up, *self._remains(each.phrases))
                phrases = self._allowed((*phrases, *spare), own)[: len(each.phrases)]
            reworded.append(
                Cluster(each.number, label, phrases, self._allowed(each.runners_up, own))
            )
        return tuple(reworded)

    def pruned(self, subtopics: Mapping[int, tuple[str, ...]]) -> Mapping[int, tuple[str, ...]]:
        """Take banned words out of subtopics, which have no runners-up to replace them."""
        paths = set(subtopics.values()) if self.phrases else set()
        changed = {path: tuple(map(self._rest, path)) for path in paths}
        if all(old == new for old, new in changed.items()):
            return subtopics
        return dict(zip(subtopics, map(changed.__getitem__, subtopics.values()), strict=True))

    def _shortened(self, label: str) -> list[str]:
        """A list of phrases goes on without those that are banned."""
        left = self._allowed(parts_of(label), ()) if ", " in label or is_mixed(label) else ()
        if left and lists_examples(label):
            return [as_examples(left)]
        return [joined(left, self.language, is_mixed(label))] if left else []

    def _remains(self, texts: Sequence[str]) -> list[str]:
        """Without "card", "card payment" still says something, but "activate my card" does not."""
        rests = [self._rest(text) for text in texts if self.forbid(text)]
        return [
            rest
            for rest in rests
            if all(self.language.analyse(word).counted for word in rest.split())
            and rest != _OTHER_SUBTOPIC
        ]

    def _rest(self, label: str) -> str:
        if not self.forbid(label):
            return label
        code = self.language.code
        banned = "".join(_lemmas(phrase, code) for phrase in self.phrases)
        rest = " ".join(word for word in label.split() if _lemmas(word, code) not in banned)
        # What is left of "not helpful staff" must not be "helpful staff", nor "not staff".
        is_true = _negated(rest, code) == _negated(label, code)
        return rest if rest and is_true and not self.forbid(rest) else _OTHER_SUBTOPIC

    def _allowed(self, texts: Sequence[str], taken: Collection[str]) -> tuple[str, ...]:
        fresh = (each for each in dict.fromkeys(texts) if each.casefold() not in taken)
        return tuple(each for each in fresh if not self.forbid(each))


@lru_cache(maxsize=20_000)
def _lemmas(text: str, language: str) -> str:
    """The text's lemmas, each between spaces, so that `in` finds whole words."""
    tokens = tokenise([clean(text.lower())], Language(language))
    words = [tokens.words[each] for each in tokens.ids.tolist()]
    parts = [part for word in words if word.tag != tags.BREAK for part in word.parts]
    return f" {' '.join(parts or text.lower().split())} "


@lru_cache(maxsize=20_000)
def _negated(text: str, language: str) -> object:
    return first_negated(text, Language(language))
