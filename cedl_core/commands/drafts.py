"""`cedl draft`, which writes a language model's drafts to a table, and `cedl accept`."""

from argparse import Namespace

from cedl_core.commands.console import listener, say, say_notes
from cedl_core.commands.outputs import check_outputs, check_replaceable, write_outputs
from cedl_core.runtime.errors import CedlError


def draft(arguments: Namespace) -> None:
    out = arguments.out
    check_outputs(Namespace(out=[], save=out), [arguments.study])
    if out.suffix.lower() != ".csv":
        raise CedlError(f"{out} cannot be written: drafts are a table, so end it in .csv.")
    if out.exists():
        raise CedlError(f"{out} may hold your corrections. Choose another name, or delete it.")
    from cedl_core.drafts import Draft, ModelServer, draft_clusters
    from cedl_core.export.drafts_table import write_drafts
    from cedl_core.study import open_study

    server = ModelServer(arguments.server, arguments.model, arguments.send_to, arguments.timeout)
    if server.lacks_consent:
        raise CedlError(f"{server.disclosure} To agree, add --send-to {server.host}")
    study, drafts = open_study(arguments.study), []
    try:
        for each in draft_clusters(study, server, arguments.cluster, listener(arguments)):
            if isinstance(each, Draft):
                drafts.append(each)
            else:
                say_notes([f"Cluster {each.cluster} has no draft. {each.reason}"])
    finally:
        if drafts:
            write_drafts(drafts, study.clustering, out)
            say(
                f"Drafts in {out}: {len(drafts):,}. A language model wrote them, so check and "
                "correct them before `cedl accept`."
            )
    if not drafts:
        raise CedlError("The model gave no usable draft. Try another model.")


def accept(arguments: Namespace) -> None:
    if not (arguments.out or arguments.save):
        raise CedlError("Say where the result goes, with --save or --out.")
    check_outputs(arguments, [arguments.study, arguments.drafts])
    from cedl_core.drafts import AcceptDrafts
    from cedl_core.export.drafts_table import read_drafts
    from cedl_core.export.findings import Findings
    from cedl_core.study import open_study

    study = open_study(arguments.study)
    check_replaceable(arguments.save, study.corpus)
    study.apply(AcceptDrafts(read_drafts(arguments.drafts)))
    write_outputs(Findings.of(study, quotes=arguments.quotes), study, arguments)
