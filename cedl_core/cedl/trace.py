"""What a CEDL run keeps to show how it got there, and why a given phrase is not a label."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from cedl_core.arrays import Indices, Matrix
from cedl_core.cedl.similarity import Sharpening
from cedl_core.clustering import Clustering
from cedl_core.labelling.funnel import Funnel
from cedl_core.labelling.scores import is_typical
from cedl_core.labelling.wording import parts_of
from cedl_core.settings import DECLARATIONS, Settings
from cedl_core.text import tags
from cedl_core.text.boilerplate import ignore
from cedl_core.text.features import Features
from cedl_core.text.phrases.candidates import Candidates, screen_for
from cedl_core.text.phrases.variants import LONGEST_PHRASE, Variants, empty_pool
from cedl_core.text.tokens import Tokens, read

_MOST_SUGGESTED = 8
_PARTS_OF_SPEECH = {
    tags.NOUNS: "noun",
    tags.ADJECTIVE: "adjective",
    tags.VERBS: "verb",
    tags.NEGATION: "negation",
    tags.NUMBER: "number",
}


@dataclass(frozen=True, eq=False)
class CedlTrace:
    candidates: Candidates
    sharpening: Sharpening
    eigenvalues: Matrix
    funnels: Mapping[int, Funnel]
    """By cluster number."""
    phrase_clusters: Indices
    """The cluster that each phrase is nearest to."""

    @property
    def phrases(self) -> tuple[str, ...]:
        return self.candidates.pool.texts

    def find_phrase(self, text: str) -> int | None:
        """The candidate that is written as this text, or that it is a variant of, if any."""
        pool = self.candidates.pool
        written = [n for n, each in enumerate(pool.texts) if each.casefold() == text.casefold()]
        keys = pool.variants.keys_of(pool.variants.casings(text))
        return next(iter([*written, *np.flatnonzero(np.isin(pool.keys, keys)).tolist()]), None)


@dataclass(frozen=True)
class Answer:
    text: str
    phrases: tuple[int, ...] = ()
    """The candidates that it is about."""
    competed: bool = True


def why_not(
    typed: str, number: int, clustering: Clustering, features: Features, settings: Settings
) -> Answer:
    """`clustering` is the fit's, before any edit."""
    trace: CedlTrace = clustering.trace
    funnel = trace.funnels[number]
    if len(funnel.chosen) != 1 and typed.casefold() == funnel.label.casefold():
        return Answer(f"“{funnel.label}” is the label. {funnel.rules[3]}", funnel.chosen)
    if (phrase := _find(typed, trace, funnel)) is not None:
        return Answer(_fate(phrase, typed, trace, funnel), (phrase,))
    parts = parts_of(typed)
    if len(parts) < 2:
        return _excluded(typed, number, clustering, features, settings)
    if settings.as_published:
        return Answer("The paper preset never joins two phrases in a label.", competed=False)
    found = {part: _find(part, trace, funnel) for part in parts}
    if missing := [part for part, phrase in found.items() if phrase is None]:
        answer = _excluded(missing[0], number, clustering, features, settings)
        return replace(answer, text=f"Only candidates are joined in a label. {answer.text}")
    some = tuple(dict.fromkeys(each for each in found.values() if each is not None))
    return Answer(_fate_together(some, trace, funnel), some)


def _excluded(
    typed: str, number: int, clustering: Clustering, features: Features, settings: Settings
) -> Answer:
    pool = clustering.trace.candidates.pool
    reason, remedy = _why_excluded(typed, features, settings, pool.variants)
    # In the paper preset, a preferred phrase has no advantage until the last step.
    if not settings.as_published and _is_typical_of(typed, number, clustering, features):
        remedy = "It is typical of this cluster, so it can compete if added to Preferred phrases."
    longer = [each for each in pool.texts if f" {typed.casefold()} " in f" {each.casefold()} "]
    hint = f"Candidates that hold it: {'; '.join(longer[:_MOST_SUGGESTED])}." * bool(longer)
    sentences = f"“{typed}” is not among the {len(pool):,} candidates.", reason, remedy, hint
    return Answer(" ".join(filter(None, sentences)), competed=False)


def _find(text: str, trace: CedlTrace, funnel: Funnel) -> int | None:
    reworded = (n for n, each in funnel.reworded.items() if each.casefold() == text.casefold())
    found = [each for each in (*reworded, trace.find_phrase(text)) if each is not None]
    return min(found, key=lambda each: each not in funnel.chosen, default=None)


