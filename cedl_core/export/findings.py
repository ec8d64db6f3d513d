"""Everything that an export is made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cedl_core.clustering import Clustering
from cedl_core.corpus import Corpus
from cedl_core.settings import Settings


@dataclass(frozen=True, eq=False)
class Findings:
    """A snapshot, so that an edit made while a file is being written cannot tear it."""

    corpus: Corpus
    clustering: Clustering
    settings: Settings = field(default_factory=Settings)
    definitions: Mapping[int, str] = field(default_factory=dict)
