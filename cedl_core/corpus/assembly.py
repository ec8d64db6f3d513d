"""Put the records of one file or many together as a corpus, and choose its columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cedl_core.corpus import columns
from cedl_core.corpus.categories import look_alike_notes
from cedl_core.corpus.merging import matched, stacked_with_origins
from cedl_core.corpus.model import Corpus, quoted
from cedl_core.corpus.part import Layout, Part
from cedl_core.corpus.profiles import profiles_of
from cedl_core.errors import CedlError

_MOST_NOTES = 100
_BLANK = "it has none of the text columns, so its rows are blank."


@dataclass(frozen=True)
class Source:
    name: str
    format: str
    part: Part


def assemble(
    name: str,
    sources: Sequence[Source],
    text: str | Sequence[str] | None = None,
    truth: str | None = None,
    notes: Sequence[str] = (),
) -> Corpus:
    parts = matched([source.part for source in sources], keep_texts_apart=not text)
    table = parts[0].table
    if len(parts) > 1:
        table = stacked_with_origins(parts, [source.name for source in sources])
    guessed = columns.titles_first(name for part in parts for name in part.text_columns)
    if not text and not guessed:
        raise CedlError(
            f"{name}: no column holds text, only numbers, codes or categories. "
            f"If one does, choose it as the text column: {quoted(list(table))}."
        )
    profiles = profiles_of(table)
    others = [profile for profile in profiles if profile.name not in guessed]
    closed = {name for part in parts for name in part.closed_questions}
    formats = {source.format for source in sources}
    corpus = Corpus(
        table,
        text_columns=guessed,
        id_column=columns.guess_id(others),
        truth_column=columns.guess_truth(others),
        date_column=columns.guess_date(others),
        name=name,
        open_questions=columns.open_questions(profiles, closed, guessed),
        format=formats.pop() if len(formats) == 1 else "mixed",
        is_table=all(part.is_table for part in parts),
        layout=_layout(parts),
        field_names={k: v for part in reversed(parts) for k, v in part.field_names.items()},
        questions={k: v for part in reversed(parts) for k, v in part.questions.items()},
    ).with_columns(text=text or guessed, truth=truth or ...)
    notes = [*notes, *_notes(corpus, sources, parts)]
    return replace(corpus, notes=_capped(notes), text_is_guessed=not text)


def some_of(files: Sequence[str]) -> str:
    return files[0] if len(files) == 1 else f"{files[0]} and {len(files) - 1:,} more"


def _layout(parts: Sequence[Part]) -> Layout:
    encodings = dict.fromkeys(filter(None, (part.layout.encoding for part in parts)))
    first = next((part for part in parts if part.is_table), parts[0])
    return replace(first.layout, encoding=", ".join(encodings) or None)


def _notes(corpus: Corpus, sources: Sequence[Source], parts: Sequence[Part]) -> list[str]:
    """What holds for many files is said once."""
    files: dict[str, list[str]] = {}
    for source, part in zip(sources, parts, strict=True):
        blank = set(corpus.text_columns).isdisjoint(part.table)
        for note in (*part.notes, *[_BLANK] * blank):
            files.setdefault(note, []).append(source.name)
    notes = [f"{some_of(names)}: {note}" for note, names in files.items()]
    if corpus.truth_column:
        notes += look_alike_notes(corpus.table[corpus.truth_column])
    return notes


def _capped(notes: Sequence[str]) -> tuple[str, ...]:
    if len(notes) <= _MOST_NOTES:
        return tuple(notes)
    return (*notes[:_MOST_NOTES], f"There are {len(notes) - _MOST_NOTES:,} more notes like these.")
