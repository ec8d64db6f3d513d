"""An HTML table under the name .xls, as many web applications export for Excel."""

from cedl_core.corpus.files import File, Layout, Part
from cedl_core.corpus.readers.web_page import parse_html
from cedl_core.corpus.tables.grid import read_grid


def read(file: File, layout: Layout) -> Part:
    tables = [table.xpath("tr | */tr") for table in parse_html(file.text).iter("table")]
    rows = [
        [" ".join(" ".join(cell.itertext()).split()) for cell in row.xpath("td | th")]
        for row in max(tables, key=len, default=[])
    ]
    return read_grid(rows, layout.header_row)
