"""Small studies for the tests of exports."""

import io

from python_calamine import CalamineWorkbook

from cedl_core import methods
from cedl_core.cache import StageCache
from cedl_core.corpus import Corpus
from cedl_core.corpus.tables.cells import table_from_columns
from cedl_core.export.findings import Findings
from cedl_core.export.formats import FORMATS
from cedl_core.settings import Settings
from cedl_core.study import Study
from tests.planted import planted

_CACHE = StageCache()
HOSTILE = [
    "<img src='/seen.png'> ![](/seen.png) $x$",
    "</script><script>document.title = 'ran'</script>",
    "=1+1",
]


def clustered(corpus, **settings):
    study = Study(corpus)
    study.add(methods.run(corpus, Settings(**{"k": 3, "words_only": True} | settings), _CACHE))
    return study


def study_with(columns, name="corpus", **settings):
    return clustered(Corpus(table_from_columns(columns), ("text",), name=name), **settings)


def study_beside(**columns):
    """Planted texts beside these columns, which are filled up with blanks."""
    texts, _ = planted((20, 20, 20))
    filled = {name: [*cells, *[""] * (60 - len(cells))] for name, cells in columns.items()}
    return study_with({"text": texts, **filled})


def exported(study, suffix, by=()):
    return FORMATS[suffix].content(Findings.of(study, by))


def sheets_of(study, by=()):
    book = CalamineWorkbook.from_filelike(io.BytesIO(exported(study, ".xlsx", by)))
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
    return {sheet.name: sheet.to_python() for sheet in sheets}
