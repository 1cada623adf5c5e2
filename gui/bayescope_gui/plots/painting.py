"""Marks as pixels. Nothing here knows what a mark means."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPixmap, QPolygonF, QTransform

from bayescope.arrays import Array, Span
from bayescope.scene.marks import FORMULA_EM, Band, Curve, Dots, Field, Intervals, Mark, Role, Text
from bayescope_gui.theme import DASHES, DOT_DIAMETER, FONT_SIZE, LINE_WIDTH, Theme

_FAR = 20_000.0  # pixels; Qt's rasteriser overflows not far beyond
_JAGGED = 250  # only curves with many waves have more points than this


class _Buffer:
    """Rows of numbers that Qt reads in place as its own structures, so that Python never loops over them."""

    def __init__(self, kind: type, fields: int) -> None:
        self._array = pg.Qt.internals.PrimitiveArray(kind, fields)
        self._array.resize(2048)
        self._rows, self._pointer = self._array.ndarray(), self._array.drawargs()[0]

    def draw(self, rows: Array, method: Callable[..., None], *rest: object) -> None:
        for start in range(0, len(rows), len(self._rows)):
            part = rows[start : start + len(self._rows)]
            self._rows[: len(part)] = part
            method(self._pointer, len(part), *rest)


_LINES, _FRAGMENTS = _Buffer(QLineF, 4), _Buffer(QPainter.PixmapFragment, 10)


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


@lru_cache(maxsize=512)
def colour_of(name: str, opacity: float = 1.0) -> QColor:
    colour = QColor(name)
    colour.setAlphaF(opacity)
    return colour


@lru_cache(maxsize=256)
def _pen(name: str, opacity: float, width: float, dashed: bool) -> QPen:
    pen = QPen(colour_of(name, opacity), width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashed:
        pen.setDashPattern(DASHES)
    return pen


@lru_cache(maxsize=128)
def _stamp(name: str, paper: str, shape: str, diameter: float, ratio: float) -> QPixmap:
    side = int((diameter + 5) * ratio) | 1
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        radius = diameter / 2
        if shape == "cross":
            for pen in (QPen(QColor(paper), diameter / 3), QPen(QColor(name), diameter / 6)):
                painter.setPen(pen)
                painter.drawLines([QLineF(-radius, 0, radius, 0), QLineF(0, -radius, 0, radius)])
        else:
            painter.setPen(QPen(QColor(name), 1.3) if shape == "ring" else QPen(QColor(paper), min(1.0, diameter / 8)))
            painter.setBrush(Qt.BrushStyle.NoBrush if shape == "ring" else QColor(name))
            painter.drawEllipse(QPointF(), radius, radius)
    return pixmap


@lru_cache(maxsize=16)
def _shades(name: str) -> Array:
    """Premultiplied ARGB for 256 opacities of a colour."""
    colour, alpha = QColor(name), np.arange(256, dtype=np.uint32)
    red, green, blue = (alpha * part // 255 for part in (colour.red(), colour.green(), colour.blue()))
    shades: Array = alpha << 24 | red << 16 | green << 8 | blue
    return shades


def _image(values: Array, opacity: float, colour: str) -> QImage:
    image = QImage(values.shape[1], values.shape[0], QImage.Format.Format_ARGB32_Premultiplied)
    pixels = np.frombuffer(image.bits(), np.uint32).reshape(values.shape)
    _shades(colour).take((values * (255 * opacity)).astype(np.uint8), out=pixels, mode="clip")
    return image


def _polygon(points: Array) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(points))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = points
    return polygon


def _simplified(points: Array) -> Array:
    """(curves, n, 2) points, without those within a fifth of a pixel of the line through the rest."""
    count = points.shape[1]
    if count < 5:
        return points
    steps = points[:, 1:] - points[:, :-1]
    bend = float(np.abs(steps[:, 1:] - steps[:, :-1]).max())
    if not bend < 0.4:
        return points
    stride = min(int((1.6 / max(bend, 1e-9)) ** 0.5), count)  # a chord over k steps strays k² bend / 8
    return points.take([*range(0, count - 1, stride), count - 1], axis=1)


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

    def _use_pen(self, mark: Curve | Intervals, number: int = 0, hairline: bool = False) -> None:
        width = 1 / self._ratio if hairline else max(LINE_WIDTH * mark.size * self.look.scale, 1.15)
        self.painter.setPen(_pen(self.theme.colour(mark, number), mark.opacity, width, mark.dashed))

    def curve(self, mark: Curve) -> None:
        count = mark.y.shape[-1]
        if count < 2 or not mark.y.size:
            return
        points = _simplified(self._pixels(mark.x, mark.y).reshape(-1, count, 2))
        ends = np.concatenate([points[:, :-1], points[:, 1:]], axis=-1)
        broken = math.isnan(points.sum())
        # Hairlines have a much quicker rasteriser, and a jagged curve reads better as one.
        hairline = count > _JAGGED and self.look.scale == 1
        for number, (line, segments) in enumerate(zip(points, ends, strict=True)):
            self._use_pen(mark, number, hairline)
            whole = np.isfinite(segments.sum(axis=1)) if broken else None
            if len(line) == 2 or not (mark.dashed or hairline):
                # Separate segments are several times quicker than a stroked path.
                _LINES.draw(segments if whole is None else segments[whole], self.painter.drawLines)
            elif whole is None:
                self.painter.drawPolyline(_polygon(line))
            else:
                path = pg.arrayToQPath(line[:, 0], line[:, 1], np.append(whole, False))
                self.painter.strokePath(path, self.painter.pen())

    def band(self, mark: Band) -> None:
        if len(mark.x) < 2:
            return
        outline = self._pixels(np.concatenate([mark.x, mark.x[::-1]]), np.concatenate([mark.low, mark.high[::-1]]))
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour_of(self.theme.colour(mark), mark.opacity))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(mark.x) <= _JAGGED)
        self.painter.drawPolygon(_polygon(outline))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def dots(self, mark: Dots) -> None:
        ratio, diameter = self._ratio, round(DOT_DIAMETER * mark.size * self.look.scale, 1)
        colours = min(len(self.theme.series) if mark.role is Role.SERIES else 1, len(mark.x))
        stamps = [
            _stamp(self.theme.colour(mark, k), self.theme.paper, mark.shape, diameter, ratio) for k in range(colours)
        ]
        fragments, side = np.empty((len(mark.x), 10)), stamps[0].width() if stamps else 0
        fragments[:, :2] = self._pixels(mark.x, mark.y)
        fragments[:, 2:] = 0, 0, side, side, 1 / ratio, 1 / ratio, 0, mark.opacity
        for number, stamp in enumerate(stamps):
            _FRAGMENTS.draw(fragments[number::colours], self.painter.drawPixmapFragments, stamp)

    def intervals(self, mark: Intervals) -> None:
        self._use_pen(mark)
        ends = np.concatenate([self._pixels(mark.x0, mark.y0), self._pixels(mark.x1, mark.y1)], axis=1)
        _LINES.draw(ends, self.painter.drawLines)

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
        # Upright cells of a few pixels need no smoothing, which costs several times as much.
        coarse = bool(first[1] or second[0]) or max(map(abs, edges)) > 4.5
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, coarse)
        self.painter.setTransform(QTransform(*edges, self.across(x), self.down(y)), True)
        self.painter.drawImage(0, 0, _image(mark.values, mark.opacity, self.theme.colour(mark)))
        self.painter.restore()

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
        self.painter.setPen(colour_of(self.theme.colour(mark)))
        self.painter.drawText(box, options, mark.text)


PAINTERS: dict[type[Mark], Callable[[Brush, Any], None]] = {
    Curve: Brush.curve,
    Band: Brush.band,
    Dots: Brush.dots,
    Intervals: Brush.intervals,
    Field: Brush.field,
    Text: Brush.text,
}
