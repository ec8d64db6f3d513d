"""One reader a format. Each has `read(file, layout)`, which returns a `Part`."""
