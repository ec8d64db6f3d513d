"""Corrects the tags of running text by each word's neighbours."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

ContextRule = tuple[str, str, str, str]
"""Tags before, tags of the word, tags after, and the word's real tag. "" matches anything."""


def corrected(running: NDArray[np.uint8], rules: Iterable[ContextRule]) -> NDArray[np.uint8]:
    def among(letters: str) -> NDArray[np.bool_]:
        wanted = np.full(128, not letters)
        wanted[list(letters.encode())] = True
        return wanted[running]

    running = running.copy()
    for before, own, after, real in rules:
        running[np.roll(among(before), 1) & among(own) & np.roll(among(after), -1)] = ord(real)
    return running
