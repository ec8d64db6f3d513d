"""What was done, for a methods section: a paragraph, and the settings, edits and versions."""

import platform
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import PureWindowsPath

import numpy as np
import pandas as pd

from cedl_core.app_folder import APP_FOLDER
from cedl_core.assignment.placement import TINY, Placer
from cedl_core.corpus.model import quoted
from cedl_core.corpus.passages import DOCUMENT_NUMBER, is_passages
from cedl_core.drafts import AcceptDrafts
from cedl_core.drafts.prompt import TEXTS
from cedl_core.evaluation.comparison import setting_text
from cedl_core.export import coding, opinions
from cedl_core.export.findings import Findings
from cedl_core.methods import Run
from cedl_core.settings import DECLARATIONS, READING_SETTINGS, Seed, method_name
from cedl_core.study import StudyRun
from cedl_core.study.edits.of_rows import DUPLICATE_EDITS, counted
from cedl_core.study.edits.quotes import masked
from cedl_core.study.edits.recode import Recode
from cedl_core.study.edits.split import Refit
from cedl_core.text.embeddings.encoder import MOST_TOKENS, REPOSITORY, REVISION, is_english_encoder
from cedl_core.text.embeddings.encoder_input import KEYWORDS, OPENING, READ_WHOLE, are_cut
from cedl_core.text.embeddings.projection import estimated_count

_EDITS = {
    "Rename": "renaming", "Define": "defining", "Merge": "merging", "Split": "splitting",
    "Ban": "banning a phrase from labels", "Move": "moving documents",
    "MakeCluster": "making a cluster", "AlsoIn": "changing further clusters",
    "SetAside": "setting documents aside", "Refit": "refitting all but pinned clusters",
    "ChangeQuotes": "swapping or dropping quotes", "AcceptDrafts": "accepting drafts",
    "RenameTheme": "renaming",
}  # fmt: skip
_NAMED = re.compile(r"“(.*?)”", re.DOTALL)
_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas", "simplemma", "textblob", "stopwordsiso")


def methods_paragraph(findings: Findings) -> str:
    """A step is described only if it applied to this run."""
    sentences = [
        _opening(findings),
        *(() if findings.assigned else _texts(findings)),
        *_representation(findings),
        *(coding.method_sentences(findings) if findings.assessment else _clustering(findings)),
        *_changes(findings),
        *_drafts(findings),
        *_outcome(findings),
        *opinions.method_sentences(findings),
        *(_texts(findings) if findings.assigned else ()),
    ]
    return " ".join(sentences)


def _clustering(findings: Findings) -> Iterator[str]:
    run = findings.entry.run
    yield DESCRIPTIONS[run.settings.method].describe(run)
    yield from _user_input(findings)
    yield _cluster_count(findings)
    yield from _placing(findings)


def reference(findings: Findings) -> str:
    if findings.assessment:
        return coding.REFERENCE
    return DESCRIPTIONS[findings.entry.run.settings.method].reference


def _opening(findings: Findings) -> str:
    settings = findings.entry.run.settings
    method = DESCRIPTIONS[settings.method]
    preset = "as published" if settings.as_published else "in the software’s adapted form"
    source, fitted = findings.respondents.source, findings.entry.fitted_rows
    if findings.statements and not findings.assigned:  # A blank answer has a row, and no statement.
        fitted = sum(map(bool, source.texts[:fitted]))
    texts = counted(fitted, source.noun)
    if findings.assessment:
        return f"We coded {texts} with the CEDL software (version {_own_version()})."
    return (
        f"We grouped {texts} with the CEDL software (version "
        f"{_own_version()}), using {method.name} ({method.citation}) {preset} "
        f"(preset “{settings.preset}”, random seed {settings.seed})."
    )


def _texts(findings: Findings) -> Iterator[str]:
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
    if findings.statements:
        answers = counted(corpus.with_text, "answer")
        yield (
            f"The statements were cut from {answers}, at the ends of "
            "sentences, and at commas and conjunctions where both sides name something."
        )
    yield from (note for note in _reading_notes(findings) if "left out" in note)


