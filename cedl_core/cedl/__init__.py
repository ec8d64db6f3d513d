"""CEDL: descriptive clustering by co-embedding. `pipeline.py` calls the stages in order."""
