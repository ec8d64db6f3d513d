"""The files that a command writes: checked before the work, and written after it."""

import re
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cedl_core.commands.coding import say_assessment
from cedl_core.commands.console import (
    listener,
    print_measures,
    say,
    say_clusters,
    say_findings,
    say_notes,
)
from cedl_core.export.formats import export, format_of
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Step

if TYPE_CHECKING:
    from cedl_core.corpus import Corpus
    from cedl_core.export.findings import Findings
    from cedl_core.study import Study
    from cedl_core.study.reporting import Reporting

_OF_ONE_QUESTION = (".html", ".pptx", ".qdpx", ".ris")


def check_outputs(arguments: Namespace, inputs: Sequence[Path]) -> None:
    """Refuse now what would fail, or do harm, after the work is done."""
    for path in arguments.out:
        format_of(path)
    targets = [*arguments.out, *filter(None, [arguments.save])]
    for question in vars(arguments).get("question", ())[1:]:
        targets += _own_files(arguments, question)
    for place, target in enumerate(targets):
        if fault := _fault(target, inputs, targets[:place]):
            raise CedlError(f"{target} cannot be written: {fault}")


def _own_files(arguments: Namespace, question: str) -> list[Path]:
    """A report tells of one question, so each after the first gets its own, beside that one."""
    ending = re.sub(r"\W+", "_", question)[:60]
    single = (path for path in arguments.out if path.suffix.lower() in _OF_ONE_QUESTION)
    return [path.with_stem(f"{path.stem}-{ending}") for path in single]


def check_replaceable(path: Path | None, corpus: "Corpus") -> None:
    """--save replaces only an unedited study of the same documents."""
    from cedl_core.study import open_study

    if path is None or not path.exists() or not path.stat().st_size:
        return
    try:
        old = open_study(path)
    except CedlError:
        fault = "it is not a study that this CEDL can open"
    else:
        same = old.corpus.text_columns == corpus.text_columns and old.corpus.table.equals(
            corpus.table
        )
        if same and not old.holds_work:
            return
        fault = "it holds work that would be lost" if same else "it is a study of other documents"
    raise CedlError(f"{path} cannot be written: {fault}. Choose another name, or delete it first.")


def _fault(target: Path, inputs: Sequence[Path], earlier: Sequence[Path]) -> str | None:
    try:
        if any(_same(target, given) for given in inputs):
            return "it is one of the inputs. Choose another name."
        for folder in inputs:
            if any(_same(parent, folder) for parent in target.resolve().parents):
                return f"it lies in {folder}, which is read as input. Choose a place outside it."
        if any(_same(target, other) for other in earlier):
            return "it is named for two outputs. Give each its own name."
        if target.exists() and not target.is_file():
            return "it is not a file. Give a file's name."
        if not target.parent.is_dir():
            return f"there is no folder {target.parent}. Make it, or choose another."
        tempfile.TemporaryFile(dir=target.resolve().parent).close()
        if target.exists():
            target.open("r+b").close()  # On Windows, Excel locks a file that it has open.
    except OSError as error:
        return f"{error.strerror}. Close it if it is open, or choose another place."
    return None


def _same(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()


def choose_counting(study: "Study", arguments: Namespace) -> None:
    """Take up --base and --rating. Without them, a saved study keeps its own."""
    from cedl_core.study import choose_base, choose_rating

    if arguments.base:
        choose_base(study, arguments.base)
    if arguments.rating is not None:
        choose_rating(study, arguments.rating)


def reporting_from(arguments: Namespace, corpus: "Corpus", kept: "Reporting") -> "Reporting":
    """Take up --by, --period and --examine, beside what a saved study has `kept`."""
    from cedl_core.evaluation.breakdowns.columns import Grouping

    by: list[str | Grouping] = list(arguments.by or ())
    if arguments.period:
        dates = [name for name in arguments.by or () if Grouping(name).holds_dates_in(corpus)]
        if not dates:
            raise CedlError("--period needs a column of dates. Name one with --by.")
        by += [Grouping(name, unit=arguments.period) for name in dates]
    return kept.with_columns(corpus, by, arguments.examine)


def write_outputs(findings: "Findings", study: "Study", arguments: Namespace) -> None:
    """A file that cannot be written does not stop the others."""
    from cedl_core.export.table import renaming_notes
    from cedl_core.study import save_study

    reporting = reporting_from(arguments, findings.corpus, findings.reporting)
    findings = replace(findings, reporting=reporting)
    if not findings.assigned:
        study.choose_reporting(reporting)
    writers = {path: partial(export, findings) for path in arguments.out}
    for question in vars(arguments).get("question", ())[1:]:
        name = findings.corpus.column_named(question)
        own = next(each for each in findings.questions if each.question == name)
        writers |= {path: partial(export, own) for path in _own_files(arguments, question)}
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
    for each in () if arguments.quiet else findings.questions:
        if each.question:
            say(f"Question: {each.question}")
        say_clusters(each)
        say_assessment(each)
        say_findings(each)
    say_notes(renaming_notes(findings))
    say_notes(
        f"{path} quotes typical texts, so read it before you share it. Leave them out with "
        "--no-quotes, or open the study in the dashboard to swap or drop some."
        for path in arguments.out
        if findings.quotes and path.suffix.lower() in (".html", ".pptx")
    )
    if vars(arguments).get("truth"):
        print_measures(findings.corpus.table[findings.corpus.truth_column], findings.clustering)
