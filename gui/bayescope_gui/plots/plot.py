"""One panel on screen. It draws what it is given, and reports the mouse in the panel's own coordinates."""

import math
from typing import Protocol

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QEnterEvent, QFontMetricsF, QMouseEvent, QNativeGestureEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from bayescope.scene.context import Pointer
from bayescope.scene.marks import Panel
from bayescope_gui.plots.enlarge import EnlargeButton
from bayescope_gui.plots.layers import LEGEND_ROW, Canvas, Legend, Title, legend_places
from bayescope_gui.plots.painting import SMALL_FONT, Look
from bayescope_gui.plots.pyqtgraph_adapter import AxisView
from bayescope_gui.plots.ruler import Ruler

# In pixels at normal scale.
_HEADER_INDENT = 12
"""On either side of the title and the legend."""
_TITLE_TOP = 4
_TITLE_HEIGHT = 20
_LEGEND_TOP = _TITLE_TOP + _TITLE_HEIGHT
_LEGEND_GAP = 6
_RIGHT_MARGIN = 16
_X_AXIS_HEIGHT = 40
_Y_LABEL_WIDTH = 32
"""The y axis without its tick labels."""
_LEAST_TICK_WIDTH = 30
_NARROW = 620
"""A narrower plot keeps room for two rows of legend from the start, since it will soon need them."""

# In pixels at any scale.
_BARE_LEFT_MARGIN = 8
_LEFT_EDGE = 6
_BOTTOM_EDGE = 4
_LEAST_SIDE = 10


class MouseHandler(Protocol):
    """What a plot passes its mouse events to."""

    def press(self, plot: "Plot", event: QMouseEvent) -> None:
        """Handle a button going down."""

    def move(self, plot: "Plot", event: QMouseEvent) -> None:
        """Handle a move, with or without a button held."""

    def release(self, plot: "Plot", event: QMouseEvent) -> None:
        """Handle a button coming up."""

    def wheel(self, plot: "Plot", event: QWheelEvent) -> None:
        """Handle a turn of the wheel."""

    def pinch(self, plot: "Plot", event: QNativeGestureEvent) -> None:
        """Handle a pinch on a trackpad."""

    def leave(self) -> None:
        """Handle the pointer leaving a plot."""


