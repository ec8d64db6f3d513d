import io
import zipfile

import pytest
import xlsxwriter

from cedl_core.corpus import read_uploads


@pytest.fixture(scope="session")
def read():
    """Read one upload, given as text or bytes."""

    def read(name, content, **options):
        data = content.encode() if isinstance(content, str) else content
        return read_uploads([(name, data)], **options)

    return read


@pytest.fixture(scope="session")
def zipped():
    def zipped(members, compression=zipfile.ZIP_DEFLATED):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", compression) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return zipped


@pytest.fixture(scope="session")
def workbook():
    def workbook(**sheets):
        buffer = io.BytesIO()
        options = {"in_memory": True, "default_date_format": "yyyy-mm-dd"}
        with xlsxwriter.Workbook(buffer, options) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for place, row in enumerate(rows) if isinstance(rows, list) else rows.items():
                    sheet.write_row(place, 0, row)
        return buffer.getvalue()

    return workbook
