"""A corpus with its runs and edits: change it, steer it, grow it, save it."""

from cedl_core.study.edited import NEW, SET_ASIDE, Edited
from cedl_core.study.edits import Ban, Define, Edit, Merge, Rename
from cedl_core.study.model import Study
from cedl_core.study.repeats import Repeats
from cedl_core.study.row_edits import AlsoIn, MakeCluster, Move, SetAside
from cedl_core.study.runs import StudyRun

__all__ = [
    "NEW",
    "SET_ASIDE",
    "AlsoIn",
    "Ban",
    "Define",
    "Edit",
    "Edited",
    "MakeCluster",
    "Merge",
    "Move",
    "Rename",
    "Repeats",
    "SetAside",
    "Study",
    "StudyRun",
]
