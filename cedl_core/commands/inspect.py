"""`cedl inspect`: what the files hold."""

import json
from argparse import Namespace
from typing import Any

from cedl_core.commands.console import plain
from cedl_core.commands.files import read_input
from cedl_core.text.languages import detect_language

_TITLES = {
    "name": "Name",
    "format": "Format",
    "encoding": "Encoding",
    "records": "Records",
    "with_text": "With text",
    "titles_alone": "Titles alone",
    "duplicates": "Duplicates",
    "language": "Language",
    "text_columns": "Text columns",
    "other_text_columns": "Other text",
    "id_column": "Id column",
    "truth_column": "True topics",
    "date_column": "Date column",
    "columns": "All columns",
}
_IF_ANY = {"encoding", "titles_alone", "other_text_columns"}


def run(arguments: Namespace) -> None:
    corpus = read_input(arguments)
    summary = corpus.summary() | {"language": detect_language(corpus.texts).code}
    if arguments.json:
        print(json.dumps(summary, indent=2))  # ASCII, so it is valid on any console.
        return
    lines = [
        (title, summary[key])
        for key, title in _TITLES.items()
        if summary[key] or key not in _IF_ANY
    ]
    for title, value in [*lines, *(("Note", note) for note in corpus.notes)]:
        print(plain(f"{title + ':':<14}{_readable(value)}"))


def _readable(value: Any) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return ", ".join(value) if isinstance(value, list) else value or "none"
