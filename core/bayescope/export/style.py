"""The size and style of an exported figure. Every command imports this, so it imports next to nothing."""

from dataclasses import dataclass

UNITS = ("cm", "in", "px")
BACKGROUNDS = {
    "light": "Light",
    "dark": "Dark",
    "transparent": "Transparent, for a light page",
    "transparent-dark": "Transparent, for a dark page",
}
DPI_RANGE, FONT_RANGE = (20, 2400), (3, 72)
LONGEST_SIDE = 200
"""In inches. PDF viewers show no larger page."""


def per_inch(unit: str, dpi: float) -> float:
    return {"cm": 2.54, "in": 1.0, "px": dpi}[unit]


@dataclass(frozen=True)
class FigureStyle:
    """Lengths are in inches and `font_size` in points. Without a `height`, the panels get what they need."""

    width: float = 24 / 2.54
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
        return self.theme.startswith("transparent")

    @property
    def dark(self) -> bool:
        return self.theme.endswith("dark")


PRESETS = {
    "standard": ("Standard", FigureStyle()),
    "slide": ("Slide, 16:9", FigureStyle(40 / 3, 7.5, 144, 13)),
    "one-column": ("One journal column", FigureStyle(8.5 / 2.54, None, 300, 7)),
    "two-column": ("Two journal columns", FigureStyle(17.5 / 2.54, None, 300, 8)),
}
"""Each preset's title and style."""
