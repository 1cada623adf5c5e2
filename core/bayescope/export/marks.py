"""Each kind of mark as matplotlib artists."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.transforms import Bbox, IdentityTransform, TransformedBbox

from bayescope.arrays import Array, Span
from bayescope.export.field import FieldImage
from bayescope.export.layout import SMALL, Box
from bayescope.export.lettering import LEADING, fitted
from bayescope.export.palette import dashes_of
from bayescope.export.pen import Pen
from bayescope.scene.marks import FORMULA_EM, Band, Curve, Dots, Field, Intervals, Mark, Role, Text
from bayescope.scene.theme import DOT_DIAMETER, LINE_WIDTH

_FAR = 100.0  # plot sizes; viewers lose lines that run much further off the page
_DISC = Path.circle(radius=0.5)
_DIAMOND = Path(0.66 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)]), closed=True)
_SQUARE = Path(0.5 * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]), closed=True)
_HOLLOW = {"ring": _DISC, "square": _SQUARE}
_CROSS = Path([(-0.5, 0), (0.5, 0), (0, -0.5), (0, 0.5)], [Path.MOVETO, Path.LINETO] * 2)


@dataclass(frozen=True)
class PlotBox:
    """A box on the sheet, and the ranges of x and y that it shows."""

    box: Box
    x: Span = (0.0, 1.0)
    y: Span = (0.0, 1.0)

    def shares(self, x: Any, y: Any) -> Array:
        """Values as (…, 2) shares of the width and height."""
        with np.errstate(over="ignore", invalid="ignore"):
            return np.stack(
                np.broadcast_arrays(
                    (x - self.x[0]) / (self.x[1] - self.x[0]), (y - self.y[0]) / (self.y[1] - self.y[0])
                ),
                axis=-1,
            )

    def place(self, x: Any, y: Any) -> Array:
        """Values as (…, 2) points on the sheet."""
        box = self.box
        return np.asarray(self.shares(x, y).clip(-_FAR, _FAR) * (box.width, box.height) + (box.left, box.bottom))


def _colours(mark: Mark, count: int, pen: Pen) -> list[str]:
    return [pen.theme.colour(mark, number) for number in range(count if mark.role is Role.SERIES else 1)]


def _stroked(mark: Mark, lines: Array, pen: Pen) -> list[Artist]:
    if not lines.size:
        return []
    dashes = dashes_of(mark, pen.style.greyscale)
    return [
        pen.lines(
            lines,
            _colours(mark, len(lines), pen),
            LINE_WIDTH * pen.pixel * mark.size,
            alpha=mark.opacity,
            linestyles=[(0, dashes)] if dashes else "solid",
            joinstyle="round",
            snap=False,
        )
    ]


def _curve(mark: Curve, plot: PlotBox, pen: Pen) -> list[Artist]:
    return _stroked(mark, plot.place(mark.x, np.atleast_2d(mark.y)), pen)


def _intervals(mark: Intervals, plot: PlotBox, pen: Pen) -> list[Artist]:
    return _stroked(mark, np.stack([plot.place(mark.x0, mark.y0), plot.place(mark.x1, mark.y1)], axis=1), pen)


def _band(mark: Band, plot: PlotBox, pen: Pen) -> list[Artist]:
    outline = np.concatenate([plot.place(mark.x, mark.low), plot.place(mark.x, mark.high)[::-1]])
    return [pen.area(outline, pen.theme.colour(mark), mark.opacity)] if outline.size else []


def _dots(mark: Dots, plot: PlotBox, pen: Pen) -> list[Artist]:
    if not mark.x.size:
        return []
    colours, diameter = _colours(mark, len(mark.x), pen), DOT_DIAMETER * pen.pixel * mark.size

    def stamped(shape: Path, face: Any, edge: Any, width: float) -> Artist:
        return PathCollection(
            [shape],
            [diameter**2],
            offsets=plot.place(mark.x, mark.y),
            offset_transform=pen.points,
            transform=IdentityTransform(),
            facecolors=face,
            edgecolors=edge,
            linewidths=width * pen.pixel,
            alpha=mark.opacity,
            capstyle="round",
            joinstyle="miter",
            snap=False,
        )

    if mark.shape == "cross":
        return [stamped(_CROSS, "none", pen.theme.paper, 4.0), stamped(_CROSS, "none", colours, 2.2)]
    if mark.shape in _HOLLOW:
        return [stamped(_HOLLOW[mark.shape], "none", colours, 1.3)]
    shape = _DIAMOND if pen.style.greyscale and mark.role is Role.NEWEST else _DISC
    return [stamped(shape, colours, pen.theme.paper, 0.8 * min(mark.size, 1.0) ** 2)]


def _field(mark: Field, plot: PlotBox, pen: Pen) -> list[Artist]:
    corner = plot.shares(*mark.frame[0])
    edges = mark.frame[1:] / (plot.x[1] - plot.x[0], plot.y[1] - plot.y[0])
    values = mark.values * mark.opacity
    return [FieldImage(values, corner, edges, pen.theme.colour(mark), plot.box, pen.points)]


def _text(mark: Text, plot: PlotBox, pen: Pen) -> list[Artist]:
    box, artists = plot.box, list[Artist]()
    x, y = box.left + mark.x * box.width, box.bottom + mark.y * box.height
    if mark.formula:
        size = FORMULA_EM * min(box.width, 2 * box.height) * mark.size
        block = fitted(mark.text, size, box.width, "serif")
    else:
        size, pad = SMALL * pen.em * mark.size, 0.2 * pen.em
        lines = max(1, int(0.95 * box.height / (size * LEADING)))
        block = fitted(mark.text, size, 0.96 * box.width - 2 * pad, usual=min(3, lines), most=lines)
        left, bottom = x - mark.anchor[0] * block.width - pad, y - mark.anchor[1] * block.height
        right, top = left + block.width + 2 * pad, bottom + block.height
        if not pen.style.transparent:
            corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
            artists.append(pen.area(corners, pen.theme.paper, 0.85))
    artists += pen.words(block, x, y, mark.anchor, pen.theme.colour(mark))
    for artist in artists if mark.opacity < 1 else ():
        artist.set_alpha(mark.opacity)
    return artists


RENDERERS: dict[type[Mark], Callable[[Any, PlotBox, Pen], list[Artist]]] = {
    Curve: _curve,
    Band: _band,
    Dots: _dots,
    Intervals: _intervals,
    Field: _field,
    Text: _text,
}


def mark_artists(mark: Mark, plot: PlotBox, pen: Pen) -> list[Artist]:
    """The mark, cut off at the edges of its plot."""
    artists, box = RENDERERS[type(mark)](mark, plot, pen), plot.box
    clip = TransformedBbox(Bbox.from_bounds(box.left, box.bottom, box.width, box.height), pen.points)
    for artist in artists:
        artist.set_clip_box(clip)
    return artists


def swatch_artists(mark: Mark, box: Box, pen: Pen) -> list[Artist]:
    """A sample of the mark, for its legend entry."""
    ends, middle, several = np.array([0.0, 1.0]), np.full(2, 0.5), mark.role is Role.SERIES
    sample: Mark
    if isinstance(mark, Curve):
        fanned = several and mark.y.ndim == 2 and len(mark.y) > 1
        sample = replace(mark, x=ends, y=np.outer([0.9, 0.5, 0.1], [1, 1]) if fanned else middle)
    elif isinstance(mark, Intervals):
        sample = replace(mark, x0=ends[:1], y0=middle[:1], x1=ends[1:], y1=middle[1:])
    elif isinstance(mark, Dots):
        x = np.array([0.15, 0.5, 0.85] if several and len(mark.x) > 2 else [0.5])
        sample = replace(mark, x=x, y=np.full(len(x), 0.5), size=min(mark.size, 1.2))
    else:
        opacity = mark.opacity * (0.8 if isinstance(mark, Field) else 1.0)
        sample = Band(ends, np.zeros(2), np.ones(2), role=mark.role, series=mark.series, opacity=opacity)
    return RENDERERS[type(sample)](sample, PlotBox(box), pen)
