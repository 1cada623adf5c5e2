"""Lines, boxes and words as matplotlib artists, placed in points from the figure's lower left corner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.text import Text
from matplotlib.transforms import Transform

from bayescope.export.fonts import font_for
from bayescope.export.lettering import BASELINE, LEADING, TextBlock
from bayescope.export.style import FigureStyle
from bayescope.scene.theme import Theme

_ALIGNMENTS = {0.0: "left", 0.5: "center", 1.0: "right"}


@dataclass(frozen=True)
class Pen:
    """`em` is the size of an axis label, and `pixel` the length that stands for a pixel of the screen."""

    points: Transform
    theme: Theme
    style: FigureStyle
    em: float
    pixel: float

    def lines(self, lines: Any, colours: str | Sequence[str], width: float, **style: Any) -> Artist:
        return LineCollection(lines, colors=colours, linewidths=width, transform=self.points, **style)

    def area(self, corners: Any, colour: str, opacity: float) -> Artist:
        return PolyCollection(
            [corners], facecolors=colour, linewidths=0, alpha=opacity, transform=self.points, snap=False
        )

    def words(
        self, block: TextBlock, x: float, y: float, anchor: tuple[float, float], colour: str, upright: bool = False
    ) -> list[Artist]:
        """The block with its `anchor` at (x, y). An `upright` block reads from the bottom up."""
        # Lines are anchored in the file too, so they stay in place where a viewer substitutes the font.
        side = min(_ALIGNMENTS, key=lambda share: abs(share - anchor[0]))
        along, artists = (side - anchor[0]) * block.width, list[Artist]()
        for number, line in enumerate(block.lines):
            up = (1 - anchor[1]) * block.height - ((number + 0.5) * LEADING + BASELINE) * block.size
            artists.append(
                Text(
                    *((x - up, y + along) if upright else (x + along, y + up)),
                    line,
                    color=colour,
                    fontproperties=font_for(line, block.face, block.size),
                    horizontalalignment=_ALIGNMENTS[side],  # type: ignore[arg-type]
                    verticalalignment="baseline",
                    rotation=90 * upright,
                    rotation_mode="anchor",
                    parse_math=False,
                    transform=self.points,
                )
            )
        return artists
