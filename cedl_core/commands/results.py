"""The end of `cluster` and `assign`: the files, and a word on what is in them."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from cedl_core.commands.console import listener, say, say_clusters, say_notes
from cedl_core.commands.files import read_input
from cedl_core.corpus import Corpus
from cedl_core.evaluation.breakdowns.columns import Grouping
from cedl_core.evaluation.measures import confusion, measures
from cedl_core.evaluation.scorecard import MEASURES
from cedl_core.export.findings import Findings
from cedl_core.export.formats import export
from cedl_core.export.table import renaming_notes
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Step
from cedl_core.study import Study, save_study


def corpus_to_place(arguments: Namespace, usual_text: Sequence[str] = ()) -> Corpus:
    """Without --text, `usual_text` is read as the text if the files have those columns."""
    corpus = read_input(arguments, usual_text)
    if arguments.drop_duplicates:
        kept = corpus.without_duplicates()
        note = f"Duplicates left out: {len(corpus) - len(kept):,} of {len(corpus):,} rows."
        corpus = replace(kept, notes=(*kept.notes, note))
    if arguments.truth:
        truth = corpus.table[corpus.truth_column]
        confusion(truth, [0] * len(truth))  # Refuses a blank column before the long work.
    return corpus


def asked_breakdowns(corpus: Corpus, arguments: Namespace) -> tuple[Grouping, ...]:
    return tuple(Grouping(_column(corpus, name)) for name in arguments.by or ())


def _column(corpus: Corpus, name: str) -> str:
    return corpus.with_columns(truth=name).truth_column or name


def deliver(findings: Findings, study: Study, arguments: Namespace) -> None:
    """A file that cannot be written does not cost the others."""
    findings = findings if arguments.quotes else replace(findings, quotes=None)
    writers = {path: partial(export, findings) for path in arguments.out}
    writers |= {arguments.save: partial(save_study, study)} if arguments.save else {}
    faults = {}
    for path, write in writers.items():
        listener(arguments)(Step(f"Writing {path}"))
        try:
            write(path)
        except CedlError as error:
            faults[path] = str(error)
    if faults:
        done = ", ".join(str(path) for path in writers if path not in faults)
        raise CedlError(" ".join([*faults.values(), *[f"Written: {done}."] * bool(done)]))
    if not arguments.quiet:
        say_clusters(findings.clustering)
    say_notes([*renaming_notes(findings), *_quoting_notes(findings, arguments.out)])
    if arguments.truth:
        _print_measures(findings)


def _quoting_notes(findings: Findings, paths: Sequence[Path]) -> list[str]:
    return [
        f"{path} quotes typical texts, so read it before you share it. Leave them out with "
        "--no-quotes, or open the study in the dashboard to swap or drop some."
        for path in paths
        if findings.quotes and path.suffix.lower() == ".html"
    ]


def _print_measures(findings: Findings) -> None:
    truth = findings.corpus.table[findings.corpus.truth_column]
    scored = measures(truth, findings.clustering.assignments)
    for name, value in vars(scored).items():
        if name in MEASURES:
            print(f"{MEASURES[name].title:<14}{value:.3f}")
    if scored.without_topic:
        say(f"Note: rows without a true topic are not measured: {scored.without_topic:,}.")
