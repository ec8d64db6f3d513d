"""Builds the studies that stand for a format, and records what that release showed of them.

Run it with the release on the path: `PYTHONPATH=RELEASE python make_fixtures.py N`. The files of a
released format are never built again: they are the proof that users' studies still open.
"""

import gzip
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from cedl_core import Corpus, Settings, methods
from cedl_core import study as studies
from cedl_core.study import Study, add_documents, refit, seeded, split
from tests.planted import planted
from tests.study.studies import cluster_about, corpus_of, new_study, words_only

SAVED = Path(__file__).with_name("saved")
LATER = ["Rye flour makes sourdough bread dough.", "Zebras graze."]


def every_method():
    study = Study(corpus_of(*planted((10, 10, 10))), "Every method")
    for method in ("genetic", "dkm", "lingo", "cedl"):
        study.add(methods.run(study.corpus, words_only(3, method, m=30)), 1.5, method)
    return edited(study)


def with_encoder():
    study = Study(corpus_of(*planted((10, 10, 10))))
    study.add(methods.run(study.corpus, Settings(k=3, m=20, depth=2)))
    study = edited(study)
    pinned = [cluster_about(study, "football")]
    refit(study, pinned, seeded(study.current.run.settings, "rye flour"))
    return study


def of_passages():
    texts, _ = planted((40, 40))
    columns = {"title": ["Baking", "Sport"], "body": [" ".join(texts[:40]), " ".join(texts[40:])]}
    study = Study(studies.into_passages(Corpus(pd.DataFrame(columns, dtype="str"), ("body",))))
    study.add(methods.run(study.corpus, words_only(2, m=20, preset="paper")))
    study.apply(studies.Rename(0, "First"))
    more = pd.DataFrame({"body": [" ".join(planted((20,), 1)[0])]}, dtype="str")
    add_documents(study, Corpus(more, ("body",)))
    return study


def edited(study):
    def about(topic):
        return cluster_about(study, topic)

    study.apply(studies.Merge([about("bread"), about("stars")], "Both"))
    study.apply(split(study, about("bread"), 2))
    for topic in ("bread", "football", "stars"):
        study.apply(studies.Rename(about(topic), topic.title()))
    study.apply(studies.Define(about("bread"), "Anything baked."))
    study.apply(studies.Move([0], about("stars")))
    study.apply(studies.MakeCluster([10, 11], "Two matches"))
    study.apply(studies.AlsoIn([1], about("football")))
    study.apply(studies.SetAside([29]))
    study.apply(studies.Ban("galaxy"))
    study.apply(studies.Rename(about("stars"), "Sky"))
    study.undo()
    add_documents(study, corpus_of([*LATER, study.corpus.texts[10]]))
    study.keep_map("map", np.full((len(study.corpus), 2), 0.5, np.float32))
    return study


def shown(study):
    """The rows, the runs, and each run after every edit that it has or could redo."""

    def screens(run):
        while run.undone:
            run = run.with_redo()
        while True:
            now = run.clustering
            yield {
                "edit": [each.description for each in run.edits[-1:]],
                "clusters": [vars(each) for each in now.clusters],
                "rows": [now.assignments.tolist(), now.scores.tolist(), now.row_labels()],
                "by row": [sorted(each.items()) for each in (now.also_in, now.subtopics)],
                "definitions": sorted(now.definitions.items()),
            }
            if not run.edits:
                return
            run = run.with_undo()

    runs = [
        [run.title, run.seconds, run.run.settings.method, len(run.undone), list(screens(run))]
        for run in study.runs
    ]
    table, maps = study.corpus.table.to_dict("list"), {k: v.tolist() for k, v in study.maps.items()}
    return json.loads(json.dumps([study.name, study.current.title, table, maps, runs]))


def with_history():
    """What format 1 could not hold."""
    study = edited(new_study((10, 10, 10), 3))
    study.leave_out_duplicates()
    study.apply(studies.ChangeQuotes([2], "drop"))
    study.bring_back_duplicates()
    study.apply(split(study, cluster_about(study, "bread"), 2))
    refit(study, [cluster_about(study, "football")])
    study.rename("With history")
    study.undo()
    return study


if __name__ == "__main__":
    builds = {"1": (every_method, with_encoder, of_passages), "2": (with_history, of_passages)}
    for build in builds[sys.argv[1]]:
        study, stem = build(), f"format_{sys.argv[1]}_{build.__name__}"
        (SAVED / f"{stem}.cedl.gz").write_bytes(gzip.compress(studies.study_bytes(study), mtime=0))
        record = json.dumps(shown(study)).encode()
        (SAVED / f"{stem}.json.gz").write_bytes(gzip.compress(record, mtime=0))
