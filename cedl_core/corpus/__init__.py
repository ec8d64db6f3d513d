"""Files to a `Corpus`."""
