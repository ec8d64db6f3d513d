"""Coding with a codebook: the codes, the classifier, the order of review, and agreement."""
