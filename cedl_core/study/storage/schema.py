"""Format 2: the records of everything that a user brought or did, written out by hand.

The keys are the format. A class or field may be renamed freely, but a key that changes its name or
its meaning needs a new format, and a migration. A new key needs a default for older files.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cedl_core.answers.choices import AnswerChoices
from cedl_core.clustering import Cluster, Clustering, Placement
from cedl_core.corpus import Corpus, Layout
from cedl_core.evaluation.breakdowns.columns import Grouping
from cedl_core.methods import Run
from cedl_core.settings import DECLARATIONS, Seed, Settings
from cedl_core.study.edits.base import Edit, no_rows
from cedl_core.study.edits.drafts import AcceptDrafts, Draft
from cedl_core.study.edits.of_clusters import Ban, Define, Merge, Rename, RenameTheme
from cedl_core.study.edits.of_rows import (
    AlsoIn,
    BringBackDuplicates,
    LeaveOutDuplicates,
    MakeCluster,
    Move,
    SetAside,
)
from cedl_core.study.edits.quotes import ChangeQuotes
from cedl_core.study.edits.recode import Recode
from cedl_core.study.edits.split import Refit, Split
from cedl_core.study.reporting import Reporting
from cedl_core.study.runs import Checkpoint, Contents, StudyRun
from cedl_core.study.storage import cache
from cedl_core.study.storage.coding import recode_fields, recode_record
from cedl_core.study.storage.database import Part, Parts, Record
from cedl_core.study.storage.rebuilding import RecordedRun
from cedl_core.tree import Tree

_ROWS_A_BLOCK = 5000
"""A table is stored in blocks, so that it shares them with itself before rows were added."""


def study_record(contents: Contents) -> Record:
    return _state_record(contents, with_caches=True) | {
        "revision": contents.revision,
        "past": [Part(each, _checkpoint_record) for each in contents.past],
        "future": [Part(each, _checkpoint_record) for each in contents.future],
    }


def _checkpoint_record(checkpoint: Checkpoint) -> Record:
    return _state_record(checkpoint.contents, with_caches=False) | {
        "description": checkpoint.description,
        "edit_counts": _pairs(checkpoint.edit_counts),
    }


def _state_record(contents: Contents, with_caches: bool) -> Record:
    return {
        "name": contents.name,
        "corpus": Part(contents.corpus, _corpus_record),
        "runs": [_run_record(run, with_caches) for run in contents.runs],
        "current": contents.current,
        "maps": [(key, Part(points, _map_record)) for key, points in contents.maps.items()],
        "crosstabs": list(map(_grouping_record, contents.reporting.crosstabs)),
        "examined": contents.reporting.examined,
        "answers": Part(contents.answers, _answers_record),
        "other_questions": [_state_record(each, with_caches) for each in contents.others],
    }


def _answers_record(answers: AnswerChoices) -> Record:
    return {
        "base": answers.base,
        "rating": answers.rating,
        "asked_for": answers.asked_for,
        "corrections": _pairs(answers.corrections),
        "tones": Part(answers.tones, _tones_record),
    }


def _tones_record(tones: np.ndarray) -> Record:
    return {"tones": tones}


def _grouping_record(grouping: Grouping) -> Record:
    return {
        "column": grouping.column,
        "as_dates": grouping.as_dates,
        "order": grouping.order,
        "unit": grouping.unit,
        "separator": grouping.separator,
        "most": grouping.most,
    }


def _map_record(points: np.ndarray) -> Record:
    return {"points": points}


def _corpus_record(corpus: Corpus) -> Record:
    layout = corpus.layout
    return {
        "table": Part(corpus.table, _table_record),
        "text_columns": corpus.text_columns,
        "id_column": corpus.id_column,
        "truth_column": corpus.truth_column,
        "date_column": corpus.date_column,
        "weight_column": corpus.weight_column,
        "name": corpus.name,
        "format": corpus.format,
        "is_table": corpus.is_table,
        "notes": corpus.notes,
        "layout": {
            "sheet": layout.sheet,
            "header_row": layout.header_row,
            "separator": layout.separator,
            "lines": layout.lines,
            "sheets": layout.sheets,
            "encoding": layout.encoding,
            "split_at": layout.split_at,
        },
        "field_names": _pairs(corpus.field_names),
        "questions": _pairs(corpus.questions),
        "open_questions": corpus.open_questions,
        "whole": corpus.whole and Part(corpus.whole, _corpus_record),
    }


def _table_record(table: pd.DataFrame) -> Record:
    cells = pa.table({name: pa.array(table[name], pa.large_string()) for name in table})
    blocks = [cells.slice(start, _ROWS_A_BLOCK) for start in range(0, len(table), _ROWS_A_BLOCK)]
    return {"blocks": [Part(block, _block_record) for block in blocks]}


def _block_record(block: pa.Table) -> Record:
    return {"columns": _pairs(block.to_pydict())}


def _run_record(entry: StudyRun, with_cache: bool) -> Record:
    built = entry.fit if isinstance(entry.fit, Run) else entry.fit.run
    return _fit_record(entry.fit) | {
        "id": entry.id,
        "number": entry.number,
        "name": entry.name,
        "seconds": entry.seconds,
        "added_rows": entry.added_rows,
        "doubtful": entry.doubtful.tolist(),
        "colours": entry.colours,
        "former_colours": _pairs(entry.former_colours),
        "edits": [Part(each, _edit_record) for each in entry.edits],
        "undone": [Part(each, _edit_record) for each in entry.undone],
        "cache": Part(built, _built_record) if built and with_cache else None,
        "cache_version": cache.VERSION,
    }


def _fit_record(fit: Run | RecordedRun) -> Record:
    return {
        "settings": Part(fit.settings, _settings_record),
        "clustering": Part(fit.clustering, _clustering_record),
    }


def _built_record(run: Run) -> Record:
    return _fit_record(run) | cache.cache_record(run)


def _settings_record(settings: Settings) -> Record:
    """The names of settings are public, and so as fixed as any key here."""
    seeds = [{"phrase": each.phrase, "examples": each.examples} for each in settings.seeds]
    return {name: getattr(settings, name) for name in DECLARATIONS} | {"seeds": seeds}


def _clustering_record(clustering: Clustering) -> Record:
    return _placement_record(clustering) | {
        "clusters": list(map(_cluster_record, clustering.clusters)),
        "subtopics": _pairs(clustering.subtopics),
        "notes": clustering.notes,
        "resolved": _pairs(clustering.resolved),
        "other_ks": clustering.other_ks,
        "tree": clustering.tree and _tree_record(clustering.tree),
        "themes": list(map(_cluster_record, clustering.themes)),
        "theme_labels": _pairs(clustering.theme_labels),
    }


def _tree_record(tree: Tree) -> Record:
    cuts = {"levels": tree.levels, "chosen": tree.chosen}
    return {"leaves": tree.leaves, "opens": tree.opens} | cuts


def _placement_record(placement: Placement) -> Record:
    return {
        "assignments": placement.assignments,
        "scores": placement.scores,
        "runners_up": placement.runners_up,
        "also_in": _pairs(placement.also_in),
        "reasons": _pairs(placement.reasons),
    }


def _cluster_record(cluster: Cluster) -> Record:
    return {
        "number": cluster.number,
        "label": cluster.label,
        "phrases": cluster.phrases,
        "runners_up": cluster.runners_up,
    }


def _draft_record(draft: Draft) -> Record:
    return {
        "cluster": draft.cluster,
        "name": draft.name,
        "definition": draft.definition,
        "summary": draft.summary,
        "model": draft.model,
        "checksum": draft.checksum,
    }


def _edit_record(edit: Edit) -> Record:
    shared = {"rows": edit.rows, "later": edit.later, "description": edit.description}
    return shared | {"leaf_sets": list(map(sorted, edit.leaf_sets))} | _particulars(edit)


def _particulars(edit: Edit) -> Record:
    match edit:
        case Rename():
            return {"kind": "rename", "cluster": edit.cluster, "label": edit.label}
        case RenameTheme():
            return {"kind": "rename theme", "theme": edit.theme, "label": edit.label}
        case Define():
            wording = {"definition": edit.definition, "summary": edit.summary}
            return {"kind": "define", "cluster": edit.cluster} | wording
        case AcceptDrafts():
            return {"kind": "accept drafts", "drafts": list(map(_draft_record, edit.drafts))}
        case Merge():
            words: Record = {"label": edit.label, "found": edit.found}
            beside = [[sorted(own), _cluster_record(each)] for own, each in edit.beside.items()]
            return {"kind": "merge", "clusters": edit.clusters, "beside": beside} | words
        case Ban():
            return {"kind": "ban", "phrase": edit.phrase}
        case Move():
            target = {"cluster": edit.cluster, "leaves": edit.leaves}
            return target | {"kind": "move", "later_scores": edit.later_scores}
        case MakeCluster():
            words = {"label": edit.label, "phrases": edit.phrases, "runners_up": edit.runners_up}
            return {"kind": "make cluster", "later_scores": edit.later_scores} | words
        case AlsoIn():
            target = {"cluster": edit.cluster, "leaves": edit.leaves}
            return target | {"kind": "also in", "member": edit.member}
        case LeaveOutDuplicates():
            return {"kind": "leave out duplicates"}
        case BringBackDuplicates():
            return {"kind": "bring back duplicates", "originals": edit.originals}
        case SetAside():
            return {"kind": "set aside"}
        case ChangeQuotes():
            return {"kind": "change quotes", "action": edit.action}
        case Recode():
            return _placement_record(edit.placement) | recode_record(edit)
        case Split():
            return _placement_record(edit.placement) | {
                "kind": "refit" if isinstance(edit, Refit) else "split",
                "settings": _settings_record(edit.settings),
                "parts": list(map(_cluster_record, edit.parts)),
                "subtopics": _pairs(edit.subtopics),
                "neighbours": edit.neighbours,
                "nearest": edit.nearest,
                "basis": edit.basis,
                "named": edit.named,
                "definitions": _pairs(edit.definitions),
            }
    raise TypeError(f"The schema has no record for {type(edit).__name__}.")


class StudyReader:
    """The way back from each of the records above."""

    def __init__(self, parts: Parts) -> None:
        self.parts = parts
        self._blocks: list[pa.Table] = []
        """Held, so that the tables of the checkpoints share them."""

    def study(self, record: Record) -> Contents:
        contents = self._state(record, {})
        # Checkpoints are stored without caches, but most of their runs are still in the study.
        states = zip(
            [record, *record.get("other_questions", ())], [contents, *contents.others], strict=True
        )
        fits = (pair for own, state in states for pair in zip(own["runs"], state.runs, strict=True))
        known = {key: run.fit for each, run in fits if (key := _fit_key(each))}

        def checkpoint(record: Record) -> Checkpoint:
            counts = dict(record["edit_counts"])
            return Checkpoint(record["description"], self._state(record, known), counts)

        past, future = (
            tuple(self.parts.read(each, checkpoint, _checkpoint_record) for each in record[side])
            for side in ("past", "future")
        )
        return replace(contents, revision=record["revision"], past=past, future=future)

    def _state(self, record: Record, fits: Mapping[Any, Run | RecordedRun]) -> Contents:
        corpus = self.parts.read(record["corpus"], self._corpus, _corpus_record)
        return Contents(
            name=record["name"],
            corpus=corpus,
            runs=tuple(self._run(each, corpus, fits) for each in record["runs"]),
            current=record["current"],
            maps={
                key: self.parts.read(each, lambda map: map["points"], _map_record)
                for key, each in record["maps"]
            },
            reporting=_reporting(record),
            answers=self._answers(record.get("answers")),
            others=tuple(self._state(each, fits) for each in record.get("other_questions", ())),
        )

    def _answers(self, part: Record | None) -> AnswerChoices:
        def choices(record: Record) -> AnswerChoices:
            tones = self.parts.read(record["tones"], lambda each: each["tones"], _tones_record)
            chosen = record["base"], record["rating"], record["asked_for"]
            return AnswerChoices(*chosen, dict(record["corrections"]), tones)

        return self.parts.read(part, choices, _answers_record) if part else AnswerChoices()

    def _corpus(self, record: Record) -> Corpus:
        layout, whole = record["layout"], record["whole"]
        return Corpus(
            table=self.parts.read(record["table"], self._table, _table_record),
            text_columns=tuple(record["text_columns"]),
            id_column=record["id_column"],
            truth_column=record["truth_column"],
            date_column=record["date_column"],
            weight_column=record.get("weight_column"),
            name=record["name"],
            format=record["format"],
            is_table=record["is_table"],
            notes=tuple(record["notes"]),
            layout=Layout(
                sheet=layout["sheet"],
                header_row=layout["header_row"],
                separator=layout["separator"],
                lines=layout["lines"],
                sheets=tuple(layout["sheets"]),
                encoding=layout["encoding"],
                split_at=layout["split_at"],
            ),
            field_names=dict(record["field_names"]),
            questions=dict(record["questions"]),
            open_questions=tuple(record["open_questions"]),
            whole=whole and self.parts.read(whole, self._corpus, _corpus_record),
        )

    def _table(self, record: Record) -> pd.DataFrame:
        def block(record: Record) -> pa.Table:
            return pa.table(
                {n: pa.array(cells, pa.large_string()) for n, cells in record["columns"]}
            )

        blocks = [self.parts.read(each, block, _block_record) for each in record["blocks"]]
        self._blocks += blocks
        cells = pa.concat_tables(blocks)
        return pd.DataFrame({n: pd.Series(cells[n], dtype="str") for n in cells.column_names})

    def _run(
        self, record: Record, corpus: Corpus, fits: Mapping[Any, Run | RecordedRun]
    ) -> StudyRun:
        fit = fits.get(_fit_key(record)) or self._fit(record, corpus)
        if len(fit.clustering.assignments) != len(corpus):
            raise ValueError("the run is of another corpus")
        edits, undone = (
            tuple(self.parts.read(each, _edit, _edit_record) for each in record[side])
            for side in ("edits", "undone")
        )
        return StudyRun(
            fit=fit,
            id=record["id"],
            number=record["number"],
            name=record["name"],
            seconds=record["seconds"],
            added_rows=record["added_rows"],
            doubtful=np.array(record["doubtful"], np.int64),
            colours=tuple(record.get("colours", ())),
            former_colours=dict(record.get("former_colours", ())),
            edits=edits,
            undone=undone,
            noun=corpus.noun,
        )

    def _fit(self, record: Record, corpus: Corpus) -> Run | RecordedRun:
        def durable(record: Record) -> tuple[Settings, Clustering]:
            return (
                self.parts.read(record["settings"], _settings, _settings_record),
                self.parts.read(record["clustering"], _clustering, _clustering_record),
            )

        def built(record: Record) -> Run:
            run = cache.cached_run(record, *durable(record), self.parts)
            self.parts.remember(record["clustering"], Part(run.clustering, _clustering_record))
            return run

        if record["cache"] and record["cache_version"] == cache.VERSION:
            run = self.parts.read(record["cache"], built, _built_record)
            if cache.is_usable(run):
                return run
        return RecordedRun(*durable(record), corpus, len(corpus) - record["added_rows"])


def _reporting(record: Record) -> Reporting:
    keys = ("column", "as_dates", "order", "unit", "separator", "most")
    crosstabs = (Grouping(*map(each.get, keys)) for each in record.get("crosstabs", ()))
    examined = record.get("examined")
    return Reporting(tuple(crosstabs), None if examined is None else tuple(examined))


def _fit_key(run: Record) -> tuple[str, str] | None:
    return (
        (run["settings"]["part"], run["clustering"]["part"]) if "part" in run["settings"] else None
    )


def _settings(record: Record) -> Settings:
    seeds = tuple(Seed(each["phrase"], tuple(each["examples"])) for each in record["seeds"])
    return Settings(**{**record, "seeds": seeds})


def _clustering(record: Record) -> Clustering:
    return Clustering(
        **vars(_placement(record)),
        clusters=tuple(map(_cluster, record["clusters"])),
        subtopics=_tuples(record["subtopics"]),
        notes=tuple(record["notes"]),
        resolved=dict(record["resolved"]),
        other_ks=tuple(record["other_ks"]),
        tree=record.get("tree") and _tree(record["tree"]),
        themes=tuple(map(_cluster, record.get("themes", ()))),
        theme_labels=dict(record.get("theme_labels", ())),
    )


def _tree(record: Record) -> Tree:
    return Tree(record["leaves"], record["opens"], tuple(record["levels"]), record["chosen"])


def _placement(record: Record) -> Placement:
    return Placement(
        assignments=record["assignments"],
        scores=record["scores"],
        runners_up=record["runners_up"],
        also_in=_tuples(record["also_in"]),
        reasons=dict(record["reasons"]),
    )


def _cluster(record: Record) -> Cluster:
    phrases, runners_up = tuple(record["phrases"]), tuple(record["runners_up"])
    return Cluster(record["number"], record["label"], phrases, runners_up)


def _draft(record: Record) -> Draft:
    wording = record["name"], record["definition"], record["summary"]
    return Draft(record["cluster"], *wording, record["model"], record["checksum"])


def _edit(record: Record) -> Edit:
    shared = {
        "rows": record["rows"],
        "later": record["later"],
        "description": record["description"],
        "leaf_sets": tuple(map(frozenset, record.get("leaf_sets", ()))),
    }
    joining = shared | {"leaves": record.get("leaves", no_rows())}
    match record["kind"]:
        case "rename":
            return Rename(record["cluster"], record["label"], **shared)
        case "rename theme":
            return RenameTheme(record["theme"], record["label"], **shared)
        case "define":
            return Define(record["cluster"], record["definition"], record.get("summary"), **shared)
        case "accept drafts":
            return AcceptDrafts(tuple(map(_draft, record["drafts"])), **shared)
        case "merge":
            found = record.get("found", "")
            beside = {frozenset(own): _cluster(each) for own, each in record.get("beside", ())}
            clusters = tuple(record["clusters"])
            return Merge(clusters, record["label"], found=found, beside=beside, **shared)
        case "ban":
            return Ban(record["phrase"], **shared)
        case "move":
            return Move(cluster=record["cluster"], later_scores=record["later_scores"], **joining)
        case "make cluster":
            return MakeCluster(
                label=record["label"],
                phrases=tuple(record["phrases"]),
                runners_up=tuple(record["runners_up"]),
                later_scores=record["later_scores"],
                **shared,
            )
        case "also in":
            return AlsoIn(cluster=record["cluster"], member=record["member"], **joining)
        case "leave out duplicates":
            return LeaveOutDuplicates(**shared)
        case "bring back duplicates":
            return BringBackDuplicates(originals=record["originals"], **shared)
        case "set aside":
            return SetAside(**shared)
        case "change quotes":
            return ChangeQuotes(action=record["action"], **shared)
        case "recode":
            return Recode(placement=_placement(record), **recode_fields(record), **shared)
        case "split" | "refit" as kind:
            return (Refit if kind == "refit" else Split)(
                settings=_settings(record["settings"]),
                parts=tuple(map(_cluster, record["parts"])),
                placement=_placement(record),
                subtopics=_tuples(record["subtopics"]),
                neighbours=record["neighbours"],
                nearest=record["nearest"],
                basis=record["basis"],
                named=tuple(record["named"]),
                definitions=dict(record["definitions"]),
                **shared,
            )
    raise ValueError("not an edit that a study holds")


def _pairs(mapping: Mapping[Any, Any]) -> list[tuple[Any, Any]]:
    """JSON's own keys can only be text, and a user's must not be taken for one of ours."""
    return list(mapping.items())


def _tuples(pairs: Iterable[tuple[int, list[Any]]]) -> dict[int, tuple[Any, ...]]:
    return {row: tuple(each) for row, each in pairs}
