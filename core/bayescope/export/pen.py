"""Lines, boxes and words as matplotlib artists, placed in points from the figure's lower left corner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.text import Text
from matplotlib.transforms import Transform

from bayescope.export.fonts import font_for
from bayescope.export.style import FigureStyle
from bayescope.export.text import BASELINE, LEADING, TextBlock
from bayescope.scene.theme import Theme

_ALIGNMENTS = {0.0: "left", 0.5: "center", 1.0: "right"}


@dataclass(frozen=True)
class Pen:
    """Makes the artists of one figure.

    Attributes
    ----------
    points
        From points to the figure's pixels.
    theme, style
        The figure's colours, and the style that they come from.
    em
        The size of an axis label.
    pixel
        The length that stands for a pixel of the screen.
    """

    points: Transform
    theme: Theme
    style: FigureStyle
    em: float
    pixel: float

    def lines(self, lines: Any, colours: str | Sequence[str], width: float, **options: Any) -> Artist:
        """Return lines, each a sequence of points. `options` go to matplotlib's `LineCollection`."""
        return LineCollection(lines, colors=colours, linewidths=width, transform=self.points, **options)

    def area(self, corners: Any, colour: str, opacity: float) -> Artist:
        """Return a filled polygon with no outline."""
        return PolyCollection(
            [corners], facecolors=colour, linewidths=0, alpha=opacity, transform=self.points, snap=False
        )

    def words(
        self, block: TextBlock, x: float, y: float, anchor: tuple[float, float], colour: str, vertical: bool = False
    ) -> list[Artist]:
        """Return an artist for each line of a block of text.

        Parameters
        ----------
        block
            The text.
        x, y
            Where its anchor lies.
        anchor
            A point of the block, as shares of its width and height from its own lower left corner.
        colour
            Such as "#0072b2".
        vertical
            Whether it reads from the bottom up.
        """
        anchor_x, anchor_y = anchor
        # Lines are anchored in the file too, so they stay in place where a viewer substitutes the font.
        side = min(_ALIGNMENTS, key=lambda share: abs(share - anchor_x))
        along = (side - anchor_x) * block.width
        top = (1 - anchor_y) * block.height
        artists: list[Artist] = []
        for number, line in enumerate(block.lines):
            baseline = top - ((number + 0.5) * LEADING + BASELINE) * block.size
            position = (x - baseline, y + along) if vertical else (x + along, y + baseline)
            artists.append(
                Text(
                    *position,
                    line,
                    color=colour,
                    fontproperties=font_for(line, block.face, block.size),
                    horizontalalignment=_ALIGNMENTS[side],  # type: ignore[arg-type]
                    verticalalignment="baseline",
                    rotation=90 if vertical else 0,
                    rotation_mode="anchor",
                    parse_math=False,
                    transform=self.points,
                )
            )
        return artists
