"""Errors whose message is written for the user."""


class CedlError(ValueError):
    """Says what happened, in which file or setting, and what to do."""


class EncoderUnavailableError(CedlError):
    """The sentence encoder cannot be had. Clustering on words only still works."""


class TextColumnError(CedlError):
    """A file lacks the column that a study clusters, so the user has to name one."""
