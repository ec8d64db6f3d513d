"""What the user has said of groups of a tree's leaves, which holds at every level.

A cluster's number means something at one level only. Its leaves are the same at all of them.
"""

from collections.abc import Mapping
from dataclasses import dataclass

Leaves = frozenset[int]


@dataclass(frozen=True)
class Wording:
    name: str = ""
    definition: str = ""
    summary: str = ""
    merged: str = ""
    """The label that was found for it, if a merge made it."""


Groups = Mapping[Leaves, Wording]


def regrafted(groups: Groups, kept: Leaves, merged: Leaves) -> Groups:
    """After a merge: the groups above the part that is kept gain the others, which leave theirs."""

    def after(leaves: Leaves) -> Leaves:
        return leaves if leaves <= merged else leaves | merged if kept < leaves else leaves - merged

    return {after(leaves): wording for leaves, wording in groups.items()}


def are_nested(one: Leaves, other: Leaves) -> bool:
    return one <= other or other <= one
