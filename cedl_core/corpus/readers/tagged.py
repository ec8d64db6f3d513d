"""Records whose lines start with a tag: RIS, MEDLINE, Web of Science and EndNote."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from cedl_core.corpus.readers.bibliography import Record

_END_TAGS = {"ER", "EF"}


def tagged_records(
    text: str, first_tag: str, tag_pattern: str, wraps: Callable[[str], bool] = lambda tag: False
) -> Iterator[Record]:
    """Each tag's values, for each record. A line without a tag goes to the tag before it: as a
    further value, or as more of the last one where the tag `wraps`.

    rispy is not used because it silently drops or merges a record that lacks its end mark.
    """
    tagged = re.compile(tag_pattern)
    record: Record = {}
    tag = first_tag
    for line in text.split("\n"):
        line = line.lstrip("\ufeff")  # exports that were joined end to end keep their marks
        if found := tagged.match(line):
            tag, line = found[1], line[found.end() :]
            if record and (tag == first_tag or tag in _END_TAGS):
                yield record
                record = {}
        if (record or (found and tag == first_tag)) and (found or line.strip()):
            values = record.setdefault(tag, [])
            earlier = values.pop() if not found and wraps(tag) else ""
            values.append(f"{earlier} {line.strip()}".lstrip())
    if record:
        yield record


def end_mark_notes(text: str, first_tag: str) -> list[str]:
    """For formats that close each record with ER: what a missing first or last line shows."""
    marks = re.findall(rf"^\ufeff?({first_tag}|ER)(?:[ \xa0]+[-–]| \w+ *$| *$)", text, re.MULTILINE)
    notes = []
    if headless := sum(pair == ("ER", "ER") for pair in pairwise(["ER", *marks])):
        notes.append(f"records that do not start with {first_tag} were left out: {headless:,}.")
    if marks and marks[-1] != "ER":
        notes.append(
            "it ends in the middle of a record, which was kept as far as it goes. Later records "
            "may be missing: download it again."
        )
    return notes
