"""A paragraph that says what was really done, for the methods section of a paper."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from cedl_core.corpus.model import quoted
from cedl_core.export.findings import Findings
from cedl_core.export.method_accounts import ACCOUNTS
from cedl_core.export.provenance import own_version, reading_notes
from cedl_core.export.representation_text import representation
from cedl_core.placement import Placer
from cedl_core.settings import Seed
from cedl_core.study.duplicate_edits import DUPLICATE_EDITS
from cedl_core.study.masking import masked
from cedl_core.study.passages import DOCUMENT_NUMBER, is_passages
from cedl_core.study.row_edits import counted
from cedl_core.study.split_edit import Refit

_EDITS = {
    "Rename": "renaming", "Define": "defining", "Merge": "merging", "Split": "splitting",
    "Ban": "banning a phrase from labels", "Move": "moving documents",
    "MakeCluster": "making a cluster", "AlsoIn": "changing further clusters",
    "SetAside": "setting documents aside", "Refit": "refitting all but pinned clusters",
    "ChangeQuotes": "swapping or dropping quotes",
}  # fmt: skip


def methods_paragraph(findings: Findings) -> str:
    """Each step is told only if it applied to this run."""
    run = findings.entry.run
    sentences = [
        _opening(findings),
        *(() if findings.assigned else _material(findings)),
        *representation(findings),
        ACCOUNTS[run.settings.method].describe(run),
        *_steering(findings),
        _cluster_count(findings),
        *_placing(findings),
        *_additions(findings),
        *_editing(findings),
        *_outcome(findings),
        *(_material(findings) if findings.assigned else ()),
    ]
    return " ".join(sentences)


def references(findings: Findings) -> list[str]:
    return [ACCOUNTS[findings.entry.run.settings.method].reference]


def _opening(findings: Findings) -> str:
    settings = findings.entry.run.settings
    account = ACCOUNTS[settings.method]
    preset = "as published" if settings.as_published else "in the software’s adapted form"
    texts = counted(findings.entry.fitted_rows, findings.corpus.noun)
    return (
        f"We grouped {texts} with the CEDL software (version "
        f"{own_version()}), using {account.name} ({account.citation}) {preset} "
        f"(preset “{settings.preset}”, random seed {settings.seed})."
    )


def _material(findings: Findings) -> Iterator[str]:
    corpus = findings.corpus
    if corpus.is_table:
        yield f"The text was that of {quoted(corpus.text_columns)}."
    if corpus.titles_alone:
        yield f"For {counted(corpus.titles_alone, 'record')}, it was a title alone."
    if is_passages(corpus):
        documents = counted(corpus.table[DOCUMENT_NUMBER].nunique(), "document")
        length = np.mean([len(text) for text in corpus.texts])
        yield (
            f"The passages were cut from {documents}, at the ends of paragraphs or sentences where "
            f"possible, and average {length:,.0f} characters."
        )
    yield from (note for note in reading_notes(findings) if "left out" in note)


def _steering(findings: Findings) -> Iterator[str]:
    settings = findings.entry.run.settings
    given = {
        "stop-list term": settings.stop_words,
        "synonym set": settings.synonyms,
        "candidate phrase": settings.phrases,
        "preferred phrase": settings.preferred_phrases
        if settings.uses("preferred_phrases")
        else (),
    }
    if listed := [counted(len(entries), noun) for noun, entries in given.items() if entries]:
        yield f"We supplied {', '.join(listed)}."
    if settings.seeds and settings.method == "cedl":
        yield f"We gave {_seeds(settings.seeds)}."


def _seeds(seeds: Sequence[Seed]) -> str:
    def described(seed: Seed) -> str:
        examples = seed.examples and counted(len(seed.examples), "example")
        return " with ".join(filter(None, (seed.phrase and f"“{seed.phrase}”", examples or "")))

    return masked(f"{counted(len(seeds), 'seed')} ({'; '.join(map(described, seeds))})")


def _cluster_count(findings: Findings) -> str:
    run = findings.entry.run
    found, wanted = counted(len(run.clustering.clusters), "cluster"), run.settings.k
    below = ", which were split into labelled subclusters" if run.clustering.subtopics else ""
    if wanted is None:
        return f"The number of clusters was chosen from the data, which gave {found}{below}."
    return f"We asked for {counted(wanted, 'cluster')}, and the method gave {found}{below}."


def _placing(findings: Findings) -> Iterator[str]:
    run, rows = findings.entry.run, slice(findings.entry.fitted_rows)
    features, placed = run.features, run.clustering.assignments[rows] >= 0
    documents = features.documents.of_row[rows][placed]
    if np.isin(documents, features.landmarks).all():
        if len(documents) > len(features.landmarks):
            yield f"Identical texts were fitted once, which left {len(features.landmarks):,}."
        return
    how = "a kernel ridge classifier"
    if run.settings.method == "genetic":
        how = "the co-clusters of their words"
    elif isinstance(model := run.clustering.model, Placer) and model.word_evidence is not None:
        how += " combined with naive Bayes on their words"
    yield (
        f"The method was fitted on {len(features.landmarks):,} distinct texts (landmarks), with "
        f"no near-copies among them, and the rest were then assigned to its clusters by {how}."
    )


def _additions(findings: Findings) -> Iterator[str]:
    if added := findings.entry.added_rows:
        more = counted(added, f"further {findings.corpus.noun}")
        yield f"After the fit we added {more}, which a classifier placed without a refit."


def _editing(findings: Findings) -> Iterator[str]:
    edits = [each for each in findings.entry.edits if not isinstance(each, DUPLICATE_EDITS)]
    if not edits:
        yield "The result was not edited."
        return
    kinds = Counter(_EDITS.get(type(edit).__name__, "other") for edit in edits)
    listed = "; ".join(f"{kind}: {count:,}" for kind, count in kinds.items())
    yield f"We made {counted(len(edits), 'edit')} ({listed})."
    refits = (each for each in edits if isinstance(each, Refit) and each.settings.method == "cedl")
    if seeds := list(dict.fromkeys(seed for each in refits for seed in each.settings.seeds)):
        yield f"Refitting was steered by {_seeds(seeds)}."


def _outcome(findings: Findings) -> Iterator[str]:
    clustering = findings.clustering
    if findings.duplicates:
        left_out = counted(findings.duplicates, "duplicate")
        yield f"We left {left_out} out of all counts, after the clusters had been fitted."
    clusters = counted(len(clustering.clusters), "cluster")
    said = f"The final result has {clusters} of {counted(findings.base, findings.corpus.noun)}"
    if findings.assigned:
        new = counted(findings.base, "new text")
        said = f"The figures here are for {new}, assigned to those {clusters} without a refit"
    if unplaced := len(clustering.reasons) - findings.duplicates:
        yield f"{said}, with {counted(unplaced, 'text')} in none."
    else:
        yield f"{said}, and every text is in one."
    if doubtful := int(clustering.doubtful.sum()):
        yield f"We flagged {counted(doubtful, 'added text')} as doubtful, for a poor fit."
