"""Adding rows to a study without changing its names, edits or old rows."""
