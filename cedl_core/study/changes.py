"""From one clustering to the next: which cluster is which, their colours, and what changed."""

from collections.abc import Mapping
from itertools import count
from zlib import crc32

import numpy as np

from cedl_core.clustering import UNPLACED, Clustering
from cedl_core.evaluation.comparison import Flows, flows
from cedl_core.study.edits.of_rows import counted

_REMEMBERED_COLOURS = 1000
_LABELS_QUOTED = 2


def successors(before: Clustering, after: Clustering) -> dict[int, int]:
    """By cluster, the one that now has most of its rows. Either may have more rows at the end."""
    rows = min(len(before.assignments), len(after.assignments))
    old, new = before.assignments[:rows], after.assignments[:rows]
    counts = np.zeros((max(before.labels) + 1, max(after.labels) + 1), np.int64)
    placed = (old != UNPLACED) & (new != UNPLACED)
    np.add.at(counts, (old[placed], new[placed]), 1)
    return {n: int(counts[n].argmax()) for n in before.labels if counts[n].any()}


def inherited_colours(
    before: Clustering, after: Clustering, remembered: Mapping[int, int]
) -> tuple[tuple[int, ...], dict[int, int]]:
    """`Clustering.colours` for `after`, and the colours to remember, by a checksum of the rows.

    A cluster keeps the colour of the one that it continues. One that comes back gets its old
    colour if that is free, and any other a colour that was not just on screen.
    """
    old = {n: before.colours[n] if n < len(before.colours) else n for n in before.labels}
    seen = {checksum: old[number] for number, checksum in _checksums(before).items()}
    remembered = {key: each for key, each in remembered.items() if key not in seen} | seen
    former = {number: remembered.get(checksum) for number, checksum in _checksums(after).items()}
    # Where two equal halves could have a colour, the one that had it before does.
    favoured = [(a, b) for b in former if former[b] is not None for a in old if old[a] == former[b]]
    colours = {b: old[a] for a, b in _continued(flows(before, after, favoured)).items()}
    for number, colour in former.items():
        if colour is not None and colour not in colours.values():
            colours.setdefault(number, colour)
    taken = {*old.values(), *colours.values()}
    fresh = (each for each in count() if each not in taken)
    colours |= {number: next(fresh) for number in after.labels if number not in colours}
    # The numbers that no cluster has yet take the colours that are left.
    used, size = set(colours.values()), max(*colours, *colours.values()) + 1
    left = (each for each in count() if each not in used)
    everything = tuple(colours[n] if n in colours else next(left) for n in range(size))
    return everything, dict(list(remembered.items())[-_REMEMBERED_COLOURS:])


def what_changed(before: Clustering, after: Clustering, noun: str = "document") -> str:
    """In plain sentences. A row has moved unless its cluster is paired with the one it was in."""
    found, total = flows(before, after), len(after.assignments)
    pairs, other = _continued(found), ""
    said = f"{counted(after.clusters, 'cluster')} instead of {len(before.clusters):,}"
    if regrouped := _regrouped(found):
        (how, pairs), other = regrouped, "other "
        said += f": {how}. No other {noun} moved"
    else:
        said = f"{said}. " * (len(after.clusters) != len(before.clusters))
        moved = total - found.kept
        said += f"{moved:,} of {counted(total, noun)} moved" if moved else f"No {noun} moved"
    names = ((before.labels[a], after.labels[b]) for a, b in pairs.items())
    labels = f"no {other}label changed"
    if relabelled := [f"“{old}” is now “{new}”" for old, new in names if old != new]:
        some = ", ".join(relabelled[:_LABELS_QUOTED]) + ", …" * (len(relabelled) > _LABELS_QUOTED)
        labels = f"{counted(relabelled, other + 'label')} changed ({some})"
    subtopics = not regrouped and before.subtopics != after.subtopics
    return f"{said}, and {labels}." + " The subtopics changed." * subtopics


def _regrouped(found: Flows) -> tuple[str, dict[int, int]] | None:
    """If clusters were only joined, or only divided: how, and the pairs that stayed whole."""
    links = found.counts[:-1, :-1] > 0
    heirs, forebears = links.sum(axis=1), links.sum(axis=0)
    strays = found.counts[-1, :-1].any() or found.counts[:-1, -1].any()
    if strays or (heirs.max() > 1) == (forebears.max() > 1):
        return None
    same = np.argwhere(links & (heirs[:, None] == 1) & (forebears == 1))
    old, new = len(heirs) - len(same), len(forebears) - len(same)
    how = f"{old:,} {'were' if old > 1 else 'was'} {'joined' if old > new else 'divided'}"
    return f"{how} into {new:,}", {found.sources[a]: found.targets[b] for a, b in same}


def _continued(found: Flows) -> dict[int, int]:
    """The partners that share at least half the rows of the smaller."""
    before, after = found.counts.sum(axis=1), found.counts.sum(axis=0)

    def is_close(source: int, target: int) -> bool:
        row, column = found.sources.index(source), found.targets.index(target)
        return 2 * found.counts[row, column] >= min(before[row], after[column])

    return {source: target for source, target in found.partners.items() if is_close(source, target)}


def _checksums(clustering: Clustering) -> dict[int, int]:
    order = np.argsort(clustering.assignments, kind="stable").astype("<i8")
    numbers, starts = np.unique(clustering.assignments[order], return_index=True)
    rows = dict(zip(numbers.tolist(), np.split(order, starts[1:]), strict=True))
    return {number: crc32(rows[number].tobytes()) for number in clustering.labels if number in rows}
