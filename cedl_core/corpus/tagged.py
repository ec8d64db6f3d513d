"""Records whose lines start with a tag: RIS, MEDLINE, Web of Science and EndNote."""

import re
from collections.abc import Iterator

from cedl_core.corpus.bibliography import Record

_END_TAGS = {"ER", "EF"}


def tagged_records(text: str, first_tag: str, tag_pattern: str) -> Iterator[Record]:
    """Each tag's lines, for each record. A line without a tag goes to the tag before it.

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
            record.setdefault(tag, []).append(line.strip())
    if record:
        yield record
