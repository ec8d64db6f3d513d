"""The readers. Each turns a `File` into a `ParsedFile`, and is listed in `corpus/formats.py`."""
