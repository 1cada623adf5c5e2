"""Marks as pixels. Nothing here knows what a mark means."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter, QTransform

from bayescope.arrays import Array, Span
from bayescope.scene.marks import FORMULA_EM, Band, Curve, Dots, Field, Intervals, Mark, Role, Text
from bayescope.scene.theme import DOT_DIAMETER, FONT_SIZE, LINE_WIDTH, Theme
from bayescope_gui.plots.primitives import (
    colour_of,
    dashes,
    draw_blocks,
    draw_image,
    image_of,
    pen_of,
    simplified,
    stamp_of,
)
from bayescope_gui.plots.pyqtgraph_adapter import draw_fragments, draw_lines, polygon_of
from bayescope_gui.widgets.labels import SERIFS

# Relative to an axis label.
SMALL_FONT = 0.92
TITLE_FONT = 1.12

# In pixels.
_FAR = 20_000.0
"""Qt's rasteriser overflows not far beyond."""
_THINNEST_LINE = 1.15
"""Up to one pixel, Qt draws a hairline, which looks ragged beside other lines."""
_LARGEST_SHARP_CELL = 4.5
"""Upright cells up to this size look smooth as they are."""

# In square pixels. Smoothing costs by the pixel, so a larger field is smoothed at a lower resolution.
_FULL_RESOLUTION_AREA = 20_000
_HALF_RESOLUTION_AREA = 200_000

_JAGGED = 250
"""Only curves with many waves have more points than this."""
_TEXT_WIDTH = 0.96
"""The share of the plot's width at which text wraps."""
_BACKING_OPACITY = 0.85
_BACKING_PADDING = (-3, -1, 3, 1)


@dataclass(frozen=True, eq=False)
class Look:
    """A theme at a size. `scale` is 1, or more for a projector."""

    theme: Theme
    scale: float = 1.0

    def font(self, size: float = 1.0, bold: bool = False) -> QFont:
        """Return the labels' font, at `size` times that of an axis label."""
        return _font(round(FONT_SIZE * self.scale * size), bold)


