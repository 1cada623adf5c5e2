"""Marks as pixels. Nothing here knows what a mark means."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter, QTransform

from bayescope.arrays import Array, Span
from bayescope.scene.marks import FORMULA_EM, Band, Curve, Dots, Field, Intervals, Mark, Role, Text
from bayescope.scene.theme import DOT_DIAMETER, FONT_SIZE, LINE_WIDTH, Theme
from bayescope_gui.plots.primitives import (
    FRAGMENTS,
    LINES,
    colour_of,
    dashes,
    draw_image,
    image_of,
    pen_of,
    polygon_of,
    simplified,
    stamp_of,
)

_FAR = 20_000.0  # pixels; Qt's rasteriser overflows not far beyond
_JAGGED = 250  # only curves with many waves have more points than this


@dataclass(frozen=True, eq=False)
class Look:
    """A theme at a size. `scale` is 1, or more for a projector."""

    theme: Theme
    scale: float = 1.0

    def font(self, size: float = 1.0, bold: bool = False) -> QFont:
        return _font(round(FONT_SIZE * self.scale * size), bold)


@lru_cache(maxsize=64)
def _font(pixels: int, bold: bool = False, serif: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(max(1, pixels))
    font.setBold(bold)
    if serif:
        font.setFamilies(["STIX Two Text", "Cambria", "DejaVu Serif", "serif"])
    return font


class Brush:
    """Paints marks into a rectangle that shows the given ranges."""

    def __init__(self, painter: QPainter, area: QRectF, spans: tuple[Span, Span], look: Look) -> None:
        self.painter, self.area, self.look, self.theme = painter, area, look, look.theme
        self._ratio = painter.device().devicePixelRatioF()
        (x0, x1), (y0, y1) = spans
        self._dx, self._dy = area.width() / (x1 - x0), -area.height() / (y1 - y0)
        self._x0, self._y0 = x0 - area.left() / self._dx, y0 - area.bottom() / self._dy

    def across(self, x: float) -> float:
        return (x - self._x0) * self._dx

    def down(self, y: float) -> float:
        return (y - self._y0) * self._dy

    def _pixels(self, x: Array, y: Array) -> Array:
        """Of shape (*y.shape, 2)."""
        points = np.empty((*y.shape, 2))
        points[..., 0], points[..., 1] = (x - self._x0) * self._dx, (y - self._y0) * self._dy
        return np.minimum(np.maximum(points, -_FAR, out=points), _FAR, out=points)

    def paint(self, mark: Mark) -> None:
        PAINTERS[type(mark)](self, mark)

    def _width(self, mark: Mark) -> float:
        return max(LINE_WIDTH * mark.size * self.look.scale, 1.15)

    def curve(self, mark: Curve) -> None:
        """Drawn as separate segments, which is several times quicker than stroking a path."""
        count = mark.y.shape[-1]
        if count < 2 or not mark.y.size:
            return
        points = simplified(self._pixels(mark.x, mark.y).reshape(-1, count, 2))
        ends = np.concatenate([points[:, :-1], points[:, 1:]], axis=-1)
        broken = math.isnan(points.sum())
        # Hairlines have a much quicker rasteriser, and a jagged curve reads better as one.
        hairline = count > _JAGGED and self.look.scale == 1
        width = 1 / self._ratio if hairline else self._width(mark)
        for number, (line, whole) in enumerate(zip(points, ends, strict=True)):
            self.painter.setPen(pen_of(self.theme.colour(mark, number), mark.opacity, width, False))
            segments = dashes(line, width) if mark.dashed else whole
            LINES.draw(segments[np.isfinite(segments.sum(axis=1))] if broken else segments, self.painter.drawLines)

    def band(self, mark: Band) -> None:
        if len(mark.x) < 2:
            return
        outline = self._pixels(np.concatenate([mark.x, mark.x[::-1]]), np.concatenate([mark.low, mark.high[::-1]]))
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour_of(self.theme.colour(mark), mark.opacity))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(mark.x) <= _JAGGED)
        self.painter.drawPolygon(polygon_of(outline))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def dots(self, mark: Dots) -> None:
        ratio, diameter = self._ratio, round(DOT_DIAMETER * mark.size * self.look.scale, 1)
        colours = min(len(self.theme.series) if mark.role is Role.SERIES else 1, len(mark.x))
        stamps = [
            stamp_of(self.theme.colour(mark, k), self.theme.paper, mark.shape, diameter, ratio) for k in range(colours)
        ]
        fragments, side = np.empty((len(mark.x), 10)), stamps[0].width() if stamps else 0
        fragments[:, :2] = self._pixels(mark.x, mark.y)
        fragments[:, 2:] = 0, 0, side, side, 1 / ratio, 1 / ratio, 0, mark.opacity
        for number, stamp in enumerate(stamps):
            FRAGMENTS.draw(fragments[number::colours], self.painter.drawPixmapFragments, stamp)

    def intervals(self, mark: Intervals) -> None:
        self.painter.setPen(pen_of(self.theme.colour(mark), mark.opacity, self._width(mark), mark.dashed))
        ends = np.concatenate([self._pixels(mark.x0, mark.y0), self._pixels(mark.x1, mark.y1)], axis=1)
        LINES.draw(ends, self.painter.drawLines)

    def field(self, mark: Field) -> None:
        height, width = mark.values.shape
        (x, y), first, second = mark.frame.tolist()
        edges = (
            first[0] * self._dx / width,
            first[1] * self._dy / width,
            second[0] * self._dx / height,
            second[1] * self._dy / height,
        )
        if not max(map(abs, edges)) < _FAR:
            return
        image = image_of(mark.values, mark.opacity, self.theme.colour(mark))
        place = QTransform(*edges, self.across(x), self.down(y))
        # Smoothing costs by the pixel. Small upright cells need none, and a large field gets it at a smaller size.
        smooth = bool(first[1] or second[0]) or max(map(abs, edges)) > 4.5
        box = place.mapRect(QRectF(image.rect())).intersected(self.area).toAlignedRect()
        if smooth and min(abs(place.determinant()) * width * height, box.width() * box.height()) > 60_000:
            grain = 2 if abs(place.determinant()) * width * height < 200_000 else 3
            small = QImage(box.width() // grain + 1, box.height() // grain + 1, image.format())
            small.fill(0)
            enlarged = QTransform(grain, 0, 0, grain, box.left(), box.top())
            with QPainter(small) as painter:
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
                draw_image(painter, image, place * enlarged.inverted()[0], smooth=True)
            image, place, smooth = small, enlarged, False
        draw_image(self.painter, image, place, smooth)

    def text(self, mark: Text) -> None:
        area, font = self.area, self.look.font(mark.size)
        flags = Qt.AlignmentFlag.AlignHCenter if mark.anchor[0] == 0.5 else Qt.AlignmentFlag.AlignLeft
        if mark.formula:
            font = _font(round(FORMULA_EM * mark.size * min(area.width(), 2 * area.height())), serif=True)
        options = int(flags) | int(Qt.TextFlag.TextDontClip if mark.formula else Qt.TextFlag.TextWordWrap)
        box = QFontMetricsF(font).boundingRect(QRectF(0, 0, area.width() * 0.96, area.height()), options, mark.text)
        box.moveTo(
            area.left() + mark.x * area.width() - mark.anchor[0] * box.width(),
            area.bottom() - mark.y * area.height() - (1 - mark.anchor[1]) * box.height(),
        )
        if not mark.formula:
            self.painter.fillRect(box.adjusted(-3, -1, 3, 1), colour_of(self.theme.paper, 0.85))
        self.painter.setFont(font)
        self.painter.setPen(colour_of(self.theme.colour(mark), mark.opacity))
        self.painter.drawText(box, options, mark.text)


PAINTERS: dict[type[Mark], Callable[[Brush, Any], None]] = {
    Curve: Brush.curve,
    Band: Brush.band,
    Dots: Brush.dots,
    Intervals: Brush.intervals,
    Field: Brush.field,
    Text: Brush.text,
}
