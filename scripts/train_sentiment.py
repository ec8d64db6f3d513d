"""Fits the sentiment head on the model-written statements in scripts/sentiment, and saves it.

Run `python -m scripts.train_sentiment`. No real answers or reviews are used.
"""

import json
import random
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from cedl_core.answers.tones import HEAD_FILE, terms_of, tone_features
from cedl_core.text.embeddings.encoder import load_encoder
from cedl_core.text.embeddings.encoder_input import encoder_inputs
from cedl_core.text.languages import Language
from cedl_core.text.tokens import read

FOLDER = Path(__file__).with_name("sentiment")
TONES = ("complaints", "neutral", "praise")
DRAWS_A_FRAME = 40
WRITTEN_WEIGHT = 3
"""A statement that was written out counts for this many that were drawn from a frame."""
FEWEST_USES = 3
EMBEDDING_SCALE, TERM_SCALE, C = 2.0, 0.4, 0.2
"""A smaller scale is a stronger penalty. Lexicon scores and kinds of word have the scale 1."""


def statements() -> Iterator[tuple[str, int, int]]:
    """Each with its tone and its weight."""
    phrases, chance = tomllib.loads((FOLDER / "phrases.toml").read_text("utf-8")), random.Random(0)
    frames = phrases.pop("frames")
    slots = {name: [" ".join(x.split()) for x in text.split(",")] for name, text in phrases.items()}
    slots["noun"] = [each.split()[-1] for each in slots["subject"] if " " in each]
    for tone, name in enumerate(TONES):
        for line in (FOLDER / f"{name}.txt").read_text("utf-8").splitlines():
            if not line.startswith("#"):
                yield line, tone, WRITTEN_WEIGHT
        for frame in frames[name] * DRAWS_A_FRAME:
            yield re.sub(r"\{(\w+)\}", lambda slot: chance.choice(slots[slot[1]]), frame), tone, 1


def main() -> None:
    texts, tones, weights = zip(*statements(), strict=True)
    uses = Counter(term for text in texts for term in terms_of(text))
    terms = sorted(term for term, count in uses.items() if count >= FEWEST_USES)
    embeddings = load_encoder(None).separately(encoder_inputs(read(texts, Language("en"))))
    centre = embeddings.mean(axis=0)
    # Each is also shown without its embedding, so that one head serves runs on words only.
    both = np.vstack([embeddings, 0 * embeddings])
    features = tone_features(texts * 2, both, {term: n for n, term in enumerate(terms)}, centre)
    scales = np.ones(features.shape[1])
    scales[: len(centre)], scales[-len(terms) :] = EMBEDDING_SCALE, TERM_SCALE
    scales[-len(terms) :][[":" in term for term in terms]] = 1
    model = LogisticRegression(C=C, class_weight="balanced", max_iter=1000)
    model.fit(features * scales, tones * 2, sample_weight=weights * 2)
    arrays = {"centre": centre, "weights": (model.coef_ * scales).T, "intercepts": model.intercept_}
    saved = {name: each.astype(float).round(3).tolist() for name, each in arrays.items()}
    HEAD_FILE.write_text(json.dumps({"terms": terms, **saved}, separators=(",", ":")), "utf-8")
    print(f"{HEAD_FILE}: {len(texts):,} statements, {len(terms):,} terms")


if __name__ == "__main__":
    main()
