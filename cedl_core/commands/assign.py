"""`cedl assign`: new documents into the clusters of a saved study."""

from argparse import Namespace

from cedl_core.commands.console import listener, say_notes
from cedl_core.commands.files import check_outputs, check_replaceable
from cedl_core.runtime.errors import CedlError, TextColumnError


def run(arguments: Namespace) -> None:
    check_outputs(arguments, [arguments.study, *arguments.files])
    _assign(arguments)


def _assign(arguments: Namespace) -> None:
    import numpy as np

    from cedl_core.commands.results import asked_breakdowns, corpus_to_place, deliver
    from cedl_core.export.findings import Findings
    from cedl_core.study import add_documents, as_added, assign, open_study
    from cedl_core.study.additions.incoming import known_note, known_rows, with_text_like

    study, progress = open_study(arguments.study), listener(arguments)
    try:
        given = with_text_like(study.corpus, corpus_to_place(arguments, study.corpus.text_columns))
    except TextColumnError as error:
        raise CedlError(f"{error} Name it with --text.") from error
    corpus, known = as_added(study, given), known_rows(study.corpus, given)
    new = given.select(np.setdiff1d(np.arange(len(given)), known))
    if len(known):
        say_notes([known_note(known, given) + " They are not added again." * bool(arguments.save)])
    if arguments.save:
        grown = study.corpus.extended(as_added(study, new)) if any(new.texts) else study.corpus
        check_replaceable(arguments.save, grown)
    findings = Findings.of(study, asked_breakdowns(corpus, arguments))
    say_notes(corpus.notes)
    findings = findings.of_assigned(corpus, assign(study, given, progress))
    if arguments.save and any(new.texts):
        add_documents(study, new, progress)
    deliver(findings, study, arguments)
