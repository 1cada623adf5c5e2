"""From NumPy arrays in pixels to what Qt paints quickly."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap, QTransform

from bayescope.arrays import Array
from bayescope.scene.theme import DASHES

# In pixels.
_OUTLINE_WIDTH = 1.3
_WIDEST_RIM = 1.0
_STAMP_PADDING = 5
_TOLERANCE = 0.2
"""How far a simplified curve may stray."""

# As shares of a dot's diameter. Halos and rims have the paper's colour, and set a dot off from what lies behind it.
_CROSS_WIDTH = 1 / 6
_CROSS_HALO_WIDTH = 1 / 3
_RIM_WIDTH = 1 / 8

_FEWEST_TO_SIMPLIFY = 5
_LEAST_BEND = 1e-9
_MOST_DASHES = 4000
"""A line that runs far off the plot gets longer dashes, not more."""


@lru_cache(maxsize=512)
def colour_of(name: str, opacity: float = 1.0) -> QColor:
    """Return a colour such as "#0072b2" at an opacity from 0 to 1. The result is shared: do not change it."""
    colour = QColor(name)
    colour.setAlphaF(opacity)
    return colour


@lru_cache(maxsize=256)
def pen_of(colour: str, opacity: float, width: float, dashed: bool) -> QPen:
    """Return a pen with flat ends, `width` pixels wide. The result is shared: do not change it."""
    pen = QPen(colour_of(colour, opacity), width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashed:
        pen.setDashPattern(DASHES)
    return pen


@lru_cache(maxsize=128)
def stamp_of(colour: str, paper: str, shape: str, diameter: float, ratio: float) -> QPixmap:
    """Return a picture of one dot, to be copied wherever there is one.

    Parameters
    ----------
    colour, paper
        The colours of the dot and of its rim.
    shape
        One of the shapes of `Dots`.
    diameter
        In logical pixels.
    ratio
        Device pixels for each logical pixel.
    """
    side = int((diameter + _STAMP_PADDING) * ratio) | 1  # odd, so that there is a middle pixel
    radius = diameter / 2
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        if shape == "cross":
            arms = [QLineF(-radius, 0, radius, 0), QLineF(0, -radius, 0, radius)]
            painter.setPen(QPen(QColor(paper), diameter * _CROSS_HALO_WIDTH))
            painter.drawLines(arms)
            painter.setPen(QPen(QColor(colour), diameter * _CROSS_WIDTH))
            painter.drawLines(arms)
        elif shape == "square":
            pen = QPen(QColor(colour), _OUTLINE_WIDTH)
            pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
            painter.setPen(pen)
            painter.drawRect(QRectF(-radius, -radius, diameter, diameter))
        elif shape == "ring":
            painter.setPen(QPen(QColor(colour), _OUTLINE_WIDTH))
            painter.drawEllipse(QPointF(), radius, radius)
        else:
            painter.setPen(QPen(QColor(paper), min(_WIDEST_RIM, diameter * _RIM_WIDTH)))
            painter.setBrush(QColor(colour))
            painter.drawEllipse(QPointF(), radius, radius)
    return pixmap


@lru_cache(maxsize=16)
def _shades(name: str) -> Array:
    """Premultiplied ARGB for 256 opacities of a colour."""
    colour = QColor(name)
    alpha = np.arange(256, dtype=np.uint32)
    red, green, blue = (alpha * part // 255 for part in (colour.red(), colour.green(), colour.blue()))
    shades: Array = alpha << 24 | red << 16 | green << 8 | blue
    return shades


def image_of(values: Array, opacity: float, colour: str) -> QImage:
    """Return an image of one colour whose opacity is `opacity` times `values`, a (height, width) array from 0 to 1."""
    height, width = values.shape
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    pixels = np.frombuffer(image.bits(), np.uint32).reshape(values.shape)
    alphas = (values * (255 * opacity)).astype(np.uint8)
    _shades(colour).take(alphas, out=pixels, mode="clip")
    return image


def draw_image(painter: QPainter, image: QImage, place: QTransform, smooth: bool) -> None:
    """Draw an image through `place`, which maps its pixels to the painter's. `smooth` interpolates between them."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    painter.setTransform(place, True)
    painter.drawImage(0, 0, image)
    painter.restore()


def draw_blocks(painter: QPainter, image: QImage, corner: QPoint, side: int) -> None:
    """Draw each pixel of an image as a square of `side` pixels. NumPy repeats them faster than Qt scales."""
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    blocks = pixels.repeat(side, axis=1).repeat(side, axis=0)
    painter.drawImage(corner, QImage(blocks.data, side * image.width(), side * image.height(), image.format()))


def simplified(points: Array) -> Array:
    """Return (curves, n, 2) points without those that lie within a fifth of a pixel of the line through the rest."""
    count = points.shape[1]
    if count < _FEWEST_TO_SIMPLIFY:
        return points
    steps = points[:, 1:] - points[:, :-1]
    bend = float(np.abs(steps[:, 1:] - steps[:, :-1]).max())
    # A chord over k steps strays by k² bend / 8. A broken curve's bend is NaN, and it keeps every point.
    longest_chord = (8 * _TOLERANCE / max(bend, _LEAST_BEND)) ** 0.5
    if not longest_chord > 2:
        return points
    stride = min(int(longest_chord), count)
    return points.take([*range(0, count - 1, stride), count - 1], axis=1)


def dashes(line: Array, width: float) -> Array:
    """Return the (n, 4) ends of the dashes along a line of (m, 2) points that is `width` pixels wide."""
    dash, gap = DASHES
    path = line.view(complex)[:, 0]
    steps = np.fmax(np.abs(path[1:] - path[:-1]), 0.0)  # a break has no length
    distances = np.concatenate([[0.0], steps.cumsum()])
    period = max((dash + gap) * width, distances[-1] / _MOST_DASHES)
    starts = np.arange(0.0, distances[-1], period)
    ends = starts[:, None] + (0.0, period * dash / (dash + gap))
    if math.isnan(line.sum()):
        # A dash stops short of a break, or it would bridge it.
        breaks = np.append(distances[np.isnan(path)], np.inf)
        ends[:, 1] = np.minimum(ends[:, 1], breaks[np.searchsorted(breaks, starts, "right")] - _TOLERANCE)
    return np.asarray(np.interp(ends, distances, path).view(float))
