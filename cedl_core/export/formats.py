"""The kinds of file that can be written. A writer is imported only when it is used."""

import io
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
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
    module: str
    """Has `write(findings, file)`."""

    def write(self, findings: "Findings", file: BinaryIO) -> None:
        import_module(f"cedl_core.export.{self.module}").write(findings, file)

    def content(self, findings: "Findings") -> bytes:
        file = io.BytesIO()
        self.write(findings, file)
        return file.getvalue()


FORMATS = {
    each.suffix: each
    for each in (
        Format(".csv", "Table (CSV)", "Every row with its cluster.", "text/csv", "csv_table"),
        Format(
            ".xlsx", "Workbook (Excel)", "Every row, the codebook, crosstabs and the method.",
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "workbook",
        ),
        Format(
            ".html", "Report (HTML)", "Labels, quotes, charts and method. Works offline.",
            "text/html", "report",
        ),
        Format(
            ".ris", "References (RIS)", "For Zotero or EndNote, with the label as a keyword.",
            "application/x-research-info-systems", "ris",
        ),
        Format(
            ".jsonl", "JSON Lines", "Every row with its cluster, for programs.",
            "application/jsonl", "json_lines",
        ),
    )
}  # fmt: skip


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise CedlError(
            f"{path} cannot be written: its ending does not name a known format. "
            f"End it in one of {', '.join(FORMATS)}."
        )
    return FORMATS[path.suffix.lower()]


def export(findings: "Findings", path: str | Path) -> None:
    """Write the format that the path's ending names. The file is replaced whole or not at all."""
    chosen = format_of(Path(path))
    with written(Path(path)) as file:
        chosen.write(findings, file)
