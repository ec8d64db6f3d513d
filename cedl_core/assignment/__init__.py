"""How a document gets its cluster: one classifier, and a test of whether it fits any."""
