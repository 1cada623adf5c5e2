"""From NumPy arrays in pixels to what Qt paints quickly."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap, QPolygonF, QTransform

from bayescope.arrays import Array
from bayescope.scene.theme import DASHES

_OUTLINE = 1.3  # pixels, of a hollow shape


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


LINES, FRAGMENTS = _Buffer(QLineF, 4), _Buffer(QPainter.PixmapFragment, 10)


@lru_cache(maxsize=512)
def colour_of(name: str, opacity: float = 1.0) -> QColor:
    colour = QColor(name)
    colour.setAlphaF(opacity)
    return colour


@lru_cache(maxsize=256)
def pen_of(name: str, opacity: float, width: float, dashed: bool) -> QPen:
    pen = QPen(colour_of(name, opacity), width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashed:
        pen.setDashPattern(DASHES)
    return pen


@lru_cache(maxsize=128)
def stamp_of(name: str, paper: str, shape: str, diameter: float, ratio: float) -> QPixmap:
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
        elif shape == "square":
            pen = QPen(QColor(name), _OUTLINE)
            pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
            painter.setPen(pen)
            painter.drawRect(QRectF(-radius, -radius, diameter, diameter))
        elif shape == "ring":
            painter.setPen(QPen(QColor(name), _OUTLINE))
            painter.drawEllipse(QPointF(), radius, radius)
        else:
            painter.setPen(QPen(QColor(paper), min(1.0, diameter / 8)))
            painter.setBrush(QColor(name))
            painter.drawEllipse(QPointF(), radius, radius)
    return pixmap


@lru_cache(maxsize=16)
def _shades(name: str) -> Array:
    """Premultiplied ARGB for 256 opacities of a colour."""
    colour, alpha = QColor(name), np.arange(256, dtype=np.uint32)
    red, green, blue = (alpha * part // 255 for part in (colour.red(), colour.green(), colour.blue()))
    shades: Array = alpha << 24 | red << 16 | green << 8 | blue
    return shades


def image_of(values: Array, opacity: float, colour: str) -> QImage:
    image = QImage(values.shape[1], values.shape[0], QImage.Format.Format_ARGB32_Premultiplied)
    pixels = np.frombuffer(image.bits(), np.uint32).reshape(values.shape)
    _shades(colour).take((values * (255 * opacity)).astype(np.uint8), out=pixels, mode="clip")
    return image


def draw_image(painter: QPainter, image: QImage, place: QTransform, smooth: bool) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    painter.setTransform(place, True)
    painter.drawImage(0, 0, image)
    painter.restore()


def polygon_of(points: Array) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(points))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = points
    return polygon


def simplified(points: Array) -> Array:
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


def dashes(line: Array, width: float) -> Array:
    """The (n, 4) ends of dashes along an (n, 2) line."""
    path = line.view(complex)[:, 0]
    along = np.concatenate([[0.0], np.fmax(np.abs(path[1:] - path[:-1]), 0.0).cumsum()])  # a break has no length
    period = max(sum(DASHES) * width, along[-1] / 4000)
    places = np.arange(0.0, along[-1], period)[:, None] + (0.0, period * DASHES[0] / sum(DASHES))
    return np.asarray(np.interp(places, along, path).view(float))
