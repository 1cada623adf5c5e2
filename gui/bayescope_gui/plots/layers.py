"""The parts of a plot. Each is repainted only when what it shows has changed."""

from dataclasses import replace
from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QGraphicsItem, QWidget

from bayescope.scene.marks import Axis, Band, Curve, Dots, Field, Intervals, Mark, Panel, Role
from bayescope_gui.plots.painting import Brush, Look
from bayescope_gui.plots.primitives import colour_of

LEGEND_FONT, TITLE_FONT = 0.92, 1.12
_UNIT = ((0.0, 1.0), (0.0, 1.0))
_STYLE = ("label", "role", "series", "shape", "dashed")
"""The fields of a mark that tell its legend entry from another."""


class _Layer(QWidget):
    """An opaque widget. Unlike an item of the graphics scene, it is painted without anything beneath it."""

    shown: Panel
    look: Look
    _key: object = None

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def key(self, panel: Panel) -> object:
        return panel

    def paint(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour_of(self.look.theme.paper))
            self.paint(painter, QRectF(self.rect()))

    def present(self, panel: Panel, look: Look) -> None:
        self.shown, self.look = panel, look
        if (key := (self.key(panel), look)) != self._key:
            self._key = key
            self.update()


class Canvas(_Layer):
    """The grid and the marks."""

    def paint(self, painter: QPainter, area: QRectF) -> None:
        panel = self.shown
        brush = Brush(painter, area, (panel.x.span, panel.y.span), self.look)
        painter.setPen(colour_of(self.look.theme.grid))
        across, down = (
            (round(brush.across(x)) for x, _ in panel.x.ticks),
            (round(brush.down(y)) for y, _ in panel.y.ticks),
        )
        painter.drawLines(
            [*(QLineF(x, 0, x, area.height()) for x in across), *(QLineF(0, y, area.width(), y) for y in down)]
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark in panel.marks:
            brush.paint(mark)


class Title(_Layer):
    def key(self, panel: Panel) -> object:
        return panel.title

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.setFont(self.look.font(TITLE_FONT, bold=True))
        painter.setPen(colour_of(self.look.theme.ink))
        text, room = self.shown.title, int(area.width())
        if len(text) * painter.font().pixelSize() > room:
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        painter.drawText(area, int(Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextSingleLine), text)


def _specimens(mark: Mark) -> list[Mark]:
    """A mark of the same look, in the unit square."""
    ends, middle = np.array([0.05, 0.95]), np.array([0.5])
    if isinstance(mark, Dots):
        several = mark.role is Role.SERIES and len(mark.x) > 1
        return [
            replace(
                mark,
                x=np.array([0.25, 0.75]) if several else middle,
                y=middle.repeat(1 + several),
                size=min(mark.size, 1.2),
            )
        ]
    if isinstance(mark, Curve):
        several = mark.role is Role.SERIES and mark.y.ndim > 1
        return [replace(mark, x=ends, y=np.outer([0.3, 0.5, 0.7] if several else middle, [1, 1]))]
    if isinstance(mark, Intervals):
        return [replace(mark, x0=ends[:1], y0=middle, x1=ends[1:], y1=middle)]
    opacity = mark.opacity * (0.7 if isinstance(mark, Field) else 1.0)
    return [Band(ends, np.full(2, 0.15), np.full(2, 0.85), role=mark.role, series=mark.series, opacity=opacity)]


def legend_places(panel: Panel, look: Look, width: float) -> list[tuple[float, int, float]]:
    """The left edge, row and text width of each entry, flowing from row to row."""
    metrics, key, gap = QFontMetricsF(look.font(LEGEND_FONT)), 21 * look.scale, 10 * look.scale
    places, left, row = [], 0.0, 0
    for mark in panel.legend:
        text = min(metrics.horizontalAdvance(mark.label) + 1, width - key)
        if left and left + key + text > width:
            left, row = 0.0, row + 1
        places.append((left, row, text))
        left += key + text + gap
    return places


class Legend(_Layer):
    """A strip above the plot, where it can cover no data."""

    def key(self, panel: Panel) -> object:
        return tuple((type(mark), *(getattr(mark, name, None) for name in _STYLE)) for mark in panel.legend)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        look, height = self.look, 15 * self.look.scale
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(look.font(LEGEND_FONT))
        for mark, (left, row, width) in zip(
            self.shown.legend, legend_places(self.shown, look, area.width()), strict=True
        ):
            for specimen in _specimens(mark):
                Brush(painter, QRectF(left, row * height, 17 * look.scale, height), _UNIT, look).paint(specimen)
            painter.setPen(colour_of(look.theme.faint_ink))
            text = QFontMetricsF(painter.font()).elidedText(
                " ".join(mark.label.split()), Qt.TextElideMode.ElideRight, width + 1
            )
            painter.drawText(QPointF(left + 21 * look.scale, (row + 0.78) * height), text)


class Ruler(pg.AxisItem):
    """An axis that shows the scene's ticks, leaving out labels that would touch."""

    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._look: Look | None = None
        self._shown: tuple[Axis, QRectF] | None = None

    def present(self, axis: Axis, look: Look, area: QRectF) -> None:
        if (axis, area) == self._shown and look is self._look:
            return
        upright, metrics = self.orientation == "left", QFontMetricsF(look.font())
        length = area.height() if upright else area.width()
        if look is not self._look:
            self.setPen(look.theme.faint_ink)
            self.setTextPen(look.theme.faint_ink)
            self.setStyle(tickFont=look.font(LEGEND_FONT), hideOverlappingLabels=False, tickTextOffset=3, tickAlpha=255)
            self.label.setFont(look.font())
        if look is not self._look or not self._shown or (self._shown[0].label, self._shown[1]) != (axis.label, area):
            label = metrics.elidedText(axis.label, Qt.TextElideMode.ElideRight, length + 20)
            self.setLabel(escape(label), **{"color": look.theme.ink, "white-space": "pre"})
            (self.setWidth if upright else self.setHeight)(area.width() if upright else area.height())
            self.setGeometry(area)
            self.resizeEvent()  # which centres the label; a new text alone does not
        self._look, self._shown, ticks = look, (axis, area), list(axis.ticks)
        if len(ticks) > 1:
            room = (
                metrics.height()
                if upright
                else max(metrics.horizontalAdvance(text) for _, text in ticks) * LEGEND_FONT + 6
            )
            gap = float(np.diff([place for place, _ in ticks]).min()) / (axis.span[1] - axis.span[0]) * length
            ticks = ticks[:: int(room / max(gap, 1.0)) + 1]
        self.setRange(*axis.span)
        self.setTicks([ticks])