def _fate(phrase: int, typed: str, trace: CedlTrace, funnel: Funnel) -> str:
    text = funnel.text(phrase, trace.phrases)
    scores = (
        f"closeness {funnel.closeness[phrase]:.2f} and "
        f"{funnel.scoring.confidence.lower()} {funnel.confidence[phrase]:.2f}"
    )
    if phrase in funnel.reworded and text.casefold() != typed.casefold():
        said = f"This cluster's documents say “{text}” instead"
        return f"{said}, which has {scores}. {funnel.fate(phrase)}"
    return f"“{text}” has {scores}. {funnel.fate(phrase)}"


def _fate_together(phrases: tuple[int, ...], trace: CedlTrace, funnel: Funnel) -> str:
    if len(phrases) == 1:
        return "Those are one phrase, and a label does not say a phrase twice."
    if set(phrases) == set(funnel.chosen):
        return f"Those phrases are the label, “{funnel.label}”."
    for phrase in phrases:
        if phrase not in funnel.final:
            text = funnel.text(phrase, trace.phrases)
            return f"Only final candidates are joined, and “{text}” is none. {funnel.fate(phrase)}"
    for pair, reason in funnel.unpaired.items():
        if set(pair) <= set(phrases):
            return f"They are final candidates, but two of them cannot be joined. {reason}"
    return f"They are final candidates, but another label did better. {funnel.rules[3]}"


def _is_typical_of(typed: str, number: int, clustering: Clustering, features: Features) -> bool:
    pool = empty_pool(clustering.trace.candidates.pool.variants).including([typed])
    says = pool.count(features.landmark_tokens).sign()
    is_member = clustering.assignments[features.landmark_rows] == number
    sides = (features.landmark_copies * side for side in (is_member, ~is_member))
    coverage, elsewhere = (rows @ says / max(rows.sum(), 1) for rows in sides)
    return bool(is_typical(coverage, elsewhere).any())


def _why_excluded(
    phrase: str, features: Features, settings: Settings, variants: Variants
) -> tuple[str, str]:
    """The first condition that the phrase fails, and a change that is sure to let it in, if any."""
    tokens = features.landmark_tokens
    typed = read([phrase], tokens.language)
    if settings.phrases:
        reason = "This run uses only your own candidate phrases, and it is not one of them."
        return reason, "Add it to Own candidate phrases to let it compete."
    if not typed.has_words[0]:
        return "It has only function words, numbers or punctuation.", ""
    uses, _ = empty_pool(variants).including(variants.casings(phrase)).find(tokens)
    if not len(uses.starts):
        return _why_unused(phrase, typed, features, settings, variants), ""

    keys, counts = np.unique(uses.keys, return_counts=True)
    screening, key = screen_for(features, variants, settings), keys[counts.argmax()]
    for reason, failing in screening.failed.items():
        if key in failing:
            return reason, ""
    if key not in screening.ranked:
        shortest = int((uses.ends - uses.starts).argmin())
        running = tokens.tags[uses.starts[shortest] : uses.ends[shortest]]
        return _why_ungrammatical(running, settings), ""
    rank = int(np.flatnonzero(screening.ranked == key)[0]) + 1
    reason = f"It ranks {rank:,} by C-value, and only the best {screening.count:,} compete."
    m = DECLARATIONS["m"]
    remedy = f"Raise {m.title} to {rank:,} to let it in." if rank <= (m.high or rank) else ""
    return reason, remedy


def _why_unused(
    phrase: str, typed: Tokens, features: Features, settings: Settings, variants: Variants
) -> str:
    kept = ignore(typed, features.vectoriser.ignored)
    if lost := typed.spell(np.flatnonzero(kept.ids != typed.ids)):
        cause = "boilerplate or on the stop list" if settings.stop_words else "boilerplate"
        only_listed = features.vectoriser.ignored == settings.stop_words
        return f"“{' '.join(lost)}” is {'on the stop list' if only_listed else cause}."
    ignored = read(features.vectoriser.ignored, typed.language)
    if empty_pool(variants).including([phrase]).count(ignored).nnz:
        return "It is said only within longer text that is ignored: boilerplate, or the stop list."
    if len(features.landmarks) < np.count_nonzero(np.diff(features.vectors.counts.indptr)):
        return f"None of the {len(features.landmarks):,} documents that phrases come from says it."
    return "No document says it."


def _why_ungrammatical(running: np.ndarray, settings: Settings) -> str:
    """For a phrase that is said, with these tags, but nowhere fits the grammar."""
    if len(running) > LONGEST_PHRASE:
        return f"It has more than {LONGEST_PHRASE} words."
    if settings.as_published and len(running) == 1:
        return "It is one word, and the paper preset takes only phrases of two words or more."
    parts = ", ".join(
        next((name for some, name in _PARTS_OF_SPEECH.items() if chr(tag) in some), "function word")
        for tag in running.tolist()
    )
    wanted = "noun phrase" if settings.as_published else "noun phrase or short statement"
    return f"The documents never use it as a {wanted}. It is read as: {parts}."