def _user_input(findings: Findings) -> Iterator[str]:
    settings = findings.entry.run.settings
    preferred = settings.preferred_phrases if settings.uses("preferred_phrases") else ()
    given = {
        "stop-list term": settings.stop_words,
        "synonym set": settings.synonyms,
        "candidate phrase": settings.phrases,
        "preferred phrase": preferred,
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
    model = run.clustering.model
    if isinstance(model, Placer) and model.classifier.log_likelihoods is not None:
        how += " combined with naive Bayes on their words"
    yield (
        f"The method was fitted on {len(features.landmarks):,} distinct texts (landmarks), with "
        f"no near-copies among them, and the rest were then assigned to its clusters by {how}."
    )


def _changes(findings: Findings) -> Iterator[str]:
    if added := findings.entry.added_rows:
        more = counted(added, f"further {findings.respondents.source.noun}")
        yield f"After the fit we added {more}, which a classifier placed without a refit."
    edits = [each for each in findings.entry.edits if not isinstance(each, DUPLICATE_EDITS)]
    edits = [each for each in edits if not isinstance(each, Recode)]
    if not edits:
        yield from ["The result was not edited."] * (not findings.assessment)
        return
    kinds = Counter(_EDITS.get(type(edit).__name__, "other") for edit in edits)
    listed = "; ".join(f"{kind}: {count:,}" for kind, count in kinds.items())
    yield f"We made {counted(len(edits), 'edit')} ({listed})."
    refits = (each for each in edits if isinstance(each, Refit) and each.settings.method == "cedl")
    if seeds := list(dict.fromkeys(seed for each in refits for seed in each.settings.seeds)):
        yield f"Refitting was steered by {_seeds(seeds)}."


def _drafts(findings: Findings) -> Iterator[str]:
    accepted = (each for each in findings.entry.edits if isinstance(each, AcceptDrafts))
    if drafts := [draft for each in accepted for draft in each.drafts]:
        models = ", ".join(dict.fromkeys(each.model for each in drafts))
        parts = ", ".join(dict.fromkeys(part for each in drafts for part in each.parts))
        clusters = counted({each.cluster for each in drafts}, "cluster")
        yield (
            f"For {clusters} we accepted wording ({parts}) that a language model ({models}) had "
            f"drafted from up to {TEXTS} texts a cluster; the model placed no text."
        )


def _outcome(findings: Findings) -> Iterator[str]:
    clustering = findings.clustering
    if findings.duplicates:
        left_out = counted(findings.duplicates, "duplicate")
        yield f"We left {left_out} out of all counts, after the clusters had been fitted."
    clusters = counted(len(clustering.clusters), clustering.kind)
    said = f"The final result has {clusters} of {counted(findings.base, findings.respondents.noun)}"
    if findings.assigned:
        new = counted(findings.base, "new text")
        said = f"The figures here are for {new}, assigned to those {clusters} without a refit"
    if unplaced := sum(count for _, count in findings.unplaced):
        yield f"{said}, with {counted(unplaced, 'text')} in none."
    else:
        yield f"{said}, and every text is in one."
    if doubtful := int(clustering.doubtful.sum()):
        yield f"We flagged {counted(doubtful, 'added text')} as doubtful, for a poor fit."


def _representation(findings: Findings) -> Iterator[str]:
    run, encoder = findings.entry.run, _encoder_name(findings)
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
    if not run.settings.as_typed:
        yield "Any handles, speakers’ names, greetings and sign-offs were ignored."
    if typos := len(vectoriser.reader.speller.learnt):
        yield f"We read {counted(typos, 'misspelling')} as a commoner word of the texts."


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
        f"Of a text with over {READ_WHOLE} words, the encoder was given only the "
        f"{KEYWORDS} words that it uses most, without stop words{limit}."
    )


