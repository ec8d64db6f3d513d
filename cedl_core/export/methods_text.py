"""A paragraph that says what was really done, for the methods section of a paper."""

from collections import Counter

from cedl_core.export.findings import Findings
from cedl_core.export.method_accounts import ACCOUNTS
from cedl_core.export.provenance import encoder_name, own_version
from cedl_core.study.passages import is_passages

_EDITS = {
    "Rename": "renaming", "Define": "defining", "Merge": "merging", "Split": "splitting",
    "Ban": "banning a phrase from labels", "Move": "moving documents",
    "MakeCluster": "making a cluster", "AlsoIn": "changing further clusters",
    "SetAside": "setting documents aside", "Refit": "refitting all but pinned clusters",
}  # fmt: skip


def methods_paragraph(findings: Findings) -> str:
    run = findings.entry.run
    sentences = [
        _opening(findings),
        _representation(findings),
        ACCOUNTS[run.settings.method].describe(run),
        *_steering(findings),
        _cluster_count(findings),
        *_placing(findings),
        _editing(findings),
        _outcome(findings),
    ]
    return " ".join(sentences)


def references(findings: Findings) -> list[str]:
    return [ACCOUNTS[findings.entry.run.settings.method].reference]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _opening(findings: Findings) -> str:
    settings = findings.entry.run.settings
    unit = "passage" if is_passages(findings.corpus) else "document"
    account = ACCOUNTS[settings.method]
    preset = "as published" if settings.as_published else "in the software’s adapted form"
    texts = counted(len(findings.entry.clustering.assignments), unit)
    return (
        f"We grouped {texts} with the CEDL software (version "
        f"{own_version()}), using {account.name} ({account.citation}) {preset} "
        f"(preset “{settings.preset}”, random seed {settings.seed})."
    )


def _representation(findings: Findings) -> str:
    vectoriser, encoder = findings.entry.run.features.vectoriser, encoder_name(findings)
    words = f"The texts ({vectoriser.language.name}) were represented by their words"
    if encoder is None:
        return f"{words} alone, without a sentence encoder."
    both = f"{words} and by the sentence encoder {encoder}"
    if vectoriser.projection is None:
        return f"{both}."
    return f"{both}, which read a subset; the others’ encodings were estimated from their words."


def _steering(findings: Findings) -> list[str]:
    settings = findings.entry.run.settings
    given = {
        "stop-list term": settings.stop_words,
        "synonym set": settings.synonyms,
        "candidate phrase": settings.phrases,
        "preferred phrase": settings.preferred_phrases
        if settings.uses("preferred_phrases")
        else (),
        "seeded cluster": settings.seeds if settings.method == "cedl" else (),
    }
    listed = ", ".join(counted(len(entries), noun) for noun, entries in given.items() if entries)
    return [f"We supplied {listed}."] if listed else []


def _cluster_count(findings: Findings) -> str:
    run = findings.entry.run
    found, wanted = counted(len(run.clustering.clusters), "cluster"), run.settings.k
    below = ", which were split into labelled subclusters" if run.clustering.subtopics else ""
    if wanted is None:
        return f"The number of clusters was chosen from the data, which gave {found}{below}."
    return f"We asked for {counted(wanted, 'cluster')}, and the method gave {found}{below}."


def _placing(findings: Findings) -> list[str]:
    features, fit = findings.entry.run.features, findings.entry.run.clustering
    if features.landmark_copies.sum() >= len(fit.assignments) - len(fit.reasons):
        return []
    return [
        f"The method was fitted on {len(features.landmarks):,} distinct texts (landmarks), and "
        "the rest were then assigned to the clusters found there."
    ]


def _editing(findings: Findings) -> str:
    edits = findings.entry.edits
    if not edits:
        return "The result was not edited."
    kinds = Counter(_EDITS.get(type(edit).__name__, "other") for edit in edits)
    listed = "; ".join(f"{kind}: {count:,}" for kind, count in kinds.items())
    return f"We then made {counted(len(edits), 'edit')} ({listed})."


def _outcome(findings: Findings) -> str:
    clustering = findings.clustering
    clusters = counted(len(clustering.clusters), "cluster")
    said = f"The final result has {clusters}"
    if findings.assigned:
        new = counted(len(findings.corpus), "new text")
        said = f"The figures here are for {new}, assigned to those {clusters} without a refit"
    if unplaced := len(clustering.reasons):
        return f"{said}, with {counted(unplaced, 'text')} in none."
    return f"{said}, and every text is in one."
