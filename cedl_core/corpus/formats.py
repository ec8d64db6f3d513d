"""Tell a file's format, by its content first and then by its name, and hand it to its reader."""

import re
from dataclasses import replace
from importlib import import_module

from cedl_core.corpus.files import File, Layout, Part
from cedl_core.corpus.readers.delimited import find_separator, is_table
from cedl_core.runtime.errors import CedlError

# Each module in readers/ is imported, with its library, when it is first needed.
_READERS = {
    "csv": "delimited",
    "tsv": "delimited",
    "xlsx": "workbook",
    "xls": "workbook",
    "ods": "workbook",
    "json": "json_records",
    "jsonl": "json_records",
    "parquet": "parquet",
    "xml": "xml_records",
    "ris": "ris",
    "medline": "medline",
    "endnote": "endnote",
    "bibtex": "bibtex",
    "wos_plain": "wos_plain",
    "wos_tab": "wos_tab",
    "iramuteq": "iramuteq",
    "txt": "plain_text",
    "pdf": "pdf",
    "docx": "word",
    "html": "web_page",
    "html_table": "web_table",
    "markdown": "markdown",
}
_BY_SUFFIX = {
    **{name: name for name in ("csv", "tsv", "json", "jsonl", "xml", "ris", "html", "markdown")},
    "tab": "tsv",
    "ndjson": "jsonl",
    "htm": "html",
    "xhtml": "html",
    "md": "markdown",
    "nbib": "medline",
    "enw": "endnote",
    "bib": "bibtex",
    "ciw": "wos_plain",
    "rss": "xml",
}
_BINARY_SUFFIXES = ("xlsx", "xlsm", "xls", "ods", "parquet", "pdf", "docx")
_NOT_DOCUMENTS = {"css", "js", "svg", "rtf"}

FILE_TYPES = (*_BY_SUFFIX, *_BINARY_SUFFIXES, "txt", "zip", "gz", "bz2", "xz", "tar", "tgz")

# Exports put a banner or a counter before the first record, so some may start on a later line.
_SIGNATURES = {
    "wos_tab": r"\APT\t(\w\w\t){5}",
    "wos_plain": r"\A\s*(FN .*\nVR .*\n\s*)?PT [A-Z]\s*\n[A-Z]\w ",
    "ris": r"^TY {1,2}- ?\w+ *\n+[A-Z]\w {1,2}-",
    "medline": r"^PMID- ?\d+ *\n[A-Z]{2,4} *- ",
    "endnote": r"\A\s*%0 .+\n%\S ",
    "bibtex": r"^ *@[A-Za-z]+ *\{[^\n,]*,\s*[\w-]+\s*=",
    "iramuteq": r"\A\s*(\*{4} *(\*\w.*)?|\d{4} +\*\w.*)\n",
    "html": r"(?is)\A\s*(<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*"
    r"<(!doctype html|html|head|body|meta|script)[\s>]",
    "xml": r"\A\s*<\?xml\b",
    "jsonl": r'\A\s*\{ *".*\} *\n\s*\{',
    "json": r'\A\s*(\[\s*)?\{\s*"[^"\n]*"\s*:',
}
_PASSWORD_BOX = re.compile(r"""type=["']?password""", re.IGNORECASE)
_HEAD = 20_000


def read_file(file: File, layout: Layout) -> tuple[str, Part]:
    if not file.data or file.data.isspace():
        raise CedlError("it is empty.")
    file = replace(file, encoding=layout.encoding)
    binary = _binary_format(file)
    format = binary or _text_format(file, layout)
    part = import_module(f"cedl_core.corpus.readers.{_READERS[format]}").read(file, layout)
    if part.table.empty:
        raise CedlError("it holds no records.")
    if binary:
        return format, part
    found = replace(part.layout, encoding=file.decoded.encoding)
    return format, replace(part, notes=(*file.decoded.notes, *part.notes), layout=found)


def _binary_format(file: File) -> str | None:
    data = file.data
    if data.startswith(b"PAR1\x15"):
        return "parquet"
    if data.startswith(b"%PDF-") or (file.suffix == "pdf" and b"%PDF-" in data[:1024]):
        return "pdf"
    if data.startswith(b"PK\x03\x04"):
        marks = {b"xl/workbook.xml": "xlsx", b"word/document": "docx", b".spreadsheet": "ods"}
        if format := next((name for mark, name in marks.items() if mark in data), None):
            return format
        raise CedlError("this kind of document is not read. Save it as docx, xlsx or PDF.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise CedlError("it is locked with a password. Save a copy without one.")
        if file.suffix == "xls" or "Workbook".encode("utf-16-le") in data:
            return "xls"
        raise CedlError("this older kind of document is not read. Save it as docx or PDF.")
    return None


def _text_format(file: File, layout: Layout) -> str:
    if file.suffix in _NOT_DOCUMENTS or file.data.startswith(b"{\\rtf"):
        raise CedlError("this kind of file is not read. Save its text as docx or plain text.")
    if not file.text or file.text.isspace():
        raise CedlError("it is empty.")
    head = file.text[:_HEAD]
    named = _BY_SUFFIX.get(file.suffix)
    if file.suffix == "xls" and re.search(r"(?i)<table\b", head) and not _PASSWORD_BOX.search(head):
        return "html_table"  # as many web applications export for Excel
    names_data = file.suffix in _BINARY_SUFFIXES or named not in (None, "html", "markdown", "xml")
    if names_data and re.match(_SIGNATURES["html"], head):
        raise CedlError(
            f"it is a web page, not a .{file.suffix} file. The download may have given a sign-in "
            "or error page: sign in, and download it again."
        )
    if named in ("json", "jsonl", "xml", "html", "markdown"):
        return named
    for format, signature in _SIGNATURES.items():
        # A table's cells may quote any other format, so only its very start can gainsay its name.
        find = re.match if named in ("csv", "tsv") else re.search
        if find(signature, head, re.MULTILINE):
            return format
    if named:
        return named
    if file.suffix in ("pdf", "docx", "parquet"):
        raise CedlError(f"it is damaged, or no {file.suffix} file. Save or download it again.")
    chosen = layout.lines is None and (layout.separator or layout.header_row is not None)
    if chosen or file.suffix in _BINARY_SUFFIXES or (not layout.lines and is_table(file.text)):
        return "tsv" if (layout.separator or find_separator(file.text)) == "\t" else "csv"
    return "txt"
