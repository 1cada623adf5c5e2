"""One panel on screen. It draws what it is given, and reports the mouse in the panel's own coordinates."""

import math
from typing import Protocol

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QNativeGestureEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsScene, QWidget

from bayescope.scene.context import Pointer
from bayescope.scene.marks import Panel
from bayescope_gui.plots.layers import LEGEND_FONT, Canvas, Legend, Ruler, Title, legend_places
from bayescope_gui.plots.painting import Look


class Mouse(Protocol):
    def press(self, plot: "Plot", event: QMouseEvent) -> None: ...
    def move(self, plot: "Plot", event: QMouseEvent) -> None: ...
    def release(self, plot: "Plot", event: QMouseEvent) -> None: ...
    def wheel(self, plot: "Plot", event: QWheelEvent) -> None: ...
    def pinch(self, plot: "Plot", event: QNativeGestureEvent) -> None: ...
    def leave(self) -> None: ...


class Plot(pg.GraphicsView):
    def __init__(self, panel: Panel, look: Look, mouse: Mouse, parent: QWidget) -> None:
        self.panel, self._look, self._mouse = panel, look, mouse
        self._layers: tuple[Title, Legend, Canvas] | None = None
        super().__init__(parent, background=look.theme.paper)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._layers, self._rulers = ((Title(self), Legend(self), Canvas(self)), (Ruler("bottom"), Ruler("left")))
        for item in self._rulers:
            self.addItem(item)
        self.area = QRectF(0, 0, 1, 1)
        """Where the data is drawn, in this widget's pixels."""
        self._room = (0.0, 0)
        self._measured: object = None
        self._placed: object = None
        self.present(panel, look)

    def sizeHint(self) -> QSize:
        return QSize(200, 150)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 100)

    def present(self, panel: Panel, look: Look) -> None:
        if look is not self._look:
            self.setBackground(look.theme.paper)
            self._room = (0.0, 0)
        if panel.title != self.accessibleName():
            self.setAccessibleName(panel.title)
        self.panel, self._look = panel, look
        if self._layers:
            for layer in self._layers:
                layer.present(panel, look)
            self._arrange(self._layers)

    def _arrange(self, layers: tuple[Title, Legend, Canvas]) -> None:
        panel, look, scale = self.panel, self._look, self._look.scale
        width, height = self.width(), self.height()
        if (measured := (panel.y.ticks, layers[1].key(panel), width, look)) != self._measured:
            # The margins only grow, so that the plot does not jump as labels and legend entries come and go.
            self._measured, metrics = measured, QFontMetricsF(look.font(LEGEND_FONT))
            labels = max([30 * scale, *(metrics.horizontalAdvance(text) for _, text in panel.y.ticks)])
            rows = 1 + max((row for _, row, _ in legend_places(panel, look, width - 24 * scale)), default=0)
            self._room = (max(self._room[0], labels), max(self._room[1], rows, 1 + (width < 620 * scale)))
        left = 8 if panel.bare else min(math.ceil(self._room[0] + 32 * scale), width // 2)
        top, bottom = (
            round((30 + 15 * self._room[1] * (not panel.bare)) * scale),
            4 if panel.bare else round(40 * scale),
        )
        self.area = QRectF(left, top, max(width - left - round(16 * scale), 10), max(height - top - bottom, 10))
        if (placed := (self.area, panel.x, panel.y, look, height)) == self._placed:
            return
        self._placed = placed
        layers[0].setGeometry(QRectF(12 * scale, 4 * scale, width - 24 * scale, 20 * scale).toRect())
        layers[1].setGeometry(QRectF(12 * scale, 24 * scale, width - 24 * scale, 15 * self._room[1] * scale).toRect())
        layers[1].setVisible(not panel.bare)
        layers[2].setGeometry(self.area.toRect())
        places = (
            QRectF(left, self.area.bottom(), self.area.width(), bottom - 4),
            QRectF(6, top, left - 6, self.area.height()),
        )
        for ruler, axis, place in zip(self._rulers, (panel.x, panel.y), places, strict=True):
            ruler.setVisible(not panel.bare)
            ruler.present(axis, look, place)

    def pointer_at(self, position: QPointF, pressed: bool = False) -> Pointer:
        (x_low, x_high), (y_low, y_high) = self.panel.x.span, self.panel.y.span
        dx, dy = (x_high - x_low) / self.area.width(), (y_high - y_low) / self.area.height()
        x, y = (x_low + (position.x() - self.area.left()) * dx, y_low + (self.area.bottom() - position.y()) * dy)
        links = self.panel.x.link, self.panel.y.link
        return Pointer(
            self.panel.name, dict(zip(links, (x, y), strict=True)), dict(zip(links, (dx, dy), strict=True)), pressed
        )

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._layers:
            self._room, self._measured = (0.0, 0), None
            self._arrange(self._layers)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._mouse.press(self, event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._mouse.press(self, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse.move(self, event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._mouse.release(self, event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._mouse.wheel(self, event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._mouse.pinch(self, event)
            event.accept()
            return True
        return bool(super().event(event))

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse.leave()
