"""Every constant of the clusters and labels that was fitted to data.

`python -m benchmarks.fit` chooses them and rewrites this file. Read one as `fitted.NAME` where it
is used, so that the script can try other values.
"""

# Reading

# Clusters

# Labels
