"""Put the records of one file or many together as a corpus, and choose its columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cedl_core.corpus import columns
from cedl_core.corpus.categories import look_alike_notes, with_one_spelling
from cedl_core.corpus.merging import matched, stacked_with_origins
from cedl_core.corpus.model import Corpus, quoted
from cedl_core.corpus.part import Part
from cedl_core.corpus.profiles import profiles_of
from cedl_core.errors import CedlError

_MOST_NOTES = 100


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
    others = profiles_of(table.drop(columns=list(guessed)))
    formats = {source.format for source in sources}
    corpus = Corpus(
        with_one_spelling(table, others),
        text_columns=guessed,
        id_column=columns.guess_id(others),
        truth_column=columns.guess_truth(others),
        date_column=columns.guess_date(others),
        name=name,
        format=formats.pop() if len(formats) == 1 else "mixed",
        is_table=all(part.is_table for part in parts),
        layout=next((part for part in parts if part.is_table), parts[0]).layout,
        field_names={k: v for part in reversed(parts) for k, v in part.field_names.items()},
        questions={k: v for part in reversed(parts) for k, v in part.questions.items()},
    ).with_columns(text=text or guessed, truth=truth or ...)
    notes = [*notes, *_notes(corpus, sources, parts)]
    if not text and len(guessed) == 1 and (prose := columns.further_prose(others)):
        notes.append(f"There is also text in {quoted(prose, 5)}, which you can choose instead.")
    return replace(corpus, notes=_capped(notes))


def _notes(corpus: Corpus, sources: Sequence[Source], parts: Sequence[Part]) -> list[str]:
    notes = []
    for source, part in zip(sources, parts, strict=True):
        notes += [f"{source.name}: {note}" for note in part.notes]
        if set(corpus.text_columns).isdisjoint(part.table):
            notes.append(f"{source.name}: it has none of the text columns, so its rows are blank.")
    if corpus.truth_column:
        notes += look_alike_notes(corpus.table[corpus.truth_column])
    return notes


def _capped(notes: Sequence[str]) -> tuple[str, ...]:
    if len(notes) <= _MOST_NOTES:
        return tuple(notes)
    return (*notes[:_MOST_NOTES], f"There are {len(notes) - _MOST_NOTES:,} more notes like these.")
