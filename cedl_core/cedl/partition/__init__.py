"""Stage 2: the landmarks in k clusters, and the choice of k."""
