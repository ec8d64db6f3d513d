"""PDF: the text of all pages, as one document."""

import re
import threading
from contextlib import closing

import pypdfium2

from cedl_core.corpus import limits
from cedl_core.corpus.files import File, Layout, Part, documents, with_line_feeds
from cedl_core.runtime.errors import CedlError

_PDFIUM = threading.Lock()  # it crashes when two threads enter it
_LINE_END_HYPHEN = re.compile("[\ufffe\x02]\n?")


def read(file: File, layout: Layout) -> Part:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(file.data)) as pdf:
            limits.PAGES.check(len(pdf))
            pages = [_page_text(page) for page in pdf]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise CedlError("it is locked with a password. Save a copy without one.") from error
        raise CedlError("it is a damaged PDF. Save or download it again.") from error
    if not any(pages):
        raise CedlError("it has no text, only scanned pages. Run text recognition (OCR) on it.")
    blank = pages.count("")
    notes = [f"no text was found on {blank:,} of its {len(pages):,} pages, which may be scans."]
    return documents(["\n\n".join(filter(None, pages))], notes if blank else [])


def _page_text(page: pypdfium2.PdfPage) -> str:
    with closing(page), closing(page.get_textpage()) as text:
        return _LINE_END_HYPHEN.sub("", with_line_feeds(text.get_text_range())).strip()
