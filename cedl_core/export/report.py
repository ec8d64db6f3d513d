"""One HTML file that holds the whole analysis and works offline."""

from pathlib import Path
from typing import Any, BinaryIO

import jinja2
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from cedl_core.evaluation.breakdowns import wording
from cedl_core.evaluation.breakdowns.crosstab import OF_GROUP, Breakdown
from cedl_core.export import provenance
from cedl_core.export.findings import Findings, codebook_of
from cedl_core.export.methods_text import methods_paragraph, references
from cedl_core.figures.document_map import MOST_POINTS, MapView, document_map
from cedl_core.figures.layout import CHART_CONFIG
from cedl_core.figures.palette import cluster_colour
from cedl_core.figures.trends import lines_note, trend_chart, trend_grid
from cedl_core.study.edits.of_rows import counted

_MAP_FRAME = (860, 540)


def write(findings: Findings, file: BinaryIO) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"colour": cluster_colour, "counted": counted, "figure": _figure_json}
    environment.filters |= {"whole": "{:,}".format, "percent": _percent}
    page = environment.get_template("report.html").render(_content(findings))
    file.write(page.encode())


def _content(findings: Findings) -> dict[str, Any]:
    chart = None
    if findings.points is not None:
        chart = document_map(findings.points, findings.clustering, MapView(frame=_MAP_FRAME))
    has_charts = chart is not None or findings.breakdowns
    return {
        "name": findings.name,
        "codebook": codebook_of(findings),
        "map": chart,
        "most_points": MOST_POINTS,
        "breakdowns": [_breakdown(each) for each in findings.breakdowns],
        "marks_key": wording.MARKS_KEY,
        "methods": methods_paragraph(findings),
        "references": references(findings),
        "notes": provenance.notes(findings),
        "settings": provenance.settings_used(findings),
        "versions": provenance.versions(findings),
        "edits": provenance.edits(findings),
        "plotly": get_plotlyjs() if has_charts else "",
        "config": CHART_CONFIG | {"responsive": True},
    }


def _breakdown(breakdown: Breakdown) -> dict[str, Any]:
    over_time = breakdown.groups.starts is not None
    return {
        "column": breakdown.groups.column,
        "verdict": wording.verdict(breakdown),
        "warning": wording.small_count_warning(breakdown),
        "notes": [wording.base_statement(breakdown), *wording.reading_notes(breakdown)],
        "lines": trend_chart(breakdown, OF_GROUP) if over_time else None,
        "left_out": lines_note(breakdown, OF_GROUP),
        "grid": trend_grid(breakdown, OF_GROUP),
    }


def _figure_json(figure: go.Figure) -> str:
    """Plotly writes < and > as escapes, so no text can end the script element."""
    return figure.update_layout(template="none").to_json()


def _percent(share: float) -> str:
    """A half rounds up, as it does in the workbook."""
    return f"{share + 1e-12:.1%}"
