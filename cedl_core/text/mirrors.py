"""Notices clusters that only repeat a column, because each text spells out its row's value."""

from dataclasses import replace

import numpy as np
import pandas as pd
import regex

from cedl_core.arrays import Indices
from cedl_core.clustering import Clustering
from cedl_core.corpus import Corpus
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import Settings
from cedl_core.text import tags
from cedl_core.text.documents import distinct_documents
from cedl_core.text.features import Features
from cedl_core.text.languages import detect_language, english
from cedl_core.text.tokens import Tokens, read

_MOSTLY, _NEARLY_ALL, _A_FEW = 0.5, 0.9, 3
_SAMPLED = 3000
_MOST_VALUES = 300
_WORD = regex.compile(r"\b\p{L}{4,}\b")


def mirror_note(column: str) -> str:
    return f"The clusters mostly repeat the column “{column}”, whose values the texts spell out."


def with_mirror_note(clustering: Clustering, features: Features, corpus: Corpus) -> Clustering:
    """It names the column that the clusters follow most closely, if the texts spell it out."""
    rows = features.landmark_rows
    others = [
        name for name in corpus.table if name not in (*corpus.text_columns, corpus.truth_column)
    ]
    cells = corpus.table[others].iloc[rows]
    strengths = {name: _association(cells[name], clustering.assignments[rows]) for name in others}
    for name in sorted(others, key=lambda name: -strengths[name]):
        if strengths[name] > _MOSTLY and _is_spelled(cells[name], features.landmark_tokens):
            return replace(clustering, notes=(mirror_note(name), *clustering.notes))
    return clustering


def mirrored_column(clustering: Clustering, corpus: Corpus) -> str | None:
    """The column that one of the clustering's notes names as mirrored."""
    return next((name for name in corpus.table if mirror_note(name) in clustering.notes), None)


def ignoring_values(settings: Settings, corpus: Corpus, column: str) -> Settings:
    """With the column's values on the stop list."""
    column = corpus.column_named(column)
    if column in corpus.text_columns:
        raise CedlError(f"“{column}” is the text itself. Name a column whose values it repeats.")
    values = sorted({" ".join(each.split()) for each in corpus.table[column].unique()} - {""})
    entries = [form for value in values for form in _forms(value)] + _aliases(corpus, column)
    return replace(settings, stop_words=tuple(dict.fromkeys([*settings.stop_words, *entries])))


def _forms(value: str) -> list[str]:
    """The value, also as a hashtag would close it up, and any name in it."""
    closed = [value.replace(" ", "")] * (value.count(" ") == 1)
    names = (word for word in _WORD.findall(value) if english.is_name(word))
    return [value, *closed, *names]


def _aliases(corpus: Corpus, column: str) -> list[str]:
    """The names that the texts have for one value alone: "SouthwestAir" for "Southwest"."""
    rows = distinct_documents(corpus.texts).rows[:_SAMPLED]
    texts, cells = [corpus.texts[row] for row in rows], corpus.table[column].iloc[rows]
    words = [set(_WORD.findall(text.lower())) for text in texts]
    uses = pd.DataFrame({"value": cells.tolist(), "word": words}).explode("word")
    sizes, totals = cells.value_counts().to_dict(), uses["word"].value_counts().to_dict()
    pairs = uses[uses["value"] != ""].value_counts().to_dict()
    language = detect_language(texts)
    return sorted(
        word
        for (value, word), count in pairs.items()
        if count > max(_MOSTLY * sizes[value], _NEARLY_ALL * totals[word], _A_FEW)
        and not language.is_ordinary(word)
    )


def _association(cells: pd.Series, clusters: Indices) -> float:
    """Goodman and Kruskal's τ in the stronger direction, over pairs of different documents, so
    that small groups gain nothing by chance."""
    is_filled = (cells != "").to_numpy()
    values, distinct = cells[is_filled].factorize()
    if not 1 < len(distinct) <= min(_MOST_VALUES, len(values) / 2):
        return 0.0
    groups = clusters[is_filled] - clusters.min()
    table = np.zeros((groups.max() + 1, len(distinct)))
    np.add.at(table, (groups, values), 1)
    return max(_tau(table), _tau(table.T))


def _tau(table: np.ndarray) -> float:
    """How much likelier than by chance two documents of one row are to share a column."""
    sizes, totals = table.sum(axis=1), table.sum(axis=0)
    chance = (totals * (totals - 1)).sum() / (table.sum() * (table.sum() - 1))
    alike = (table * (table - 1)).sum(axis=1) / np.maximum(sizes - 1, 1)
    return float((alike.sum() / table.sum() - chance) / (1 - chance)) if chance < 1 else 0.0


def _is_spelled(cells: pd.Series, tokens: Tokens) -> bool:
    """Whether most documents, as they were read, hold their own value and other words too."""
    values, distinct = cells.factorize()
    forms = [read(_forms(value), tokens.language) for value in distinct]
    wanted = [_lemmas(each) if each.has_words.any() else [] for each in forms]
    sizes = [_counted(each)[0] for each in forms]
    spelled = [
        count > sizes[value] and any(form in text for form in wanted[value])
        for text, count, value in zip(_lemmas(tokens), _counted(tokens), values, strict=True)
    ]
    return bool(np.mean(spelled) > _MOSTLY)


def _lemmas(tokens: Tokens) -> list[str]:
    """Each document's lemmas, each between spaces, so that `in` finds whole words."""
    lemmas = [" ".join(word.parts) + " " if word.tag != tags.BREAK else "" for word in tokens.words]
    running = np.array(lemmas, object)[tokens.ids]
    return [" " + "".join(each) for each in np.split(running, tokens.starts[1:-1])]


def _counted(tokens: Tokens) -> Indices:
    return np.bincount(tokens.documents[tokens.counted], minlength=len(tokens))
