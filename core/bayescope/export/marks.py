"""Each kind of mark as matplotlib artists."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.transforms import Bbox, IdentityTransform, TransformedBbox

from bayescope.arrays import Array, Span
from bayescope.export.field import FieldImage
from bayescope.export.layout import Box
from bayescope.export.palette import dashes_of, is_diamond
from bayescope.export.pen import Pen
from bayescope.export.spacing import SMALL_FONT
from bayescope.export.text import LEADING, TextBlock, fit_text
from bayescope.scene.legend import swatch
from bayescope.scene.marks import FORMULA_EM, Band, Curve, Dots, Field, Intervals, Mark, Role, Text
from bayescope.scene.theme import DOT_DIAMETER, LINE_WIDTH

_FAR = 100.0  # plot sizes; viewers lose lines that run much further off the page

_DISC = Path.circle(radius=0.5)
_DIAMOND = Path(0.66 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)]), closed=True)
"""It has about the area of the disc."""
_SQUARE = Path(0.5 * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]), closed=True)
_CROSS = Path([(-0.5, 0), (0.5, 0), (0, -0.5), (0, 0.5)], [Path.MOVETO, Path.LINETO] * 2)
_HOLLOW = {"ring": _DISC, "square": _SQUARE}

# In pixels of the screen. Halos and rims have the paper's colour, and set a dot off from what lies behind it.
_OUTLINE_WIDTH = 1.3
_CROSS_WIDTH = 2.2
_CROSS_HALO_WIDTH = 4.0
_RIM_WIDTH = 0.8

# The shares of a plot that a note may fill.
_TEXT_WIDTH = 0.96
_TEXT_HEIGHT = 0.95
_BACKING_PADDING = 0.2  # ems
_BACKING_OPACITY = 0.85


@dataclass(frozen=True)
class PlotBox:
    """A box on the sheet, and the ranges of x and y that it shows."""

    box: Box
    x: Span = (0.0, 1.0)
    y: Span = (0.0, 1.0)

    @property
    def extent(self) -> tuple[float, float]:
        """The widths of the ranges of x and of y."""
        return self.x[1] - self.x[0], self.y[1] - self.y[0]

    def shares(self, x: Any, y: Any) -> Array:
        """Return values, which broadcast together, as (…, 2) shares of the box's width and height."""
        x_extent, y_extent = self.extent
        with np.errstate(over="ignore", invalid="ignore"):
            across = (x - self.x[0]) / x_extent
            up = (y - self.y[0]) / y_extent
        return np.stack(np.broadcast_arrays(across, up), axis=-1)

    def place(self, x: Any, y: Any) -> Array:
        """Return values, which broadcast together, as (…, 2) points on the sheet."""
        box = self.box
        shares = self.shares(x, y).clip(-_FAR, _FAR)
        return np.asarray(shares * (box.width, box.height) + (box.left, box.bottom))

    def lines(self, mark: Curve | Intervals) -> Array:
        """Return the (lines, points, 2) places of a mark's lines on the sheet."""
        if isinstance(mark, Curve):
            return self.place(mark.x, np.atleast_2d(mark.y))
        return np.stack([self.place(mark.x0, mark.y0), self.place(mark.x1, mark.y1)], axis=1)

    def outline(self, band: Band) -> Array:
        """Return the (points, 2) places around a band on the sheet."""
        return np.concatenate([self.place(band.x, band.low), self.place(band.x, band.high)[::-1]])


def mark_artists(mark: Mark, plot: PlotBox, pen: Pen) -> list[Artist]:
    """Return a mark's artists, cut off at the edges of its plot."""
    box = plot.box
    clip = TransformedBbox(Bbox.from_bounds(box.left, box.bottom, box.width, box.height), pen.points)
    artists = RENDERERS[type(mark)](mark, plot, pen)
    for artist in artists:
        artist.set_clip_box(clip)
    return artists


def swatch_artists(mark: Mark, box: Box, pen: Pen) -> list[Artist]:
    """Return the artists of a mark's legend swatch, which fills `box`."""
    sample = swatch(mark)
    return RENDERERS[type(sample)](sample, PlotBox(box), pen)


