"""From the tones of statements to their sentiment, in the light of the question and the answer."""

import re

import numpy as np
import pandas as pd

from cedl_core.answers.recognition import question_of
from cedl_core.answers.statements import Spans
from cedl_core.arrays import Flags, Matrix
from cedl_core.corpus import Corpus
from cedl_core.corpus.non_answers import BLANK, NOTHING, non_answer
from cedl_core.text.languages import Language, english

FAULTS, MERITS, EITHER = "faults", "merits", "either"
ASKED_FOR = {FAULTS: "What is wrong", MERITS: "What is good", EITHER: "Either"}
TAKES_A_SIDE = 0.2
"""Nearer to 0 than this, a statement is neither praise nor a complaint."""

_LEANS = {FAULTS: -0.5, MERITS: 0.5, EITHER: 0.0}
"""The sentiment of merely naming a thing. That of "nothing" is the opposite."""
_CUES = {
    FAULTS: re.compile(
        r"\b(improv\w+|better|differently|change|dislike\w*|least|worst|wrong|problems?|complaints?"
        r"|frustrat\w+|disappoint\w+|dissatisf\w+|missing|suggestions?|(not|\w+n['’]t) (\w+ )?"
        r"(like|enjoy|work|go)( well)?|(would you|you would|you['’]d) like)\b"
    ),
    MERITS: re.compile(r"\b(liked?|love[d]?|enjoy(ed)?|best|well|good|favou?rite|value most)\b"),
}
_NOTHINGS = 0.02
_BARE_WORDS = 4
_LISTS = (re.compile(r"\s*,?\s*(and|&)\s*", re.I), re.compile(r"\s*,?\s*(and|&)?\s*", re.I))
_WORD = re.compile(r"[^\W\d_]{2,}")
_WORDS_TO_TELL = 4


def guess_asked_for(corpus: Corpus, tones: Matrix) -> str:
    """From the question's words or, without those, from many complaints beside some "nothing"."""
    if question := question_of(corpus).lower():
        asks_faults = bool(_CUES[FAULTS].search(question))
        if asks_faults != bool(_CUES[MERITS].search(_CUES[FAULTS].sub("", question))):
            return FAULTS if asks_faults else MERITS
        if asks_faults:
            return EITHER
    answers = list(filter(None, (corpus.whole or corpus).texts))
    nothings = sum(non_answer(each) == NOTHING for each in answers)
    real = [non_answer(text) is None for text in corpus.texts]
    complaints, _, praise = np.bincount(tones[real].argmax(axis=1), minlength=3)
    return FAULTS if nothings >= _NOTHINGS * len(answers) and complaints > 2 * praise else EITHER


def sentiment_of(
    corpus: Corpus, spans: Spans, tones: Matrix, asked_for: str, language: Language
) -> np.ndarray:
    """From -1 to 1 for each statement. NaN for a blank, and in an answer that is not English."""
    answers, lean = (corpus.whole or corpus).texts, _LEANS[asked_for]
    complaint, neutral, praise = tones.astype(float).T
    scores = praise - complaint + lean * neutral
    kinds = np.array([non_answer(text) or "" for text in corpus.texts])
    is_short = np.array([len(text.split()) <= _BARE_WORDS for text in corpus.texts])
    scores = _shared_in_lists(scores, (neutral > 0.5) & is_short & (kinds == ""), spans, answers)
    scores[kinds != ""] = 0
    scores[kinds == NOTHING] = 0 - lean
    is_english = np.array([_is_english(each, language) for each in answers])
    return np.where(is_english[spans.rows] & (kinds != BLANK), scores.round(2) + 0, np.nan)


def _shared_in_lists(
    scores: np.ndarray, bare: Flags, spans: Spans, answers: list[str]
) -> np.ndarray:
    """In "the food and the service were great", "the food" takes its neighbour's sentiment."""
    joined = np.flatnonzero((np.diff(spans.rows) == 0) & (bare[1:] | bare[:-1]))
    gaps = [answers[spans.rows[n]][spans.ends[n] : spans.starts[n + 1]] for n in joined.tolist()]
    known = pd.Series(np.where(bare, np.nan, scores))
    for joint in _LISTS:
        continues = np.zeros(len(scores), bool)
        continues[joined + 1] = [bool(gap.strip() and joint.fullmatch(gap)) for gap in gaps]
        lists = np.cumsum(~continues)
        known = known.groupby(lists).ffill().groupby(lists).bfill()
    return np.where(known.isna(), scores, known)


def _is_english(answer: str, language: Language) -> bool:
    """Among English answers, a few unknown words are names or typos."""
    words = _WORD.findall(answer[:300])
    if language.code == "en" and len(words) < _WORDS_TO_TELL:
        return all(map(str.isascii, words)) or any(map(english.knows, words))
    return sum(map(english.knows, words)) >= 0.6 * len(words)
