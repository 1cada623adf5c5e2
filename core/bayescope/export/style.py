"""The size and style of an exported figure. Every command imports this, so it imports next to nothing."""

from dataclasses import dataclass
from typing import NamedTuple

CM_PER_INCH = 2.54
POINTS_PER_INCH = 72
UNITS = ("cm", "in", "px")
BACKGROUNDS = {
    "light": "Light",
    "dark": "Dark",
    "transparent": "Transparent, for a light page",
    "transparent-dark": "Transparent, for a dark page",
}
"""The title of each theme."""
DPI_RANGE = (20, 2400)
FONT_RANGE = (3, 72)
LONGEST_SIDE = 200
"""In inches. PDF viewers show no larger page."""


def per_inch(unit: str, dpi: float) -> float:
    """Return how many of one of the UNITS make an inch, at a resolution of `dpi`."""
    return {"cm": CM_PER_INCH, "in": 1.0, "px": dpi}[unit]


@dataclass(frozen=True)
class FigureStyle:
    """The size and colours of a figure.

    Attributes
    ----------
    width, height
        In inches. Without a height, the panels get what they need.
    dpi
        The resolution, in dots per inch.
    font_size
        The size of an axis label, in points. Lines and dots scale with it.
    theme
        One of BACKGROUNDS.
    greyscale
        Whether to use only greys and dash patterns.

    Raises
    ------
    ValueError
        If a value is out of range.
    """

    width: float = 24 / CM_PER_INCH
    height: float | None = None
    dpi: float = 150
    font_size: float = 9
    theme: str = "light"
    greyscale: bool = False

    def __post_init__(self) -> None:
        if not DPI_RANGE[0] <= self.dpi <= DPI_RANGE[1]:
            raise ValueError("the resolution must be from {} to {} dots per inch".format(*DPI_RANGE))
        if not all(0 < side <= LONGEST_SIDE for side in (self.width, self.height) if side is not None):
            raise ValueError(f"the width and height must be above 0 and at most {LONGEST_SIDE} inches")
        if not FONT_RANGE[0] <= self.font_size <= FONT_RANGE[1]:
            raise ValueError("the text size must be from {} to {} points".format(*FONT_RANGE))
        if self.theme not in BACKGROUNDS:
            raise ValueError(f"there is no theme “{self.theme}”: choose from {', '.join(BACKGROUNDS)}")

    @property
    def transparent(self) -> bool:
        """Whether the background is left out."""
        return self.theme.startswith("transparent")

    @property
    def dark(self) -> bool:
        """Whether the colours are those for a dark page."""
        return self.theme.endswith("dark")


class Preset(NamedTuple):
    """A style for a common purpose, and its title in a menu."""

    title: str
    style: FigureStyle


PRESETS = {
    "standard": Preset("Standard", FigureStyle()),
    "animation": Preset("Animation", FigureStyle(dpi=120)),
    "slide": Preset("Slide, 16:9", FigureStyle(width=40 / 3, height=7.5, dpi=144, font_size=13)),
    "one-column": Preset("One journal column", FigureStyle(width=8.5 / CM_PER_INCH, dpi=300, font_size=7)),
    "two-column": Preset("Two journal columns", FigureStyle(width=17.5 / CM_PER_INCH, dpi=300, font_size=8)),
}
