"""Stage 4 of the default preset."""

from cedl_core.cedl.labels import describe as name

__all__ = ["name"]
