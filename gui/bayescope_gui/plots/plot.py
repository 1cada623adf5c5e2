"""One panel on screen. It draws what it is given, and reports the mouse in the panel's own coordinates."""

from html import escape
from typing import Protocol

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QEnterEvent, QHelpEvent, QMouseEvent, QNativeGestureEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from bayescope.scene.context import Pointer
from bayescope.scene.marks import Panel
from bayescope_gui.plots.enlarge import EnlargeButton
from bayescope_gui.plots.layers import Canvas, Legend, Title
from bayescope_gui.plots.painting import Look
from bayescope_gui.plots.parts import Parts, parts_of
from bayescope_gui.plots.pyqtgraph_adapter import AxisView
from bayescope_gui.plots.ruler import Ruler, label_room, width_of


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
    _sized = False
    """Until the layout gives it a size, arranging its parts would be wasted."""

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
        self.forget_margins()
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
            self.forget_margins()
        if panel.title != self.accessibleName():
            self.setAccessibleName(panel.title)
        self.panel = panel
        self._look = look
        for layer in (self._title, self._legend, self._canvas):
            layer.present(panel, look)
        if self._sized:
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

    def forget_margins(self) -> None:
        """Let the margins and the legend's places follow the next panel, and not those shown so far."""
        self._y_axis_width = 0.0
        self._legend_rows = 1
        self._measured: object = None
        self._legend.forget()

    def _arrange(self) -> None:
        """The margins only grow, so that the plot does not jump as labels and legend entries come and go."""
        panel = self.panel
        look = self._look
        measured = (panel.y.ticks, panel.y.label, panel.square, panel.bare, self._legend.shown)
        if measured != self._measured:
            self._measured = measured
            self._measure()
        parts = self._parts
        self.area = parts.data
        placed = (parts, panel.x, panel.y, look)
        if placed != self._placed:
            self._placed = placed
            self._place_parts(parts)

    def _measure(self) -> None:
        panel = self.panel
        look = self._look
        parts = parts_of(panel, self.size(), look.scale, self._y_axis_width, self._legend_rows)
        if (width := width_of(panel.y, look, parts.data.height())) > self._y_axis_width:
            self._y_axis_width = width
            parts = parts_of(panel, self.size(), look.scale, width, self._legend_rows)
        rows = self._legend.place(panel, look, parts.legend.width(), parts.stacked)
        if rows > self._legend_rows and not parts.stacked:
            self._legend_rows = rows
            parts = parts_of(panel, self.size(), look.scale, self._y_axis_width, rows)
        self._parts = parts

    def _place_parts(self, parts: Parts) -> None:
        panel = self.panel
        title = parts.title.toRect()
        self._title.setGeometry(title.adjusted(0, 0, -title.height(), 0))
        self._enlarge.setGeometry(title.adjusted(title.width() - title.height(), 0, 0, 0))
        self._legend.setGeometry(parts.legend.toRect())
        self._canvas.setGeometry(parts.data.toRect())
        self._canvas.beside = parts.stacked
        for part in (self._legend, self._x_ruler, self._y_ruler):
            part.setVisible(not panel.bare)
        if not panel.bare:
            middle = parts.data.center()
            self._x_ruler.present(panel.x, self._look, parts.x_axis, 2 * min(middle.x(), self.width() - middle.x()))
            self._y_ruler.present(panel.y, self._look, parts.y_axis, label_room(parts.data.height(), self._look))

    def _words_at(self, position: QPointF) -> str:
        """In full, the words that may have been shortened or left out here."""
        panel = self.panel
        parts = self._parts
        legend = "\n".join(mark.label for mark in panel.legend)
        texts = (
            (parts.title, panel.title),
            (parts.legend, legend),
            (parts.x_axis, panel.x.label),
            (parts.y_axis, panel.y.label),
        )
        return next((words for area, words in texts if area.contains(position)), "")

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return bool(super().viewportEvent(event))
        words = self._words_at(QPointF(event.pos()))
        QToolTip.showText(event.globalPos(), words and f"<p style='white-space:pre'>{escape(words)}</p>", self)
        return True

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._built:
            self._sized = True
            self.forget_margins()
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
