"""Files in, a `Corpus` out."""

from cedl_core.corpus.files import Layout
from cedl_core.corpus.model import Corpus
from cedl_core.corpus.reading import (
    corpus_from_lines,
    corpus_from_texts,
    read_corpus,
    read_list,
    read_uploads,
)
from cedl_core.corpus.tables.columns import DOCUMENT_TEXT
