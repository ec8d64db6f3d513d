"""Small corpora with known topics, made from seeded templates."""

import random

TOPICS = {
    "bread": ["sourdough bread", "rye flour", "bread dough", "oven temperature", "wheat flour"],
    "football": ["football match", "penalty kick", "league title", "football club", "goal keeper"],
    "stars": ["space telescope", "distant galaxy", "black hole", "neutron star", "star cluster"],
    "loans": ["interest rate", "bank loan", "mortgage payment", "credit score", "central bank"],
}
_VERBS = ["changes", "follows", "affects", "explains", "resembles", "outlasts", "precedes"]
_ASIDES = [
    "winter", "summer", "village", "harbour", "morning", "evening", "friend", "teacher", "letter",
    "garden", "window", "journey", "island", "valley", "market", "river", "bridge", "castle",
    "forest", "street", "cousin", "neighbour", "weekend", "holiday", "meadow", "tunnel",
]  # fmt: skip


def planted(sizes=(25, 25, 25), seed=0):
    """Texts and their topics, with `sizes[i]` texts on the i-th topic."""
    chance = random.Random(seed)
    texts, topics = [], []
    for (topic, phrases), size in zip(TOPICS.items(), sizes, strict=False):
        for _ in range(size):
            first, second, third = chance.sample(phrases, 3)
            here, there, then = chance.sample(_ASIDES, 3)
            texts.append(
                f"The {first} {chance.choice(_VERBS)} the {second} near the {here}. "
                f"A {third} {chance.choice(_VERBS)} the {there} and the {then}."
            )
            topics.append(topic)
    return texts, topics
