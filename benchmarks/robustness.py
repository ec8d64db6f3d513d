"""Clusters on corpora that are hard on purpose: `python -m benchmarks.robustness [TRIAL...]`."""

from collections.abc import Iterator

import numpy as np

from benchmarks.corpora import ELEVEN, SEEDS, Labelled, load, run_parts
from cedl_core import Settings
from cedl_core.cache import StageCache
from cedl_core.evaluation.measures import f_measure
from cedl_core.methods import run
from cedl_core.settings import Seed

_SOURCES = ("stackoverflow", "banking77", "reuters_all", "clinicaltrials_all", "newsgroups")
_NEEDLES = (
    ("stackoverflow", "stackoverflow"),
    ("newsgroups", "newsgroups"),
    ("searchsnippets", "banking77"),
    ("agnews", "clinicaltrials_all"),
)
"""The large corpus, and where the small topic comes from."""
_ROWS = 600
_FOOTER = (
    "This message and any attachments are confidential and intended only for the named recipient. "
    "If you received it in error, please notify the sender and delete it from your system."
)
_NOTICE = (
    "Thank you for contacting our service session. Your request number {} has been received and a "
    "member of the team will reply within two working days."
)


def topic_f(topics: np.ndarray, found: np.ndarray, topic: str) -> float:
    """F of the one cluster that suits the topic best."""
    hits = np.bincount(found[(topics == topic) & (found >= 0)], minlength=found.max() + 1)
    return float(np.max(2 * hits / (np.bincount(found[found >= 0]) + np.sum(topics == topic))))


def _draw(source: Labelled, sizes: list[int], seed: int) -> tuple[Labelled, list[str]]:
    """Topics picked at random, with these numbers of rows. The largest picks first."""
    chance = np.random.default_rng(seed)
    names, counts = np.unique(source.topics, return_counts=True)
    picked: list[str] = []
    for size in sizes:
        picked.append(chance.choice(np.setdiff1d(names[counts >= size], picked)))
    rows = [
        chance.choice(np.flatnonzero(source.topics == topic), size, replace=False)
        for topic, size in zip(picked, sizes, strict=True)
    ]
    return source.select(np.concatenate(rows)), picked


def unequal() -> Iterator[list[object]]:
    """Fresh draws of six topics: one with half of the rows and one with 2%."""
    yield ["source", "F", "F, k chosen", "F of the half", "F of the 2%", "2% found (F ≥ 0.6)"]
    for name in _SOURCES:
        source = load(name)
        rows = min(_ROWS, 2 * np.unique(source.topics, return_counts=True)[1].max() // 50 * 50)
        sizes = [int(rows * share) for share in (0.5, 0.18, 0.12, 0.1, 0.08, 0.02)]
        table = []
        for seed in SEEDS:
            (corpus, topics), cache = _draw(source, sizes, seed), StageCache()
            found, chosen = (
                run(corpus.texts, Settings(k=k, seed=seed), cache).clustering.assignments
                for k in (corpus.k, None)
            )
            ends = [topic_f(corpus.topics, found, topics[end]) for end in (0, -1)]
            table.append([f_measure(corpus.topics, found), f_measure(corpus.topics, chosen), *ends])
        found = sum(row[-1] >= 0.6 for row in table)
        yield [name, *np.mean(table, axis=0), f"{found} of {len(table)}"]


def repeats() -> Iterator[list[object]]:
    """F on the real rows, when as many again are repeats or half of them carry a footer."""
    yield ["corpus", "clean", "copies", "template", "footer"]
    for name in ("reuters2", "ct2", "stackoverflow_2k"):
        corpus = load(name)
        texts, count = corpus.texts, len(corpus.texts)
        trials = [
            (texts, corpus.k),
            (texts + [_NOTICE.format("")] * count, corpus.k + 1),
            (texts + [_NOTICE.format(f"R{row}") for row in range(count)], corpus.k + 1),
            (
                [f"{text}\n\n{_FOOTER}" if row % 2 else text for row, text in enumerate(texts)],
                corpus.k,
            ),
        ]
        yield [name, *(_mean_f(corpus, *trial) for trial in trials)]


def _mean_f(corpus: Labelled, texts: list[str], k: int) -> float:
    cache = StageCache()
    runs = (run(texts, Settings(k=k, seed=seed), cache).clustering for seed in SEEDS)
    return float(
        np.mean([f_measure(corpus.topics, r.assignments[: len(corpus.texts)]) for r in runs])
    )


def seeded() -> Iterator[list[object]]:
    """F on the other documents, without and with five true examples a topic as seeds."""
    yield ["corpus", "without", "with seeds"]
    table = []
    for name in ELEVEN:
        corpus, cache = load(name), StageCache()
        table.append(np.mean([_seeded(corpus, seed, cache) for seed in SEEDS], axis=0))
        yield [name, *table[-1]]
    yield ["**mean**", *np.mean(table, axis=0)]


def _seeded(corpus: Labelled, seed: int, cache: StageCache) -> list[float]:
    chance = np.random.default_rng(seed)
    examples = [
        chance.permutation(np.flatnonzero(corpus.topics == topic))[:5]
        for topic in np.unique(corpus.topics)
    ]
    seeds = tuple(Seed(examples=tuple(corpus.texts[row] for row in rows)) for rows in examples)
    others = np.setdiff1d(np.arange(len(corpus.texts)), np.concatenate(examples))
    runs = (run(corpus.texts, Settings(k=corpus.k, seed=seed, seeds=s), cache) for s in ((), seeds))
    return [f_measure(corpus.topics[others], each.clustering.assignments[others]) for each in runs]


def needle() -> Iterator[list[object]]:
    """A topic with 0.5% of a large corpus: its best F at any of the levels offered."""
    yield ["corpus", "topic", "from", "rows", "F", "at k"]
    for host, donor in _NEEDLES:
        for seed in SEEDS:
            yield _needle(host, donor, seed)


def _needle(host: str, donor: str, seed: int) -> list[object]:
    large, source = load(host), load(donor)
    names, counts = np.unique(source.topics, return_counts=True)
    topic = np.random.default_rng(seed).choice(names[counts >= len(large.texts) // 199])
    rest = large.select(np.flatnonzero(large.topics != topic)).texts
    own = source.select(np.flatnonzero(source.topics == topic)[: len(rest) // 199]).texts
    texts, cache = rest + own, StageCache()
    topics = np.repeat(["", topic], [len(rest), len(own)])
    first = run(texts, Settings(seed=seed), cache).clustering
    others = (run(texts, Settings(k=k, seed=seed), cache).clustering for k in first.other_ks)
    found = {len(c.clusters): topic_f(topics, c.assignments, topic) for c in (first, *others)}
    return [host, topic, donor, len(own), max(found.values()), max(found, key=found.__getitem__)]


if __name__ == "__main__":
    run_parts(__doc__, unequal, repeats, seeded, needle)
