"""Puts labels on a map so that none covers another or leaves the frame."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from cedl_core.arrays import Matrix

_CELLS = 12
_FAVOURED = 12
_PIXELS_WORTH_A_DOT = 16
_LINE = 22
"""Characters."""
_CHARACTER_WIDTH, _LINE_HEIGHT, _MARGIN = 0.52, 1.3, 8
_NUDGES = sorted(product(range(-4, 5, 2), range(-2, 3)), key=lambda step: np.hypot(*step))
"""In letters across and lines up, the nearest first."""


@dataclass(frozen=True)
class Tag:
    """A cluster's label, or only its number. `x` and `y` are its centre, in pixels."""

    number: int
    lines: tuple[str, ...]
    x: float
    y: float
    width: float
    height: float

    def covers(self, other: "Tag") -> bool:
        beside = 2 * abs(self.x - other.x) >= self.width + other.width
        return not beside and 2 * abs(self.y - other.y) < self.height + other.height

    def cost(self, spot: Matrix, dots: Matrix) -> float:
        """The dots that it hides, and its distance from where it belongs."""
        hidden = (2 * np.abs(dots - (self.x, self.y)) < (self.width, self.height)).all(axis=1)
        return hidden.sum() + np.hypot(*(spot - (self.x, self.y))) / _PIXELS_WORTH_A_DOT


def heart(points: Matrix) -> Matrix:
    """The middle of the densest part, which lies on an island even if there are several."""
    cells = (points.clip(0, 0.999) * _CELLS).astype(int) @ (_CELLS, 1)
    spot = points[cells == np.bincount(cells).argmax()].mean(axis=0)
    for _ in range(3):
        spot = points[np.abs(points - spot).max(axis=1) <= 1.5 / _CELLS].mean(axis=0)
    return spot


def place_labels(
    wanted: Sequence[tuple[int, str, Matrix]], frame: tuple[int, int], font: int, dots: Matrix
) -> list[Tag]:
    """`wanted` has numbers, labels and spots in pixels, the most important first.

    The first few get their labels. The others get their numbers, and then labels if these fit.
    Tags keep off `dots` where a small step does it.
    """
    tags: dict[int, Tag] = {}
    numbers = [(number, (str(number),), spot) for number, _, spot in wanted]
    labels = [(n, tuple(textwrap.wrap(f"{n} {text}", _LINE)), spot) for n, text, spot in wanted]
    for number, lines, spot in [*labels[:_FAVOURED], *numbers, *labels[_FAVOURED:]]:
        if number in tags and lines == (str(number),):
            continue
        others = [tag for tag in tags.values() if tag.number != number]
        positions = _positions(number, lines, spot, frame, font)
        for tag in (
            sorted(positions, key=lambda tag: tag.cost(spot, dots)) if len(dots) else positions
        ):
            if not any(map(tag.covers, others)):
                tags[number] = tag
                break
    return list(tags.values())


def _positions(
    number: int, lines: tuple[str, ...], spot: Matrix, frame: tuple[int, int], font: int
) -> Iterator[Tag]:
    width = max(map(_columns, lines)) * font * _CHARACTER_WIDTH + _MARGIN
    height = len(lines) * font * _LINE_HEIGHT + _MARGIN
    for across, up in _NUDGES:
        x = min(max(float(spot[0]) + across * font, width / 2), frame[0] - width / 2)
        y = min(max(float(spot[1]) + up * font * _LINE_HEIGHT, height / 2), frame[1] - height / 2)
        yield Tag(number, lines, x, y, width, height)


def _columns(line: str) -> float:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in line)
    return len(line) + 0.8 * wide + 0.2 * sum(map(str.isupper, line))
