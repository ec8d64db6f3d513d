"""`cedl cluster`: from files to a table of clusters."""

import gc
import time
from argparse import Namespace

from cedl_core.commands.arguments import list_files, settings_from
from cedl_core.commands.console import listener, say_notes
from cedl_core.commands.files import check_outputs, check_replaceable
from cedl_core.settings import Settings
from cedl_core.workers import on_cluster


def run(arguments: Namespace) -> None:
    check_outputs(arguments, [*arguments.files, *list_files(arguments)])
    settings = settings_from(arguments)
    gc.disable()  # One run makes few cycles, and looking for them takes a twentieth of its time.
    try:
        with on_cluster(arguments.scheduler):
            _cluster(arguments, settings)
    finally:
        gc.freeze()
        gc.enable()


def _cluster(arguments: Namespace, settings: Settings) -> None:
    from cedl_core import methods
    from cedl_core.commands.results import asked_breakdowns, corpus_to_place, deliver
    from cedl_core.corpus.model import text_account
    from cedl_core.export.findings import Findings
    from cedl_core.study import Study, into_passages

    corpus = corpus_to_place(arguments)
    corpus = into_passages(corpus) if arguments.passages else corpus
    check_replaceable(arguments.save, corpus)
    chosen = asked_breakdowns(corpus, arguments)
    if corpus.unused_questions or corpus.titles_alone or not arguments.quiet:
        say_notes(text_account(corpus))
    say_notes(corpus.notes)

    study, start = Study(corpus), time.perf_counter()
    result = methods.run(corpus, settings, progress=listener(arguments))
    study.add(result, time.perf_counter() - start)
    deliver(Findings.of(study, chosen), study, arguments)
    say_notes(study.clustering.notes)
