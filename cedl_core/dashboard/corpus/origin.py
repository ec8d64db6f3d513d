"""Where a corpus came from and what the user chose, so that any choice can be taken back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from cedl_core.corpus import Corpus, read_uploads
from cedl_core.runtime.errors import CedlError
from cedl_core.study import into_passages

Files = tuple[tuple[str, bytes], ...]


@dataclass(frozen=True, eq=False)
class Origin:
    read: Corpus
    files: Files = ()
    """Empty where they are no longer at hand."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """What the user said of the files' layout."""
    by_passage: bool = False

    @cached_property
    def corpus(self) -> Corpus:
        """What is clustered."""
        return into_passages(self.read) if self.by_passage else self.read


def read_files(files: Files, options: Mapping[str, Any]) -> Origin:
    return Origin(read_uploads(files, **options), files, options)


def read_again(old: Origin, files: Files, options: Mapping[str, Any]) -> Origin:
    """The files with another layout. What the user chose stays, where it still can."""
    try:
        read = read_uploads(files, **options)
    except CedlError as error:
        try:  # The chosen text may be one that is never guessed.
            read = read_uploads(files, **{**options, "text": old.read.text_columns})
        except CedlError:
            raise error from None
    if not options.get("text"):
        read = read.with_columns_of(old.read)
    return replace(old, read=read, files=files, options=options)


def read_like(corpus: Corpus, files: Files) -> Corpus:
    """More rows for a corpus: from its own text columns, if the files have them."""
    try:
        return read_uploads(files, text=corpus.text_columns)
    except CedlError:
        return read_uploads(files)