def _estimates(entry: StudyRun) -> Iterator[str]:
    run, rows = entry.run, slice(entry.fitted_rows)
    features, landmarks = run.features, len(run.features.landmarks)
    documents = pd.unique(features.documents.of_row[rows][run.clustering.assignments[rows] >= 0])
    if features.vectoriser.projection is not None:
        read = f"{landmarks:,} of the texts"
    elif estimated := estimated_count(len(documents), landmarks):
        read = f"{len(documents) - estimated:,} of the texts"
    else:
        return
    yield (
        f"The encoder read {read}; the others’ encodings were estimated from their words by ridge "
        "regression."
    )


def notes(findings: Findings) -> list[str]:
    return [*_reading_notes(findings), *findings.clustering.notes]


def _reading_notes(findings: Findings) -> list[str]:
    """The corpus's notes, but for those that name a column or value the user did not choose."""
    chosen = {*findings.corpus.text_columns, *(each.groups.column for each in findings.breakdowns)}
    return [note for note in findings.corpus.notes if chosen.issuperset(_NAMED.findall(note))]


def edits(findings: Findings) -> list[str]:
    """They are masked, because a description may quote the opening of a seed's example."""
    listed = (e for e in findings.entry.edits if not (isinstance(e, Recode) and e.is_review))
    return [masked(edit.description) for edit in listed]


def settings_used(findings: Findings) -> list[tuple[str, str]]:
    """Each setting that bears on the method, with the value that an automatic one took."""
    settings, resolved = findings.entry.run.settings, findings.clustering.resolved
    named = {"method": method_name(settings.method), "encoder": _encoder_name(findings)}
    rows = [("Text columns", ", ".join(findings.corpus.text_columns))]
    for name, declaration in DECLARATIONS.items():
        value = named.get(name, getattr(settings, name))
        if not settings.uses(name) or (findings.assessment and name not in READING_SETTINGS):
            continue
        if value is None and resolved.get(name) is not None:
            rows.append((declaration.title, f"{setting_text(resolved[name])} (automatic)"))
        elif value is not None and value != ():
            rows.append((declaration.title, setting_text(value)))
    for seed in settings.seeds:
        examples = f"{len(seed.examples):,} example documents" if seed.examples else ""
        rows.append(("Seeded cluster", ", ".join(filter(None, (seed.phrase, examples)))))
    return rows


def _encoder_name(findings: Findings) -> str | None:
    """None where none was used. A folder is given by its last name, as its path is private."""
    run = findings.entry.run
    if not run.features.vectoriser.encoded:
        return None
    if run.settings.encoder:
        return PureWindowsPath(run.settings.encoder).name
    return f"{REPOSITORY}, revision {REVISION[:7]}"


def versions(findings: Findings) -> list[tuple[str, str]]:
    encoding = ("onnxruntime", "tokenizers") if _encoder_name(findings) else ()
    libraries = [(name, metadata.version(name)) for name in (*_LIBRARIES, *encoding)]
    return [("CEDL", _own_version()), ("Python", platform.python_version()), *libraries]


def _own_version() -> str:
    """A checkout runs without being installed."""
    project = APP_FOLDER / "pyproject.toml"
    if project.exists():
        return tomllib.loads(project.read_text(encoding="utf-8"))["project"]["version"]
    return metadata.version("cedl")


@dataclass(frozen=True)
class MethodDescription:
    name: str
    citation: str
    reference: str
    describe: Callable[[Run], str]