def rim_width(mark: Dots) -> float:
    """Return the width of the rim about each disc, in pixels of the screen. Small discs keep most of their colour."""
    return _RIM_WIDTH * min(mark.size, 1.0) ** 2


def _colours(mark: Mark, count: int, pen: Pen) -> list[str]:
    return [pen.theme.colour(mark, number) for number in range(count if mark.role is Role.SERIES else 1)]


def _lines(mark: Curve | Intervals, plot: PlotBox, pen: Pen) -> list[Artist]:
    lines = plot.lines(mark)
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


def _band(mark: Band, plot: PlotBox, pen: Pen) -> list[Artist]:
    outline = plot.outline(mark)
    return [pen.area(outline, pen.theme.colour(mark), mark.opacity)] if outline.size else []


def _dots(mark: Dots, plot: PlotBox, pen: Pen) -> list[Artist]:
    if not mark.x.size:
        return []
    colours = _colours(mark, len(mark.x), pen)
    paper = pen.theme.paper
    diameter = DOT_DIAMETER * pen.pixel * mark.size

    def stamped(shape: Path, face: Any, edge: Any, edge_width: float) -> Artist:
        return PathCollection(
            [shape],
            [diameter**2],
            offsets=plot.place(mark.x, mark.y),
            offset_transform=pen.points,
            transform=IdentityTransform(),
            facecolors=face,
            edgecolors=edge,
            linewidths=edge_width * pen.pixel,
            alpha=mark.opacity,
            capstyle="round",
            joinstyle="miter",
            snap=False,
        )

    if mark.shape == "cross":
        return [stamped(_CROSS, "none", paper, _CROSS_HALO_WIDTH), stamped(_CROSS, "none", colours, _CROSS_WIDTH)]
    if mark.shape in _HOLLOW:
        return [stamped(_HOLLOW[mark.shape], "none", colours, _OUTLINE_WIDTH)]
    shape = _DIAMOND if is_diamond(mark, pen.style.greyscale) else _DISC
    return [stamped(shape, colours, paper, rim_width(mark))]


def _field(mark: Field, plot: PlotBox, pen: Pen) -> list[Artist]:
    corner = plot.shares(*mark.frame[0])
    edges = mark.frame[1:] / plot.extent
    return [FieldImage(mark.values * mark.opacity, corner, edges, pen.theme.colour(mark), plot.box, pen.points)]


def _text(mark: Text, plot: PlotBox, pen: Pen) -> list[Artist]:
    box = plot.box
    x = box.left + mark.x * box.width
    y = box.bottom + mark.y * box.height
    artists = []
    if mark.formula:
        size = FORMULA_EM * min(box.width, 2 * box.height) * mark.size
        block = fit_text(mark.text, size, box.width, "serif")
    else:
        size = SMALL_FONT * pen.em * mark.size
        width = _TEXT_WIDTH * box.width - 2 * _BACKING_PADDING * pen.em
        lines = max(1, int(_TEXT_HEIGHT * box.height / (size * LEADING)))
        block = fit_text(mark.text, size, width, usual=min(3, lines), most=lines)
        if not pen.style.transparent:
            artists.append(_backing(block, x, y, mark.anchor, pen))
    artists += pen.words(block, x, y, mark.anchor, pen.theme.colour(mark))
    if mark.opacity < 1:
        for artist in artists:
            artist.set_alpha(mark.opacity)
    return artists


def _backing(block: TextBlock, x: float, y: float, anchor: tuple[float, float], pen: Pen) -> Artist:
    anchor_x, anchor_y = anchor
    padding = _BACKING_PADDING * pen.em
    left = x - anchor_x * block.width - padding
    right = left + block.width + 2 * padding
    bottom = y - anchor_y * block.height
    top = bottom + block.height
    return pen.area([(left, bottom), (right, bottom), (right, top), (left, top)], pen.theme.paper, _BACKING_OPACITY)


RENDERERS: dict[type[Mark], Callable[[Any, PlotBox, Pen], list[Artist]]] = {
    Curve: _lines,
    Band: _band,
    Dots: _dots,
    Intervals: _lines,
    Field: _field,
    Text: _text,
}
"""How each kind of mark becomes artists."""