@lru_cache(maxsize=64)
def _font(pixels: int, bold: bool = False, serif: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(max(1, pixels))
    font.setBold(bold)
    if serif:
        font.setFamilies(SERIFS)
    return font


class _ToPixels(NamedTuple):
    """The map from a plot's values to its pixels. The origins are the values at pixel 0."""

    x_origin: float
    x_scale: float
    y_origin: float
    y_scale: float

    def __call__(self, x: Array, y: Array) -> Array:
        """Values as points of shape (*y.shape, 2)."""
        points = np.empty((*y.shape, 2))
        points[..., 0] = (x - self.x_origin) * self.x_scale
        points[..., 1] = (y - self.y_origin) * self.y_scale
        np.maximum(points, -_FAR, out=points)
        return np.minimum(points, _FAR, out=points)


@lru_cache(maxsize=32)
def _segments(mark: Curve, to_pixels: _ToPixels, width: float) -> list[Array]:
    """The (n, 4) ends of the segments of each line. They are kept for a mark that stays, such as the truth."""
    lines = simplified(to_pixels(mark.x, mark.y).reshape(-1, mark.y.shape[-1], 2))
    if mark.dashed:
        segments = [dashes(line, width) for line in lines]
    else:
        segments = list(np.concatenate([lines[:, :-1], lines[:, 1:]], axis=-1))
    if math.isnan(lines.sum()):
        return [ends[np.isfinite(ends.sum(axis=1))] for ends in segments]
    return segments


class Brush:
    """Paints marks into a rectangle.

    Parameters
    ----------
    painter
        An active painter.
    area
        The rectangle, in the painter's pixels.
    spans
        The ranges of x and of y that the rectangle shows.
    look
        The colours and sizes.
    """

    def __init__(self, painter: QPainter, area: QRectF, spans: tuple[Span, Span], look: Look) -> None:
        self._painter = painter
        self._area = area
        self._look = look
        self._theme = look.theme
        self._ratio = painter.device().devicePixelRatioF()
        (x_low, x_high), (y_low, y_high) = spans
        x_scale = area.width() / (x_high - x_low)
        y_scale = -area.height() / (y_high - y_low)
        self._to_pixels = _ToPixels(x_low - area.left() / x_scale, x_scale, y_low - area.bottom() / y_scale, y_scale)

    def pixel_x(self, x: float) -> float:
        """Return how many pixels from the left a value of x lies."""
        return (x - self._to_pixels.x_origin) * self._to_pixels.x_scale

    def pixel_y(self, y: float) -> float:
        """Return how many pixels from the top a value of y lies."""
        return (y - self._to_pixels.y_origin) * self._to_pixels.y_scale

    def paint(self, mark: Mark) -> None:
        """Paint a mark of any kind."""
        PAINTERS[type(mark)](self, mark)

    def _line_width(self, mark: Mark) -> float:
        return max(LINE_WIDTH * mark.size * self._look.scale, _THINNEST_LINE)

    def _curve(self, mark: Curve) -> None:
        """Drawn as separate segments, which is several times quicker than stroking a path."""
        count = mark.y.shape[-1]
        if count < 2 or not mark.y.size:
            return
        # Hairlines have a much quicker rasteriser, and a jagged curve reads better as one.
        hairline = count > _JAGGED and self._look.scale == 1
        width = 1 / self._ratio if hairline else self._line_width(mark)
        for number, segments in enumerate(_segments(mark, self._to_pixels, width)):
            self._painter.setPen(pen_of(self._theme.colour(mark, number), mark.opacity, width, False))
            draw_lines(self._painter, segments)

    def _band(self, mark: Band) -> None:
        if len(mark.x) < 2:
            return
        x = np.concatenate([mark.x, mark.x[::-1]])
        y = np.concatenate([mark.low, mark.high[::-1]])
        painter = self._painter
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour_of(self._theme.colour(mark), mark.opacity))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(mark.x) <= _JAGGED)
        painter.drawPolygon(polygon_of(self._to_pixels(x, y)))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _dots(self, mark: Dots) -> None:
        count = len(mark.x)
        if not count:
            return
        theme = self._theme
        diameter = round(DOT_DIAMETER * mark.size * self._look.scale, 1)
        colours = min(len(theme.series), count) if mark.role is Role.SERIES else 1
        stamps = [
            stamp_of(theme.colour(mark, number), theme.paper, mark.shape, diameter, self._ratio)
            for number in range(colours)
        ]
        side = stamps[0].width()
        scale = 1 / self._ratio
        # Each row holds the centre, the rectangle to copy, the two scales, the rotation and the opacity.
        fragments = np.empty((count, 10))
        fragments[:, :2] = self._to_pixels(mark.x, mark.y)
        fragments[:, 2:] = (0, 0, side, side, scale, scale, 0, mark.opacity)
        for number, stamp in enumerate(stamps):
            draw_fragments(self._painter, fragments[number::colours], stamp)

    def _intervals(self, mark: Intervals) -> None:
        ends = np.concatenate([self._to_pixels(mark.x0, mark.y0), self._to_pixels(mark.x1, mark.y1)], axis=1)
        self._painter.setPen(pen_of(self._theme.colour(mark), mark.opacity, self._line_width(mark), mark.dashed))
        draw_lines(self._painter, ends)

    def _field(self, mark: Field) -> None:
        rows, columns = mark.values.shape
        (corner_x, corner_y), (first_x, first_y), (second_x, second_y) = mark.frame.tolist()
        _, x_scale, _, y_scale = self._to_pixels
        cell_edges = (
            first_x * x_scale / columns,
            first_y * y_scale / columns,
            second_x * x_scale / rows,
            second_y * y_scale / rows,
        )
        cell_size = max(map(abs, cell_edges))
        if not cell_size < _FAR:
            return
        image = image_of(mark.values, mark.opacity, self._theme.colour(mark))
        place = QTransform(*cell_edges, self.pixel_x(corner_x), self.pixel_y(corner_y))
        slanted = first_y or second_x
        if slanted or cell_size > _LARGEST_SHARP_CELL:
            self._smooth_image(image, place)
        else:
            draw_image(self._painter, image, place, smooth=False)

    def _smooth_image(self, image: QImage, place: QTransform) -> None:
        area = abs(place.determinant()) * image.width() * image.height()
        visible = place.mapRect(QRectF(image.rect())).intersected(self._area).toAlignedRect()
        if min(area, visible.width() * visible.height()) > _FULL_RESOLUTION_AREA:
            grain = 2 if area < _HALF_RESOLUTION_AREA else 3
            draw_blocks(self._painter, _resampled(image, place, visible, grain), visible.topLeft(), grain)
        else:
            draw_image(self._painter, image, place, smooth=True)

    def _text(self, mark: Text) -> None:
        area = self._area
        anchor_x, anchor_y = mark.anchor
        flags = int(Qt.AlignmentFlag.AlignHCenter if anchor_x == 0.5 else Qt.AlignmentFlag.AlignLeft)
        if mark.formula:
            font = _font(round(FORMULA_EM * mark.size * min(area.width(), 2 * area.height())), serif=True)
            flags |= int(Qt.TextFlag.TextDontClip)
        else:
            font = self._look.font(mark.size)
            flags |= int(Qt.TextFlag.TextWordWrap)
        room = QRectF(0, 0, area.width() * _TEXT_WIDTH, area.height())
        box = QFontMetricsF(font).boundingRect(room, flags, mark.text)
        left = area.left() + mark.x * area.width() - anchor_x * box.width()
        top = area.bottom() - mark.y * area.height() - (1 - anchor_y) * box.height()
        box.moveTo(left, top)
        if not mark.formula:
            self._painter.fillRect(box.adjusted(*_BACKING_PADDING), colour_of(self._theme.paper, _BACKING_OPACITY))
        self._painter.setFont(font)
        self._painter.setPen(colour_of(self._theme.colour(mark), mark.opacity))
        self._painter.drawText(box, flags, mark.text)


def _resampled(image: QImage, place: QTransform, box: QRect, grain: int) -> QImage:
    """The part of a placed image within `box`, smoothed onto squares of `grain` pixels."""
    coarse = QImage(box.width() // grain + 1, box.height() // grain + 1, image.format())
    coarse.fill(0)
    enlarge = QTransform(grain, 0, 0, grain, box.left(), box.top())
    shrink, _ = enlarge.inverted()
    with QPainter(coarse) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        draw_image(painter, image, place * shrink, smooth=True)
    return coarse


PAINTERS: dict[type[Mark], Callable[[Brush, Any], None]] = {
    Curve: Brush._curve,
    Band: Brush._band,
    Dots: Brush._dots,
    Intervals: Brush._intervals,
    Field: Brush._field,
    Text: Brush._text,
}
"""How each kind of mark is painted."""
