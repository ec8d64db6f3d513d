"""Guess which columns hold the text, the id, the true topic and the date."""

import re
from collections.abc import Iterable, Sequence

from cedl_core.corpus import column_names as names
from cedl_core.corpus.profiles import Profile

DOCUMENT_TEXT = "document_text"

_PROSE_WORDS = 5
_FOLLOW_UP = re.compile(r"\d_TEXT$|(?i:please specify|[-_\[] ?other\]?$)")
_SOMETIMES_PROSE = {*names.TRUTH, "name", "status", "product", "sentiment"}
_NOT_OF_THE_DOCUMENT = {"source", "journal", "job", "book", "conference", "series", "product"}


def guess_text(profiles: Sequence[Profile], alone: bool) -> tuple[str, ...]:
    """Title and body, or the one column with the most to read. Empty if there is none."""
    worded = [p for p in profiles if p.worded >= 0.3 and (alone or _may_be_text(p))]
    title = _best_named((p for p in worded if _may_be_title(p)), names.TITLE)
    body = _body([p for p in worded if p is not title], titled=title is not None)
    if not title:
        body = _blank_body(profiles, body) or body
    if body and not title and names.head_word(body.name) == "description":
        title = _headline_of_description(profiles)
    return tuple(p.name for p in (title, body) if p)


def _may_be_text(column: Profile) -> bool:
    word = names.head_word(column.name)
    if word in _SOMETIMES_PROSE:
        return column.words >= _PROSE_WORDS and column.distinct > column.filled / 2
    return word not in names.METADATA


def _may_be_title(column: Profile) -> bool:
    return not column.repeats and _NOT_OF_THE_DOCUMENT.isdisjoint(names.name_words(column.name))


def _body(columns: Sequence[Profile], titled: bool) -> Profile | None:
    # What few people add under "Other, please specify" gives way to a question put to all.
    asked = [p for p in columns if not _FOLLOW_UP.search(p.name)]
    if any(not p.repeats for p in asked):
        columns = asked
    fullest = max(columns, key=lambda p: p.wording, default=None)
    if fullest is None:
        return None
    # A name counts unless the column is next to nothing beside another.
    named = _best_named(
        (p for p in columns if p.wording >= fullest.wording / (50 if titled else 8)), names.BODY
    )
    if named and not (titled and named.repeats):
        return named
    return None if titled and fullest.words < _PROSE_WORDS else fullest


def _blank_body(profiles: Sequence[Profile], rival: Profile | None) -> Profile | None:
    """A column that is called text is the text even when blank, not the categories beside it."""
    if rival and (rival.words >= _PROSE_WORDS or names.rank(rival.name, names.BODY)):
        return None
    surely = _best_named((p for p in profiles if p.worded < 0.3), names.SURELY_BODY)
    if surely or (rival and rival.once):
        return surely
    return _best_named((p for p in profiles if not p.filled), names.BODY)


def _headline_of_description(profiles: Sequence[Profile]) -> Profile | None:
    """Beside a description, `summary` is the title, and `name` is a thing's, not a person's."""
    headlines = (
        p
        for p in profiles
        if names.name_words(p.name) in {("summary",), ("name",), ("short", "description")}
    )
    return next((p for p in headlines if p.worded >= 0.5 and not p.repeats), None)


def further_prose(profiles: Sequence[Profile]) -> list[str]:
    """The columns that read like answers to open questions."""
    prose = [p for p in profiles if p.words >= 3 and p.once > max(1, p.filled / 2)]
    return [p.name for p in prose if _may_be_text(p)]


def guess_id(profiles: Sequence[Profile]) -> str | None:
    complete = [p for p in profiles if p.filled == p.rows and p.distinct > p.rows / 2]
    # An author's id is not the record's.
    own = [p for p in complete if p.words < 2 and "author" not in names.name_words(p.name)]
    unique = (p for p in own if p.distinct == p.rows)
    return _name(_best_named(own, ("id",)) or _best_named(unique, names.IDENTIFIER))


def guess_truth(profiles: Sequence[Profile]) -> str | None:
    groups = [p for p in profiles if 1 < p.distinct < p.filled and p.filled >= p.rows / 2]
    # The labels of an earlier run are not the truth.
    return _name(_best_named((p for p in groups if p.name != "cluster_label"), names.TRUTH))


def guess_date(profiles: Sequence[Profile]) -> str | None:
    named = [p for p in profiles if p.filled and p.worded < 0.5 and "birth" not in p.name.lower()]
    dates = [p for p in named if p.dated >= 0.8]
    fullest = max(dates, key=lambda p: p.filled, default=None)
    return _name(_best_named(named, names.DATE) or fullest)


def _name(column: Profile | None) -> str | None:
    return column.name if column else None


def _best_named(columns: Iterable[Profile], known: tuple[str, ...]) -> Profile | None:
    ranked = [(rank, p) for p in columns if (rank := names.rank(p.name, known))]
    return min(ranked, key=lambda pair: (pair[0], -pair[1].wording))[1] if ranked else None


def titles_first(columns: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(dict.fromkeys(columns), key=lambda c: names.rank(c, names.TITLE) is None))
