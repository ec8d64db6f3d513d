"""CEDL: clustering, embedding and discriminant learning. `pipeline.py` calls the stages in order."""