class Plot(AxisView):
    """A panel with its title, legend and axes.

    Attributes
    ----------
    enlarge_asked : Signal
        Emitted with the panel's name when the user wants it to fill the page, or no longer to.
    panel : Panel
        What is shown now, which may be a frame on the way to a step.
    area : QRectF
        Where the data is drawn, in this widget's pixels.
    """

    enlarge_asked = Signal(str)

    _built = False
    """The base class resizes itself before the parts exist."""

    def __init__(self, panel: Panel, look: Look, mouse: MouseHandler, parent: QWidget) -> None:
        self._mouse = mouse
        super().__init__(parent, look.theme.paper)
        self.panel = panel
        self.area = QRectF(0, 0, 1, 1)
        self._look = look
        self._title = Title(self)
        self._legend = Legend(self)
        self._canvas = Canvas(self)
        self._enlarged = False
        self._enlarge = EnlargeButton(self, look)
        self._enlarge.hide()
        self._enlarge.clicked.connect(self._ask_to_enlarge)
        self._pressed_title = False
        self._x_ruler = Ruler(vertical=False)
        self._y_ruler = Ruler(vertical=True)
        self.addItem(self._x_ruler)
        self.addItem(self._y_ruler)
        self._placed: object = None
        self._forget_margins()
        self._built = True
        self.present(panel, look)

    def sizeHint(self) -> QSize:
        return QSize(200, 150)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 100)

    def present(self, panel: Panel, look: Look) -> None:
        """Show a panel in place of the last."""
        if look is not self._look:
            self.setBackground(look.theme.paper)
            self._enlarge.present(look, self._enlarged)
            self._forget_margins()
        if panel.title != self.accessibleName():
            self.setAccessibleName(panel.title)
        self.panel = panel
        self._look = look
        for layer in (self._title, self._legend, self._canvas):
            layer.present(panel, look)
        self._arrange()

    def set_enlarged(self, enlarged: bool) -> None:
        """Say whether the plot fills the page. The way back then stays in sight."""
        self._enlarged = enlarged
        self._enlarge.present(self._look, enlarged)
        self._enlarge.setVisible(enlarged or self.underMouse())

    def _ask_to_enlarge(self) -> None:
        self.enlarge_asked.emit(self.panel.name)

    def pointer_at(self, position: QPointF, pressed: bool = False) -> Pointer:
        """Return a position in this widget's pixels as values on the panel's axes."""
        panel = self.panel
        x_low, x_high = panel.x.span
        y_low, y_high = panel.y.span
        x_per_pixel = (x_high - x_low) / self.area.width()
        y_per_pixel = (y_high - y_low) / self.area.height()
        x = x_low + (position.x() - self.area.left()) * x_per_pixel
        y = y_low + (self.area.bottom() - position.y()) * y_per_pixel
        at = {panel.x.link: x, panel.y.link: y}
        per_pixel = {panel.x.link: x_per_pixel, panel.y.link: y_per_pixel}
        return Pointer(panel.name, at, per_pixel, pressed)

    def _forget_margins(self) -> None:
        self._tick_width = 0.0
        self._legend_rows = 0
        self._measured: object = None

    def _arrange(self) -> None:
        width = self.width()
        height = self.height()
        self._grow_margins(width)
        self.area = self._data_area(width, height)
        placed = (self.area, self.panel.x, self.panel.y, self._look, height)
        if placed != self._placed:
            self._placed = placed
            self._place_parts(width)

    def _grow_margins(self, width: int) -> None:
        """The margins only grow, so that the plot does not jump as labels and legend entries come and go."""
        panel = self.panel
        look = self._look
        measured = (panel.y.ticks, self._legend.key(panel), width, look)
        if measured == self._measured:
            return
        self._measured = measured
        metrics = QFontMetricsF(look.font(SMALL_FONT))
        tick_widths = [metrics.horizontalAdvance(label) for _, label in panel.y.ticks]
        self._tick_width = max(self._tick_width, _LEAST_TICK_WIDTH * look.scale, *tick_widths)
        places = legend_places(panel, look, width - 2 * _HEADER_INDENT * look.scale)
        least_rows = 2 if width < _NARROW * look.scale else 1
        self._legend_rows = max(self._legend_rows, least_rows, *(place.row + 1 for place in places))

    def _data_area(self, width: int, height: int) -> QRectF:
        scale = self._look.scale
        if self.panel.bare:
            left = _BARE_LEFT_MARGIN
            bottom = _BOTTOM_EDGE
            legend_height = 0
        else:
            left = min(math.ceil(self._tick_width + _Y_LABEL_WIDTH * scale), width // 2)
            bottom = round(_X_AXIS_HEIGHT * scale)
            legend_height = LEGEND_ROW * self._legend_rows
        top = round((_LEGEND_TOP + legend_height + _LEGEND_GAP) * scale)
        right = round(_RIGHT_MARGIN * scale)
        return QRectF(left, top, max(width - left - right, _LEAST_SIDE), max(height - top - bottom, _LEAST_SIDE))

    def _place_parts(self, width: int) -> None:
        panel = self.panel
        area = self.area
        scale = self._look.scale
        indent = _HEADER_INDENT * scale
        title = QRectF(indent, _TITLE_TOP * scale, width - 2 * indent, _TITLE_HEIGHT * scale)
        legend = QRectF(indent, _LEGEND_TOP * scale, width - 2 * indent, LEGEND_ROW * self._legend_rows * scale)
        self._title.setGeometry(title.toRect())
        side = round(title.height())
        self._enlarge.setGeometry(round(title.right()) - side, round(title.top()), side, side)
        self._legend.setGeometry(legend.toRect())
        self._canvas.setGeometry(area.toRect())
        for part in (self._legend, self._x_ruler, self._y_ruler):
            part.setVisible(not panel.bare)
        if not panel.bare:
            below = QRectF(area.left(), area.bottom(), area.width(), round(_X_AXIS_HEIGHT * scale) - _BOTTOM_EDGE)
            beside = QRectF(_LEFT_EDGE, area.top(), area.left() - _LEFT_EDGE, area.height())
            self._x_ruler.present(panel.x, self._look, below)
            self._y_ruler.present(panel.y, self._look, beside)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._built:
            self._forget_margins()
            self._arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        on_title = self._title.geometry().contains(event.position().toPoint())
        self._pressed_title = on_title and event.button() == Qt.MouseButton.LeftButton
        self._mouse.press(self, event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._pressed_title:
            self._pressed_title = False
            self._ask_to_enlarge()
        else:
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

    def enterEvent(self, event: QEnterEvent) -> None:
        self._enlarge.show()

    def leaveEvent(self, event: QEvent) -> None:
        self._enlarge.setVisible(self._enlarged)
        self._mouse.leave()
