"""`cedl assign`: new documents into the clusters of a saved study."""

from argparse import Namespace

from cedl_core.commands.console import listener, say_notes
from cedl_core.commands.files import check_outputs


def run(arguments: Namespace) -> None:
    check_outputs(arguments, [arguments.study, *arguments.files])
    _assign(arguments)


def _assign(arguments: Namespace) -> None:
    from cedl_core.commands.results import asked_breakdowns, corpus_to_place, deliver
    from cedl_core.export.findings import Findings
    from cedl_core.study import add_documents, as_added, assign, open_study, save_study

    study = open_study(arguments.study)
    given = corpus_to_place(arguments, study.corpus.text_columns)
    corpus = as_added(study, given)
    findings = Findings.of(study, asked_breakdowns(corpus, arguments))
    say_notes(corpus.notes)
    progress = listener(arguments)
    deliver(findings.of_assigned(corpus, assign(study, given, progress)), arguments)
    if arguments.save:
        add_documents(study, given, progress)
        save_study(study, arguments.save)
