"""How a document gets its cluster.

`classifier` has the one classifier, `placement` applies it to every row of a fit and to later
texts, and `novelty` tells whether a later text fits any cluster at all.
"""
