"""How much is read at most. The same figures stand in docs/files.md."""

from dataclasses import dataclass

from cedl_core.runtime.errors import CedlError


class LimitError(CedlError):
    """Stops all reading. Any other error only leaves its file out."""

    def in_file(self, name: str) -> "LimitError":
        return LimitError(f"{name} cannot be read: {self}")


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str
    remedy: str = "Split it, or read a part of it."

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise self.refusal()

    def refusal(self) -> LimitError:
        return LimitError(f"it is over the limit of {self.most:,} {self.unit}. {self.remedy}")


MB = 1_000_000

FILE_SIZE = Limit(1_000, "MB a file")
UNPACKED_SIZE = Limit(1_000, "MB in all, once unpacked")
NESTING = Limit(3, "archives inside one another", "Unpack it first.")
FILES = Limit(100_000, "files")
ROWS = Limit(2_000_000, "rows")
COLUMNS = Limit(20_000, "columns")
LINES = Limit(30_000_000, "lines")
PAGES = Limit(20_000, "pages")
CELLS = Limit(50_000_000, "cells", "Save it again with only the columns you need.")
ELEMENTS = Limit(10_000_000, "XML elements or JSON objects")
FIELD_DEPTH = Limit(50, "levels of fields inside one another", "Export it as a flat table.")


def check_shape(rows: int, columns: int) -> None:
    ROWS.check(rows)
    COLUMNS.check(columns)
    CELLS.check(rows * columns)
