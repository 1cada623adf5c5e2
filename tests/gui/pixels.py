"""Reading the pixels that either renderer paints, and a specimen of each kind of mark."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image, ImageColor
from PySide6.QtGui import QImage

from bayescope.export.drawing import Drawing
from bayescope.export.matplotlib_lock import matplotlib_lock
from bayescope.export.sheets import FigureSheet
from bayescope.export.style import FigureStyle
from bayescope.scene.marks import Axis, Band, Curve, Dots, Field, Intervals, Panel, Role
from bayescope.scene.theme import THEMES
from bayescope_gui.plots.painting import Look

LIGHT = THEMES["light"]
# The ranges differ and are off centre, so that a swapped or flipped axis shows.
EMPTY = Panel("test", "", Axis("x", "", (10.0, 30.0)), Axis("y", "", (-1.0, 4.0)), ())
ZOOM = 3
"""Pixels of a picture for each pixel of the theme's sizes, so that thin lines have a pure middle."""


def rgb(colour):
    return np.array(ImageColor.getrgb(colour), float)


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3].astype(float)


class Picture:
    """The pixels of a panel's plot area, read at data coordinates."""

    def __init__(self, pixels, panel, theme=LIGHT):
        self.pixels = pixels
        self.panel = panel
        self.theme = theme
        height, width, _ = pixels.shape
        self.x = np.interp(np.arange(width) + 0.5, (0, width), panel.x.span)
        self.y = np.interp(np.arange(height) + 0.5, (0, height), panel.y.span[::-1])

    def at(self, x, y, right=0.0, up=0.0):
        """The colour at a point, or some pixels of the theme's sizes away from it."""
        column = np.abs(self.x - x).argmin() + round(right * ZOOM)
        row = np.abs(self.y - y).argmin() - round(up * ZOOM)
        return self.pixels[row, column]

    def shows(self, colour, x, y, right=0.0, up=0.0, opacity=1.0):
        blend = opacity * rgb(colour) + (1 - opacity) * rgb(self.theme.paper)
        return np.abs(self.at(x, y, right, up) - blend).max() <= 4

    def blank(self, x, y, right=0.0, up=0.0):
        return self.shows(self.theme.paper, x, y, right, up)

    def cover(self, colour):
        """How much of each pixel this colour covers, from 0 to 1, if there is no other on the paper."""
        ink = rgb(colour) - rgb(self.theme.paper)
        return (self.pixels - rgb(self.theme.paper)) @ ink / (ink @ ink)

    def extent(self, colour):
        """The left, bottom, right and top of what has this colour, as shares of the plot."""
        rows, columns = np.nonzero(self.cover(colour) > 0.5)
        height, width, _ = self.pixels.shape
        return np.array(
            [columns.min() / width, 1 - rows.max() / height, columns.max() / width, 1 - rows.min() / height]
        )


def widget_pixels(layer, panel, theme):
    layer.present(panel, Look(THEMES[theme]))
    image = QImage(layer.size() * ZOOM, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ZOOM)
    layer.render(image)
    return pixels_of(image)


def file_pixels(panel, theme, box_in):
    """The pixels within the box that `box_in` finds in the figure's layout."""
    sheet = FigureSheet((panel,))
    style = FigureStyle(width=5, height=4, theme=theme)
    with matplotlib_lock():
        layout = Drawing([sheet], style).layout
        dots_per_point = ZOOM / layout.pixel
        png = Drawing([sheet], replace(style, dpi=72 * dots_per_point)).png(sheet)
    box = box_in(layout)
    edges = np.array([box.left, layout.height - box.top, box.right, layout.height - box.bottom]) * dots_per_point
    return np.array(Image.open(io.BytesIO(png)).convert("RGB").crop(edges.round().tolist()), float)


def values(*numbers):
    return np.array(numbers, float)


def level_line(kind, **style):
    """A line along y = 3, from x = 12 to 28."""
    if kind is Curve:
        return Curve(np.linspace(12, 28, 9), np.full(9, 3.0), role=Role.AFTER, **style)
    return Intervals(values(12), values(3), values(28), values(3), role=Role.AFTER, **style)


BLUE = LIGHT.roles[Role.AFTER]
ORANGE = LIGHT.roles[Role.NEWEST]
SPECIMENS = {
    "curve": level_line(Curve, size=2),
    "intervals": level_line(Intervals, size=2),
    "band": Band(values(12, 28), values(2, 2), values(3.5, 3.5), role=Role.AFTER),
    "dots": Dots(values(15), values(3), role=Role.AFTER),
    "field": Field(np.ones((4, 4)), np.array([(12.0, 2.0), (8.0, 0.0), (0.0, 1.5)]), role=Role.AFTER),
}
"""One mark of each kind, all of which cover the point (15, 3)."""
