"""Open answers: their statements, the base that they are counted on, sentiment and drivers."""
