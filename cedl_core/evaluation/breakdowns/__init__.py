"""Clusters by any group column and over time."""
