"""How the texts became vectors, as a methods section would put it."""

from collections.abc import Iterator

import numpy as np

from cedl_core.export.findings import Findings
from cedl_core.export.provenance import encoder_name
from cedl_core.study import StudyRun
from cedl_core.text.embeddings.budget import estimates_half
from cedl_core.text.embeddings.encoder import MOST_TOKENS, is_english_encoder
from cedl_core.text.embeddings.encoder_input import OPENING, READ_WHOLE, TELLING_WORDS, are_cut
from cedl_core.text.sample import landmark_limit


def representation(findings: Findings) -> Iterator[str]:
    run, encoder = findings.entry.run, encoder_name(findings)
    vectoriser = run.features.vectoriser
    words = (
        f"The texts ({vectoriser.language.name}), less any markup, addresses and copyright "
        "notices, were represented by the tf-idf weights of their words, without stop words"
    )
    if encoder:
        yield f"{words}, and by the sentence encoder {encoder}."
        yield from _encoder_input(findings.entry)
        yield from _estimates(findings.entry)
    else:
        yield f"{words}, and by a latent semantic analysis of these, without a sentence encoder."
    if set(vectoriser.ignored) - set(run.settings.stop_words):
        yield "Wording that many texts share, such as a footer, was ignored."


def _encoder_input(entry: StudyRun) -> Iterator[str]:
    tokens = entry.run.features.landmark_tokens
    if not are_cut(tokens).any():
        return
    if not tokens.language.is_english:
        yield f"The encoder was given only the first {OPENING} tokens of a longer text."
        return
    is_built_in = is_english_encoder(entry.run.settings.encoder)
    limit = f", and read at most {MOST_TOKENS} word pieces" if is_built_in else ""
    yield (
        f"Of a text with over {READ_WHOLE} tokens, the encoder was given only the "
        f"{TELLING_WORDS} words that weigh most by frequency, rarity and position{limit}."
    )


def _estimates(entry: StudyRun) -> Iterator[str]:
    run, rows = entry.run, slice(entry.fitted_rows)
    features, landmarks = run.features, len(run.features.landmarks)
    documents = np.unique(features.documents.of_row[rows][run.clustering.assignments[rows] >= 0])
    if features.vectoriser.projection is not None:
        read = f"{landmarks:,} of the texts"
    elif estimates_half(len(documents), landmarks, landmark_limit(run.settings)):
        read = f"{landmarks:,} of the texts, and the half of the rest that were hardest to place"
    else:
        return
    yield (
        f"The encoder read {read}; the others’ encodings were estimated from their words by ridge "
        "regression."
    )
