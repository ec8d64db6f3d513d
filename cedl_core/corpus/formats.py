"""The formats that can be read, and how a file's format is told: by content first, then by name.

To add a text format, write its reader in readers/ and list it in `_FORMATS`.
"""

import re
from dataclasses import dataclass, replace
from pkgutil import resolve_name

from cedl_core.corpus.files import File, ParsedFile
from cedl_core.corpus.readers.delimited import find_separator, is_table
from cedl_core.runtime.errors import CedlError


@dataclass(frozen=True)
class _Format:
    reader: str
    """As "module:function". It is imported, with its library, on first use."""
    suffixes: str = ""
    signature: str = ""
    """A pattern for the file's beginning. Some allow for a banner before the first record."""


# Signatures are tried in this order.
_FORMATS = {
    "csv": _Format("delimited:read", "csv"),
    "tsv": _Format("delimited:read", "tsv tab"),
    "xlsx": _Format("workbook:read"),
    "xls": _Format("workbook:read"),
    "ods": _Format("workbook:read"),
    "html_table": _Format("workbook:read_html_table"),
    "parquet": _Format("parquet:read"),
    "txt": _Format("documents:read_plain_text"),
    "pdf": _Format("documents:read_pdf"),
    "docx": _Format("documents:read_word"),
    "markdown": _Format("documents:read_markdown", "md markdown"),
    "wos_tab": _Format("references:read_web_of_science_table", "", r"\APT\t(\w\w\t){5}"),
    "wos_plain": _Format(
        "references:WEB_OF_SCIENCE.read", "ciw", r"\A\s*(FN .*\nVR .*\n\s*)?PT [A-Z]\s*\n[A-Z]\w "
    ),
    "ris": _Format("references:RIS.read", "ris", r"^TY {1,2}- ?\w+ *\n+[A-Z]\w {1,2}-"),
    "medline": _Format("references:MEDLINE.read", "nbib", r"^PMID- ?\d+ *\n[A-Z]{2,4} *- "),
    "endnote": _Format("references:ENDNOTE.read", "enw", r"\A\s*%0 .+\n%\S "),
    "bibtex": _Format("bibtex:read", "bib", r"^ *@[A-Za-z]+ *\{[^\n,]*,\s*[\w-]+\s*="),
    "iramuteq": _Format("documents:read_iramuteq", "", r"\A\s*(\*{4} *(\*\w.*)?|\d{4} +\*\w.*)\n"),
    "html": _Format(
        "documents:read_html",
        "html htm xhtml",
        r"(?is)\A\s*(<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*"
        r"<(!doctype html|html|head|body|meta|script)[\s>]",
    ),
    "xml": _Format("xml_records:read", "xml rss", r"\A\s*<\?xml\b"),
    "jsonl": _Format("json_records:read", "jsonl ndjson", r'\A\s*\{ *".*\} *\n\s*\{'),
    "json": _Format("json_records:read", "json", r'\A\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'),
}
_BY_SUFFIX = {suffix: name for name, each in _FORMATS.items() for suffix in each.suffixes.split()}
_SIGNATURES = {name: each.signature for name, each in _FORMATS.items() if each.signature}
_BINARY_SUFFIXES = ("xlsx", "xlsm", "xls", "ods", "parquet", "pdf", "docx")
_NOT_DOCUMENTS = {"css", "js", "svg", "rtf"}

FILE_TYPES = (*_BY_SUFFIX, *_BINARY_SUFFIXES, "txt", "zip", "gz", "bz2", "xz", "tar", "tgz")

_PASSWORD_BOX = re.compile(r"""type=["']?password""", re.IGNORECASE)
_HEAD = 20_000


def read_file(file: File) -> ParsedFile:
    if not file.data or file.data.isspace():
        raise CedlError("it is empty.")
    binary = _binary_format(file)
    format = binary or _text_format(file)
    parsed = resolve_name(f"cedl_core.corpus.readers.{_FORMATS[format].reader}")(file)
    if parsed.table.empty:
        raise CedlError("it holds no records.")
    if format == "json" and file.suffix in ("csv", "tsv") and len(parsed.table) == 1:
        raise CedlError(
            f"it is a message from a server, not a .{file.suffix} file: {file.text[:200].strip()}"
        )
    if not binary:
        found = replace(parsed.layout, encoding=file.decoded.encoding)
        parsed = replace(parsed, notes=(*file.decoded.notes, *parsed.notes), layout=found)
    return replace(parsed, name=file.name, format=format)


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


def _text_format(file: File) -> str:
    if file.suffix in _NOT_DOCUMENTS or file.data.startswith(b"{\\rtf"):
        raise CedlError("this kind of file is not read. Save its text as docx or plain text.")
    if not file.text or file.text.isspace():
        raise CedlError("it is empty.")
    head, layout = file.text[:_HEAD], file.layout
    named = _BY_SUFFIX.get(file.suffix)
    if file.suffix == "xls" and re.search(r"(?i)<table\b", head) and not _PASSWORD_BOX.search(head):
        return "html_table"
    names_data = file.suffix in _BINARY_SUFFIXES or named not in (None, "html", "markdown", "xml")
    if names_data and re.match(_SIGNATURES["html"], head):
        raise CedlError(
            f"it is a web page, not a .{file.suffix} file. The download may have given a sign-in "
            "or error page: sign in, and download it again."
        )
    if named in ("json", "jsonl", "xml", "html", "markdown"):
        return named
    for format, signature in _SIGNATURES.items():
        # A table's cells may quote any other format, so only its very start is looked at.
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
