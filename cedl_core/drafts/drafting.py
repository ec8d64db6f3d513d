"""Asks the model for a draft of each cluster. The study is not changed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PureWindowsPath

from cedl_core.drafts.prompt import SCHEMA, NonsenseError, messages, plain, sample_texts, wording_in
from cedl_core.drafts.server import ModelServer
from cedl_core.runtime.progress import Progress, Step, silent
from cedl_core.study import Study
from cedl_core.study.edits.drafts import Draft, checksum_of
from cedl_core.study.edits.quotes import Quotes


@dataclass(frozen=True)
class Failure:
    """A cluster that got no draft."""

    cluster: int
    reason: str


def draft_clusters(
    study: Study,
    server: ModelServer,
    clusters: Iterable[int] | None = None,
    progress: Progress = silent,
) -> Iterator[Draft | Failure]:
    """Each as it comes, so that a server which fails midway loses none of the earlier ones."""
    contents = study.contents
    quotes = Quotes.of(contents, contents.current_run)
    clustering = quotes.clustering
    wanted = clustering.labels if clusters is None else dict.fromkeys(clusters)
    numbers = [clustering.cluster(number).number for number in wanted]
    server = replace(server, model=server.chosen_model(progress))
    # llama.cpp names a model by its path, which is private.
    model = plain(PureWindowsPath(server.model).name)[:100]
    for done, number in enumerate(numbers):
        if not sample_texts(quotes, number):
            yield Failure(number, "It has no text that may be quoted.")
            continue
        waiting = partial(
            progress, Step(f"Drafting {done + 1} of {len(numbers)}", done / len(numbers))
        )
        try:
            wording = wording_in(server.complete(messages(quotes, number), SCHEMA, waiting))
        except NonsenseError as error:
            yield Failure(number, str(error))
        else:
            yield Draft(number, model=model, checksum=checksum_of(clustering, number), **wording)
