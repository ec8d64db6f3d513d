"""The records of older formats, as those of the present one. No class of ours is named here."""

from itertools import groupby
from typing import Any

from cedl_core.study.storage.database import Parts, Record

_EDIT_KINDS = {"MakeCluster": "make cluster", "AlsoIn": "also in", "SetAside": "set aside"}


def from_format_1(root: Record, parts: Parts) -> Record:
    """Format 1 held each dataclass field by field. Its features, models and traces are dropped."""
    old = _Format1(parts)
    return {
        "name": root["name"],
        "corpus": old.corpus(parts.record(root["corpus"])),
        "runs": [old.run(parts.record(each)) for each in root["runs"]],
        "current": root["current"],
        "maps": [(key, {"points": points}) for key, points in old.plain(root["maps"])],
        "revision": root["revision"],
        "past": [],
        "future": [],
    }


class _Format1:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def corpus(self, old: Record) -> Record:
        table = self._parts.record(old.pop("table"))
        columns = dict(zip(table["table"], table["cells"], strict=True))
        corpus = self.plain(old) | {"table": _table(columns), "whole": None, "open_questions": []}
        corpus["layout"] |= {"encoding": None, "split_at": None}
        if {"document number", "passage number"} <= columns.keys():
            notes = [each for each in corpus["notes"] if "documents were cut into" not in each]
            whole = _table(_joined(columns, corpus["text_columns"]))
            return corpus | {"whole": corpus | {"table": whole, "notes": notes}}
        return corpus

    def run(self, old: Record) -> Record:
        run = self._parts.record(old.pop("run"))
        clustering = self._parts.record(run["clustering"])
        model, trace = clustering.pop("model"), clustering.pop("trace")
        clustering, added = self.plain(clustering), 0
        if model:  # It alone knows which rows the fit had.
            documents = self.plain(self._parts.record(model)["documents"])
            added = len(clustering["assignments"]) - len(documents["of_row"])
        if trace and (trace := self._parts.record(trace)).get("stopped"):
            generations = len(self.plain(trace["curves"])["best"]) - 1
            clustering["resolved"].append(("stopped_at", generations))
        clustering["notes"] += [
            f"“{each['label']}” was worded by CEDL 0.1, which could get a negation wrong. Check it "
            "against its documents, or cluster again."
            for each in clustering["clusters"]
            if "not" in each["label"].lower().split()
        ]
        entry = self.plain(old)
        return entry | {
            "settings": self.plain(run["settings"]),
            "clustering": clustering,
            "added_rows": added,
            "doubtful": [],
            "edits": list(map(_edit, entry["edits"])),
            "undone": list(map(_edit, entry["undone"])),
            "cache": None,
        }

    def plain(self, node: Any) -> Any:
        """With parts in place, mappings as pairs, and the class of an edit alone kept."""
        match node:
            case {"part": _}:
                return self.plain(self._parts.record(node))
            case {"keys": keys, "values": values}:
                return list(zip(keys, self.plain(values), strict=True))
            case {"list": items}:
                return self.plain(items)
            case {"@": kind, **given}:
                fields = {name: self.plain(each) for name, each in given.items()}
                return fields | {"kind": kind} if "description" in fields else fields
            case list():
                return list(map(self.plain, node))
        return node


def _edit(old: Record) -> Record:
    return {
        **old,
        **old.get("placement", {}),
        "kind": _EDIT_KINDS.get(old["kind"], old["kind"].lower()),
        "later": len(old.get("later_scores", ())),
        "named": [],
        "definitions": [],
    }


def _table(columns: dict[str, list[str]]) -> Record:
    return {"blocks": [{"columns": list(columns.items())}]}


def _joined(passages: dict[str, list[str]], text: list[str]) -> dict[str, list[str]]:
    """The uncut documents were not kept, so they are put together again."""
    numbers = passages["document number"]
    documents = [list(rows) for _, rows in groupby(range(len(numbers)), numbers.__getitem__)]
    return {
        name: [
            "\n\n".join(filter(None, (cells[row] for row in rows)))
            if name in text
            else cells[rows[0]]
            for rows in documents
        ]
        for name, cells in passages.items()
        if name not in ("document number", "passage number")
    }
