"""Adding rows to a study whose names, edits and old rows hold."""
