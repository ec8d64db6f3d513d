"""The kinds of file that can be exported.

To add one, write a function `write(findings, file)` in this folder and list it below.
The dashboard's downloads and the command's `--out` both come from that list.
"""

import io
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, BinaryIO

from cedl_core.runtime.atomic import written
from cedl_core.runtime.errors import CedlError

if TYPE_CHECKING:
    from cedl_core.export.findings import Findings


@dataclass(frozen=True)
class Format:
    suffix: str
    title: str
    help: str
    media_type: str
    writer: str
    """As "module:function". It is imported on first use, so that `cedl --help` stays quick."""
    for_other_programs: bool = False
    """The download menu lists these apart, and more briefly."""

    def write(self, findings: "Findings", file: BinaryIO) -> None:
        resolve_name(f"cedl_core.export.{self.writer}")(findings, file)

    def content(self, findings: "Findings") -> bytes:
        file = io.BytesIO()
        self.write(findings, file)
        return file.getvalue()


_FORMATS = (
    Format(".csv", "Table (CSV)", "Every row with its cluster.", "text/csv", "table:write_csv"),
    Format(
        ".xlsx",
        "Workbook (Excel)",
        "Every row, the codebook, crosstabs and the method.",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        "workbook:write",
    ),
    Format(
        ".html",
        "Report (HTML)",
        "Labels, quotes, charts and method. Works offline.",
        "text/html",
        "report:write",
    ),
    Format(
        ".pptx",
        "Slides (PowerPoint)",
        "Findings, quotes and charts that you can edit.",
        "application/vnd.openxmlformats-officedocument.presentationml.presentation",
        "slides:write",
    ),
    Format(
        ".wide.csv",
        "0/1 columns",
        "The table as CSV, with one 0/1 column a cluster.",
        "text/csv",
        "indicators:write_csv",
        for_other_programs=True,
    ),
    Format(
        ".sav",
        "SPSS",
        "The table and the 0/1 columns, with variable and value labels.",
        "application/x-spss-sav",
        "spss:write",
        for_other_programs=True,
    ),
    Format(
        ".qdpx",
        "REFI-QDA",
        "The coded texts, as a project for NVivo, MAXQDA, ATLAS.ti or QualCoder.",
        "application/zip",
        "refi_qda:write",
        for_other_programs=True,
    ),
    Format(
        ".ris",
        "RIS",
        "References for Zotero or EndNote, with the label as a keyword.",
        "application/x-research-info-systems",
        "ris:write",
        for_other_programs=True,
    ),
    Format(
        ".jsonl",
        "JSON Lines",
        "Every row with its cluster, for programs.",
        "application/jsonl",
        "table:write_json_lines",
        for_other_programs=True,
    ),
)
FORMATS = {each.suffix: each for each in _FORMATS}


def format_of(path: Path) -> Format:
    endings = [suffix for suffix in FORMATS if path.name.lower().endswith(suffix)]
    if not endings:
        raise CedlError(
            f"{path} cannot be written: its ending does not name a known format. "
            f"End it in one of {', '.join(FORMATS)}."
        )
    return FORMATS[max(endings, key=len)]


def export(findings: "Findings", path: str | Path) -> None:
    """Write the format that the path's ending names. The file is replaced whole or not at all."""
    chosen = format_of(Path(path))
    with written(Path(path)) as file:
        chosen.write(findings, file)
