"""Where the documents moved between two runs."""

import numpy as np
import plotly.graph_objects as go

from cedl_core.clustering import Clustering
from cedl_core.evaluation.comparison import Flows
from cedl_core.figures.layout import height_for, plain, styled
from cedl_core.figures.palette import cluster_colour, translucent
from cedl_core.figures.quality import NOT_PLACED

MOST_BANDS = 300


def sankey(flows: Flows, before: Clustering, after: Clustering) -> go.Figure:
    """Beyond the `MOST_BANDS` widest, only each cluster's own widest band is drawn."""
    counts = flows.counts
    least = np.sort(counts, axis=None)[-MOST_BANDS - 1 :][0] if counts.size > MOST_BANDS else 0
    widest = (counts == counts.max(axis=0)) | (counts == counts.max(axis=1, keepdims=True))
    rows, columns = np.nonzero((counts > least) | (widest & (counts > 0)))
    numbers = [*flows.sources, *flows.targets]
    labels = [before.labels.get(number, NOT_PLACED) for number in flows.sources]
    labels += [after.labels.get(number, NOT_PLACED) for number in flows.targets]
    figure = go.Figure(
        go.Sankey(
            valueformat=",d",
            textfont={"shadow": "none", "size": 13},
            node={
                "label": list(map(plain, labels)),
                "color": list(map(cluster_colour, numbers)),
                "customdata": [*counts.sum(axis=1), *counts.sum(axis=0)],
                "hovertemplate": "%{label}<br>%{customdata:,} documents<extra></extra>",
                "line_width": 0,
                "pad": 16,
                "thickness": 14,
            },
            link={
                "source": rows,
                "target": columns + len(flows.sources),
                "value": counts[rows, columns],
                "color": [translucent(cluster_colour(flows.sources[row]), 0.3) for row in rows],
                "hovertemplate": "%{source.label} → %{target.label}<br>%{value} documents"
                "<extra></extra>",
            },
        )
    )
    height = max(360, height_for(max(counts.shape), 32))
    return styled(figure, height, margin={"t": 12, "b": 20})
