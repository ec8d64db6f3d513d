"""What is learnt from a first part of the documents: language, boilerplate, words, landmarks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from cedl_core.arrays import Indices
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import Settings
from cedl_core.text.boilerplate import find_boilerplate, ignore
from cedl_core.text.cleaning import clean
from cedl_core.text.documents import Documents
from cedl_core.text.landmarks import choose_landmarks
from cedl_core.text.languages import Language, detect_language
from cedl_core.text.tokens import Tokens, tokenise
from cedl_core.text.vocabulary import Vocabulary, learn_vocabulary

_MOST_DOCUMENTS = 40_000
_MOST_CHARACTERS = 25_000_000
_LANDMARKS = {"default": 3000, "paper": 1500}


@dataclass(frozen=True, eq=False)
class TextSample:
    documents: Indices
    tokens: Tokens
    ignored: tuple[str, ...]
    vocabulary: Vocabulary
    counts: csr_array
    landmarks: Indices
    """Positions in `documents`."""
    most_landmarks: int


def landmark_limit(settings: Settings) -> int:
    return settings.landmarks or _LANDMARKS[settings.preset]


def take_sample(
    texts: Sequence[str], documents: Documents, settings: Settings, all_landmarks: bool
) -> TextSample:
    """`texts` are the distinct documents. The examples of seeds are always landmarks."""
    most = len(texts) if all_landmarks else landmark_limit(settings)
    examples = documents.find([text for seed in settings.seeds for text in seed.examples])
    surveyed = np.union1d(_first_part(texts, most), examples[examples >= 0])
    tokens, ignored = _read([texts[each] for each in surveyed], settings)
    wordy = np.flatnonzero(tokens.has_words)
    vocabulary = learn_vocabulary(tokens.select(wordy))
    counts = vocabulary.count(tokens)
    chosen = wordy
    if not all_landmarks:
        chosen = wordy[choose_landmarks(vocabulary.weigh(counts[wordy]), most)]
        chosen = np.union1d(chosen, wordy[np.isin(surveyed[wordy], examples)])
    return TextSample(surveyed, tokens, ignored, vocabulary, counts, chosen, most)


def _first_part(texts: Sequence[str], fewest: int) -> Indices:
    characters = np.cumsum([len(text) for text in texts[:_MOST_DOCUMENTS]])
    count = max(int(np.searchsorted(characters, _MOST_CHARACTERS)), fewest)
    return np.arange(min(count, len(texts)))


def _read(texts: Sequence[str], settings: Settings) -> tuple[Tokens, tuple[str, ...]]:
    cleaned = [clean(text) for text in texts]
    language = Language(settings.language) if settings.language else detect_language(cleaned)
    tokens = tokenise(cleaned, language)
    if not tokens.has_words.any():
        raise CedlError("No text has a word to cluster on, only blanks, numbers or stop words.")
    boilerplate = find_boilerplate(tokens.select(np.flatnonzero(tokens.has_words)))
    ignored = settings.stop_words + boilerplate
    tokens = ignore(tokens, ignored)
    if not tokens.has_words.any():
        raise CedlError("The stop list (stop_words) leaves no word to cluster on. Shorten it.")
    return tokens, ignored
