"""Blind grading of the labels of two versions.

    python -m benchmarks.label_grades sheet OLD NEW --sheet sheet.csv --key key.csv
    python -m benchmarks.label_grades tally --sheet sheet.csv --key key.csv

OLD and NEW are folders with one CSV a corpus, as `cedl cluster` writes it, under the same names.
A grader who has not seen the key fills in the sheet's `grade`, from the documents beside it:

  good        it says what most of the documents are about, or truly names the parts of a mixture
  vague       it is true, but too general or too garbled to tell a reader what they are about
  misleading  it names a small part as if it were the whole, or says what the documents do not
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import shorten
from zlib import crc32

import numpy as np
import pandas as pd

from benchmarks.corpora import print_row

GRADES = ("good", "vague", "misleading")
_CLUSTERS, _DOCUMENTS, _CHARACTERS = 12, 8, 240


def sheet_and_key(folders: dict[str, Path], seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`folders` is by version. Nothing in the sheet, not even its order, tells the version."""
    names = [sorted(path.stem for path in folder.glob("*.csv")) for folder in folders.values()]
    if not names[0] or any(each != names[0] for each in names):
        raise SystemExit(f"The folders must hold CSV files of the same names, but have {names}.")
    items = [
        {"version": version, "corpus": name, **item}
        for version, folder in folders.items()
        for name in names[0]
        for item in _sample(folder / f"{name}.csv", [seed, crc32(f"{version} {name}".encode())])
    ]
    table = pd.DataFrame(items).sample(frac=1, random_state=seed)
    table = table.assign(item=np.arange(len(table)) + 1, grade="")
    sheet = table[["item", "corpus", "label", "documents", "grade"]]
    return sheet, table[["item", "version", "corpus", "cluster", "rows", "label"]]


def _sample(path: Path, seed: Sequence[int]) -> Iterator[dict[str, object]]:
    table, chance = _read(path), np.random.default_rng(seed)
    columns = [name for name in ("title", "text", "document_text") if name in table]
    if not columns:
        raise SystemExit(f"{path} has no column called title, text or document_text.")
    clusters = table[table["cluster"] != "-1"].groupby("cluster")
    for number in chance.permutation(sorted(clusters.groups))[:_CLUSTERS]:
        members = clusters.get_group(number)
        drawn = members.iloc[chance.permutation(len(members))[:_DOCUMENTS]]
        yield {
            "cluster": number,
            "rows": len(members),
            "label": members["cluster_label"].iloc[0],
            "documents": "\n".join(f"- {_cut_short(cells)}" for cells in drawn[columns].values),
        }


def _cut_short(cells: Sequence[str]) -> str:
    *title, body = cells
    title = [each for each in title if not body.startswith(each)]
    return shorten(" | ".join(filter(None, (*title, body))), _CHARACTERS, placeholder=" …")


def tally(sheet: pd.DataFrame, key: pd.DataFrame) -> Iterator[Sequence[object]]:
    """The share of each grade, by corpus and version, and then for all corpora."""
    grades = sheet.assign(grade=sheet["grade"].str.strip().str.lower())[["item", "grade"]]
    table = key.merge(grades, on="item", how="left", validate="one_to_one")
    if len(ungraded := table.loc[~table["grade"].isin(GRADES), "item"]):
        items = ", ".join(map(str, ungraded[:10]))
        raise SystemExit(f"{len(ungraded)} items have none of the grades {GRADES}: {items}")
    yield "Corpus", "Version", "Labels", *GRADES
    for part in (table, table.assign(corpus="all")):
        for (corpus, version), rows in part.groupby(["corpus", "version"]):
            yield corpus, version, len(rows), *((rows["grade"] == each).mean() for each in GRADES)


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    writing, counting = commands.add_parser("sheet"), commands.add_parser("tally")
    writing.add_argument("old", type=Path)
    writing.add_argument("new", type=Path)
    writing.add_argument("--seed", type=int, default=0)
    for command in (writing, counting):
        command.add_argument("--sheet", type=Path, required=True)
        command.add_argument("--key", type=Path, required=True)
    given = parser.parse_args()
    if given.command == "tally":
        for number, row in enumerate(tally(_read(given.sheet), _read(given.key))):
            print_row(row, header=not number)
        return
    if given.sheet.exists():
        raise SystemExit(f"{given.sheet} exists, and may hold grades. Choose another name.")
    sheet, key = sheet_and_key({"old": given.old, "new": given.new}, given.seed)
    sheet.to_csv(given.sheet, index=False)
    key.to_csv(given.key, index=False)


if __name__ == "__main__":
    main()
