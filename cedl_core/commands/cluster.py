"""`cedl cluster`: from files to a table of clusters."""

from argparse import Namespace

from cedl_core.commands.console import ProgressLines, say_clusters, say_notes
from cedl_core.commands.files import check_targets, read_input
from cedl_core.commands.flags import list_files, settings_from
from cedl_core.export.formats import export, format_of
from cedl_core.progress import Step, silent


def run(arguments: Namespace) -> None:
    for path in arguments.out:
        format_of(path)
    check_targets(arguments.out, [*arguments.files, *list_files(arguments)])
    settings = settings_from(arguments)
    corpus = read_input(arguments)
    say_notes(corpus.notes)
    if arguments.drop_duplicates:
        corpus = corpus.without_duplicates()

    from cedl_core import methods
    from cedl_core.export.findings import Findings

    progress = silent if arguments.quiet else ProgressLines()
    clustering = methods.run(corpus, settings, progress=progress).clustering
    for path in arguments.out:
        progress(Step(f"Writing {path}"))
        export(Findings(corpus, clustering, settings), path)
    say_clusters(clustering)
    say_notes(clustering.notes)
