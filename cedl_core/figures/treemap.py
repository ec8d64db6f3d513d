"""The hierarchy as nested tiles."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from cedl_core.figures.layout import styled, wrapped
from cedl_core.figures.palette import channels, cluster_colour
from cedl_core.study.hierarchy import Branch

ROOT = "all"
_INK = "#1B2330"
_WHITENESS = (0.35, 0.62, 0.82)


def treemap(branches: Sequence[Branch], labels: Mapping[int, str], height: int = 360) -> go.Figure:
    """A tile's id is its position in `branches`."""
    ids = {(branch.cluster, branch.path): str(place) for place, branch in enumerate(branches)}
    names = [(labels[branch.cluster], *branch.path)[-1] for branch in branches]
    parents = [ids[each.cluster, each.path[:-1]] if each.path else ROOT for each in branches]
    headers = {*parents}
    tiles = go.Treemap(
        ids=[ROOT, *ids.values()],
        parents=["", *parents],
        labels=["All documents"]
        + [
            wrapped(name, 80 if id in headers else 16)
            for name, id in zip(names, ids.values(), strict=True)
        ],
        values=[sum(len(each.rows) for each in branches if not each.path)]
        + [len(each.rows) for each in branches],
        branchvalues="total",
        marker={"colors": ["#E4E8EE", *map(_tint, branches)], "cornerradius": 4},
        textfont={"color": _INK, "size": 13},
        texttemplate="%{label}<br>%{value:,}",
        hovertemplate="%{label}<br>%{value:,} documents, %{percentRoot:.1%}<extra></extra>",
        pathbar={"textfont": {"color": _INK}},
    )
    return styled(go.Figure(tiles), height, margin={"l": 0, "r": 0, "t": 22, "b": 0})


def _tint(branch: Branch) -> str:
    """Opaque, so that dark text reads in either theme."""
    white = _WHITENESS[min(len(branch.path), len(_WHITENESS) - 1)]
    mixed = (round(c + (255 - c) * white) for c in channels(cluster_colour(branch.cluster)))
    return f"rgb{tuple(mixed)}"
