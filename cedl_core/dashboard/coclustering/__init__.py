"""The pieces of the Co-clustering page."""
