"""The labelling kit, which every method and edit shares. `selection.label_clusters` is the way in.

data → scoring → funnel → selection → clusters, with `usage` for spelling and negation.
"""
