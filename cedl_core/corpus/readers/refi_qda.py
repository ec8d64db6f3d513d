"""REFI-QDA projects, as NVivo, ATLAS.ti, MAXQDA and QualCoder exchange them: one row a source."""

import io
import zipfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from cedl_core.corpus import limits
from cedl_core.corpus.archives import DAMAGE
from cedl_core.corpus.files import File, ParsedFile, with_metadata
from cedl_core.corpus.readers.documents import read_pdf, read_word
from cedl_core.corpus.readers.xml_records import parse_xml
from cedl_core.corpus.tables.cells import fresh_names, table_from_records
from cedl_core.corpus.tables.columns import DOCUMENT_TEXT
from cedl_core.runtime.errors import CedlError

_OWN_COLUMNS = ("name", DOCUMENT_TEXT, "codes", "case")
_RICH_TEXT = {"docx": read_word, "pdf": read_pdf}
# What holds the text of a PDF, a recording and a picture.
_STAND_INS = ("Representation", "Transcript", "TextDescription")

Opener = Callable[[str], File | None]


def read_archive(file: File) -> ParsedFile:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            member = _opener(archive)
            project = member(
                next((n for n in archive.namelist() if n.lower().endswith(".qde")), "")
            )
            if project is None:
                raise CedlError("it is no REFI-QDA project, for it has no .qde file.")
            return _sources(parse_xml(project.text), member)
    except CedlError:
        raise
    except (*DAMAGE, RuntimeError, ValueError) as error:
        raise CedlError("it is a damaged or locked project. Export it again.") from error


def read_project(file: File) -> ParsedFile:
    """The project's description without its archive, which may hold short texts itself."""
    return _sources(parse_xml(file.text), lambda _: None)


def _opener(archive: zipfile.ZipFile) -> Opener:
    """Members are found by their own name, since programs spell the folder differently."""
    members = {_file_name(each.filename): each for each in archive.infolist()}
    size = 0

    def member(path: str) -> File | None:
        nonlocal size
        if not path or (found := members.get(_file_name(path))) is None:
            return None
        size += found.file_size  # many sources may name one member
        limits.UNPACKED_SIZE.check(size / limits.MB)
        with archive.open(found) as stream:
            return File(found.filename, stream.read(found.file_size))

    return member


def _file_name(path: str) -> str:
    return PurePosixPath(path.replace("\\", "/")).name.casefold()


def _sources(project: Element, member: Opener) -> ParsedFile:
    codes = {code.get("guid"): code.get("name", "") for code in project.iterfind(".//{*}Code")}
    declared = project.findall("{*}Variables/{*}Variable")
    columns = fresh_names([each.get("name", "") for each in declared], _OWN_COLUMNS)
    variables = {each.get("guid"): columns[each.get("name", "")] for each in declared}
    cases: dict[str | None, dict[str, list[str]]] = {}
    for case in project.iterfind("{*}Cases/{*}Case"):
        for source in case.iterfind("{*}SourceRef"):
            known = cases.setdefault(source.get("targetGUID"), {})
            for name, value in [("case", case.get("name", "")), *_values(case, variables)]:
                known.setdefault(name, []).append(value)
    records = []
    for source in project.iterfind("{*}Sources/*"):
        applied = (codes.get(ref.get("targetGUID")) for ref in source.iterfind(".//{*}CodeRef"))
        records.append(
            {"name": source.get("name", ""), DOCUMENT_TEXT: _text(source, member)}
            | ({"codes": named} if (named := list(dict.fromkeys(filter(None, applied)))) else {})
            | cases.get(source.get("guid"), {})
            | dict(_values(source, variables))
        )
    blank = sum(not record[DOCUMENT_TEXT] for record in records)
    if blank == len(records):
        raise CedlError("it holds no source with text. Export a .qdpx with its sources inside.")
    note = f"sources with no text in the project, such as recordings or linked files: {blank:,}."
    return with_metadata(table_from_records(records), (DOCUMENT_TEXT,), *[note] * bool(blank))


def _values(owner: Element, variables: Mapping[str | None, str]) -> Iterator[tuple[str, str]]:
    for value in owner.iterfind("{*}VariableValue"):
        for variable in value.iterfind("{*}VariableRef"):
            if name := variables.get(variable.get("targetGUID")):
                yield name, "".join(value.itertext()).strip()


def _text(source: Element, member: Opener) -> str:
    holders = [source, *(each for tag in _STAND_INS for each in source.iterfind(f"{{*}}{tag}"))]
    texts = [each.findtext("{*}PlainTextContent", "").strip() for each in holders]
    for attribute in ("plainTextPath", "richTextPath", "path"):
        if not any(texts):
            texts = [_text_at(each.get(attribute, ""), member) for each in holders]
    return "\n\n".join(filter(None, texts))


def _text_at(path: str, member: Opener) -> str:
    """Only what is inside the project is read. A path to the disk is never followed."""
    suffix = path.rpartition(".")[2].lower()
    is_text = path.startswith("internal:") and suffix in ("txt", *_RICH_TEXT)
    if not is_text or (file := member(path)) is None or not file.data:
        return ""
    try:
        return (_RICH_TEXT[suffix](file) if suffix in _RICH_TEXT else file).text.strip()
    except limits.LimitError:
        raise
    except CedlError:
        return ""
