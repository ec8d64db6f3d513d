import io

import xlsxwriter

SHOWN = [
    (501, "00000", "00501"),
    (0.075, "0.0%", "7.5%"),
    (0.4, 9, "40%"),
    (1234.5, '#,##0.00 "kr"', "1,234.50 kr"),
    (-1234.565, "#,##0.00;[Red](#,##0.00)", "(1,234.57)"),
    (-2.5, "[$€-407] 0.0#", "-€ 2.5"),
    (212345678, "(000) 000-0000", "(021) 234-5678"),
    (3.456, ".00", "3.46"),
    (1.5, "# ?/?", "1.5"),
    (1234567, '0.0,,"M"', "1234567"),
    (1.25, "[h]:mm", "30:00"),
    (0.5625, "h:mm AM/PM", "1:30 PM"),
    (45000, "mmm-yy", "Mar-23"),
    (45000, "mm/yyyy", "03/2023"),
    (45000, "dd/mm/yy", "2023-03-15"),
    (9.87654321098765e17, None, "987654321098765000"),
    (1.1 + 2.2, None, "3.3"),
    (7, ";;;", "7"),
    (False, None, "FALSE"),
]


def test_excel_cells_are_read_as_seen_or_typed(read):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Q&A")
        sheet.write_row(1, 1, ["value", "comment"])
        for row, (value, code, _) in enumerate(SHOWN, 2):
            sheet.write(row, 1, value, book.add_format({"num_format": code} if code else {}))
        sheet.write_formula(2, 2, "=+ fast & kind", None, "#NAME?")
        sheet.write_formula(3, 2, "=so so", None, "#NAME?")
        sheet.write_formula(4, 2, "=1/0", None, "#DIV/0!")
    corpus = read("a.xlsx", file.getvalue(), text="comment")
    assert corpus.table["value"].tolist() == [shown for _, _, shown in SHOWN]
    assert corpus.table["comment"][2] == "#DIV/0!"
    assert corpus.texts[:3] == ["+ fast & kind", "=so so", ""]


def test_open_document_cells_are_read_as_seen(read, zipped):
    def cell(kind, value, shown):
        stored = f'office:value-type="{kind}" office:value="{value}"' if value else ""
        return f"<table:table-cell {stored}><text:p>{shown}</text:p></table:table-cell>"

    def words(text):
        return cell("", "", text).replace("cell >", 'cell office:value-type="string">')

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="A"><table:table-row>{words("text")}{words("zip")}{words("n")}'
        '</table:table-row><table:table-row table:number-rows-repeated="2">'
        f"{words('too slow')}{cell('float', 501, '00501')}{cell('percentage', 0.4, '40%')}"
        "</table:table-row></table:table></office:spreadsheet></office:body>"
        "</office:document-content>"
    )
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": content,
    }
    table = read("a.ods", zipped(members, 0)).table
    assert table.to_numpy().tolist() == [["too slow", "00501", "40%"]] * 2
