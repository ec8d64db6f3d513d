"""Builds the study that stands for format 1: `python -m tests.study.make_fixture`.

Once a release has written this format, the file must never be rebuilt: it is the proof that
users' studies still open. A later format gets a file of its own.
"""

from pathlib import Path

import numpy as np

from cedl_core import methods
from cedl_core.study import (
    AlsoIn,
    Ban,
    Define,
    MakeCluster,
    Merge,
    Move,
    Rename,
    SetAside,
    Study,
    add_documents,
    save_study,
    split,
)
from tests.planted import planted
from tests.study.studies import cluster_about, corpus_of, words_only

FIXTURE = Path(__file__).with_name("format_1.cedl")


def build():
    study = Study(corpus_of(*planted((10, 10, 10))), "Format 1")
    for method in ("genetic", "dkm", "lingo", "cedl"):
        run = methods.run(study.corpus, words_only(3, method, m=30))
        study.add(run, seconds=1.5, name=method)

    study.apply(Merge([cluster_about(study, "bread"), cluster_about(study, "stars")], "Both"))
    study.apply(split(study, cluster_about(study, "bread"), 2))
    for topic in ("bread", "football", "stars"):
        study.apply(Rename(cluster_about(study, topic), topic.title()))
    study.apply(Define(cluster_about(study, "bread"), "Anything baked."))
    study.apply(Move([0], cluster_about(study, "stars")))
    study.apply(MakeCluster([10, 11], "Two matches"))
    study.apply(AlsoIn([1], cluster_about(study, "football")))
    study.apply(SetAside([29]))
    study.apply(Ban("flour"))
    study.apply(Rename(cluster_about(study, "stars"), "Sky"))
    study.undo()
    add_documents(study, corpus_of(["Rye flour makes sourdough bread dough.", "Zebras graze."]))
    study.keep_map("map", np.full((32, 2), 0.5, np.float32))
    return study


if __name__ == "__main__":
    save_study(build(), FIXTURE)
