"""Stage 2: the landmarks' clusters. The paper preset needs only `kmeans`; this is the default's."""
