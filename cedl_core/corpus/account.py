"""What is clustered and what is not, in a sentence or two."""

from cedl_core.corpus.model import Corpus, quoted
from cedl_core.corpus.tables.columns import DOCUMENT_TEXT

_NAMED = 3


def text_account(corpus: Corpus, duplicates_left_out: int = 0) -> list[str]:
    """It follows the columns and rows in force, where `corpus.notes` tell of the reading."""
    rows, with_text = len(corpus), sum(map(bool, corpus.texts))
    count = f"{with_text:,} of {rows:,} rows" if with_text < rows else f"{rows:,} rows"
    sentences = []
    if corpus.text_columns != (DOCUMENT_TEXT,):
        names = " and ".join(_worded(corpus, [name]) for name in corpus.text_columns)
        sentences.append(f"Clustered: {names}, in {count if rows > 1 else '1 row'}.")
    elif with_text < rows:
        sentences.append(f"Clustered: the {count} that have text.")
    if duplicates_left_out:
        sentences.append(f"Left out as duplicates: {duplicates_left_out:,}.")
    if corpus.titles_alone:
        sentences.append(f"Rows with a title alone: {corpus.titles_alone:,}.")
    if unused := corpus.unused_questions:
        sentences.append(f"Not clustered: the text in {_worded(corpus, unused)}.")
    return sentences


def _worded(corpus: Corpus, columns: list[str]) -> str:
    wordings = corpus.questions
    return quoted([f"{n}: {wordings[n]}" if n in wordings else n for n in columns], _NAMED)
