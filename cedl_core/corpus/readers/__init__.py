"""The readers. Each takes a `File` and a `Layout`, and is listed in `corpus/formats.py`."""
