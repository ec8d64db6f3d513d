"""One colour a cluster, the same everywhere and legible on light and dark."""

import colorsys
from collections.abc import Sequence

from plotly.colors import hex_to_rgb

# After Okabe and Ito, and Paul Tol: told apart with every common kind of colour blindness.
_BASE = (
    "#2F7FC1", "#E69F00", "#009E73", "#CC79A7", "#56B4E9",
    "#D55E00", "#7B61C9", "#B5B033", "#A8466B", "#5FC4B0",
)  # fmt: skip
_LIGHTNESS_SHIFTS = (0.0, 0.17, -0.11)
_HUE_SHIFT = 0.023
_LAPS = 9
"""Each lap of the base colours is greyer, so after these the palette starts again."""

ACCENT = _BASE[0]
SECOND = _BASE[1]
"""For the series that is set against the accent."""
MUTED = "#8A919C"
"""For unplaced rows, guide lines and whatever is in the background."""
INK = "#1B2330"
"""For text on a light patch, in either theme."""
CLEAR = "rgba(0,0,0,0)"
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down", "cross")
SEQUENTIAL = "Viridis"
FOR_DOTS = ((0.0, "#6A51B8"), (0.3, "#2F7FB0"), (0.6, "#21A585"), (1.0, "#D9B800"))
"""Like Viridis, but with ends that show on both a white and a dark page."""
DIVERGING = ((0.0, "#D55E00"), (0.5, "rgba(138,145,156,0.12)"), (1.0, ACCENT))


def cluster_colour(number: int, colours: Sequence[int] = ()) -> str:
    """`#RRGGBB` for a cluster, given its `Clustering.colours`, or else for the nth category."""
    if number < 0:
        return MUTED
    lap, place = divmod(colours[number] if number < len(colours) else int(number), len(_BASE))
    lap %= _LAPS
    hue, lightness, saturation = colorsys.rgb_to_hls(*(c / 255 for c in hex_to_rgb(_BASE[place])))
    lightness += _LIGHTNESS_SHIFTS[lap % len(_LIGHTNESS_SHIFTS)]
    shifted = colorsys.hls_to_rgb((hue + lap * _HUE_SHIFT) % 1, lightness, saturation * 0.93**lap)
    return "#" + "".join(f"{round(channel * 255):02X}" for channel in shifted)


def tint(colour: str, whiteness: float) -> str:
    """Opaque, so that dark text on it reads in either theme."""
    return f"rgb{tuple(round(c + (255 - c) * whiteness) for c in hex_to_rgb(colour))}"


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = hex_to_rgb(colour)
    return f"rgba({red},{green},{blue},{opacity})"