def _cedl(run: Run) -> str:
    settings, used = run.settings, run.clustering.resolved
    weights = {name: getattr(settings, name) for name in ("w1", "w2", "w3")}
    weighted = "".join(f", {name} = {each:g}" for name, each in weights.items() if each != 1)
    space = (
        f"Documents and {used['m']:,} candidate phrases were embedded in one space of "
        f"{used['l']:,} dimensions, from their first- and second-order neighbours "
        f"(h1 = {used['h1']:.3g}, h2 = {used['h2']:.3g}{weighted})."
    )
    if settings.seeds:
        return (
            f"{space} Clusters were found there around the seeds. A seed’s phrase named its "
            f"cluster, and the others were labelled from the texts (a = {settings.a:g})."
        )
    if settings.as_published:
        return (
            f"{space} They were partitioned by k-means, and each cluster was labelled with a "
            f"phrase chosen by closeness and Fisher discriminant score (a = {settings.a:g}). "
            "Clusters with like labels were merged and doubtful documents reallocated."
        )
    return (
        f"{space} {_partition(run)} Each cluster was labelled with wording from the texts, ranked "
        f"by similarity, coverage and distinctiveness (a = {settings.a:g})."
    )


def _partition(run: Run) -> str:
    if len(run.features.landmarks) < TINY:
        return "Being few, the documents were grouped by Ward’s method."
    return (
        "Many partitions were made by k-means and merging, on that space joined to the documents’ "
        "embeddings averaged over nearest neighbours, and refined with a kernel ridge classifier. "
        "Their weighted consensus gave one hierarchy, of which the clusters are a cut."
    )


def _genetic(run: Run) -> str:
    settings, used = run.settings, run.clustering.resolved
    how = (
        "one co-cluster at a time, with a taboo list"
        if settings.as_published
        else "all co-clusters at once, with local search"
    )
    stopped = " The search was stopped early." if "stopped_at" in run.clustering.resolved else ""
    return (
        f"Documents and words were clustered together on their table (weighting: "
        f"{used['weighting']}) by a genetic algorithm that maximises Goodman and Kruskal’s τ_b, "
        f"{how} (population {used['population']:,}).{stopped} Each cluster was labelled with a "
        "term from its own words."
    )


def _dkm(run: Run) -> str:
    space = "tf-idf vectors" if run.settings.as_published else "a latent semantic space"
    return (
        f"k-means was run on {space}, and each centroid’s {run.settings.top_words:,} heaviest "
        f"words chose a label among the candidate phrases. {_allocation(run)}"
    )


def _lingo(run: Run) -> str:
    rotated = "" if run.settings.as_published else ", rotated by varimax,"
    said = "" if run.settings.as_published else ", or if it said the label of its closest topic"
    return (
        f"The leading singular vectors of the tf-idf matrix{rotated} each chose a label among the "
        "candidate phrases and words; a document matched a label at a cosine above "
        f"{run.settings.snippet_threshold:g}{said}. {_allocation(run)}"
    )


def _allocation(run: Run) -> str:
    rest = "formed a cluster of their own" if run.settings.as_published else "joined the closest"
    return f"Documents joined the labels that they matched; any that matched none {rest}."


DESCRIPTIONS = {
    "cedl": MethodDescription(
        "descriptive clustering in a co-embedded space",
        "Mu et al., 2016",
        "Mu, T., Goulermas, J. Y., Korkontzelos, I., & Ananiadou, S. (2016). Descriptive document "
        "clustering via discriminant learning in a co-embedded space of multilevel similarities. "
        "Journal of the Association for Information Science and Technology, 67(1).",
        _cedl,
    ),
    "genetic": MethodDescription(
        "genetic co-clustering",
        "Balbi et al., 2010",
        "Balbi, S., Miele, R., & Scepi, G. (2010). Clustering of documents from a two-way "
        "viewpoint. Proceedings of JADT 2010.",
        _genetic,
    ),
    "dkm": MethodDescription(
        "descriptive k-means",
        "Weiss, 2006",
        "Weiss, D. (2006). Descriptive clustering as a method for exploring text collections. "
        "PhD dissertation, Poznan University of Technology.",
        _dkm,
    ),
    "lingo": MethodDescription(
        "Lingo",
        "Osiński et al., 2004",
        "Osiński, S., Stefanowski, J., & Weiss, D. (2004). Lingo: Search results clustering "
        "algorithm based on singular value decomposition. Intelligent Information Processing and "
        "Web Mining, 359–368.",
        _lingo,
    ),
}
