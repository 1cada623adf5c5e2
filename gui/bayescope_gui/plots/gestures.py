"""What the mouse does on a plot. A press becomes a click, a drag, or a pan, and never two of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QWheelEvent

from bayescope.late import late
from bayescope.scene.marks import Gesture
from bayescope_gui.plots import handlers
from bayescope_gui.plots.plot import MouseHandler, Plot
from bayescope_gui.plots.viewport import Viewport
from bayescope_gui.state.session import Session

_SLOP = 4.0  # pixels that a click may wander
_NOTCH = 120  # Qt's angle for one notch of a wheel
_ZOOM_PER_NOTCH = 0.8
_LEFT = Qt.MouseButton.LeftButton
_RIGHT = Qt.MouseButton.RightButton

HANDLERS: Mapping[Gesture, Callable[[Session, Viewport], handlers.Handler]] = {
    Gesture.EDIT_POINTS: handlers.EditPoints,
    Gesture.EDIT_POINTS_AND_LEVELS: late("bayescope_gui.plots.level_handlers.EditPointsAndLevels"),
    Gesture.ASK: handlers.Ask,
    Gesture.ASK_OR_GUESS: late("bayescope_gui.plots.guess_handlers.AskOrGuess"),
    Gesture.TRY_WEIGHTS: handlers.TryWeights,
    Gesture.GO_TO_STEP: handlers.GoToStep,
    Gesture.SET_THRESHOLD: handlers.SetThreshold,
    Gesture.SET_PROCESS: handlers.SetProcess,
    Gesture.SHAPE_PRIOR: late("bayescope_gui.plots.quantity_handlers.ShapePrior"),
    Gesture.EDIT_OUTCOMES: late("bayescope_gui.plots.quantity_handlers.EditOutcomes"),
}
"""A panel whose gesture has no row only pans and zooms."""


@dataclass(eq=False)
class _Press:
    """A button that is down."""

    button: Qt.MouseButton
    position: QPointF
    """Where it went down, or during a pan where the last move ended."""
    drag: handlers.Drag | None = None
    """What it has taken hold of. Without anything, a move pans."""
    moved: bool = False

    def is_near(self, position: QPointF) -> bool:
        return (position - self.position).manhattanLength() <= _SLOP


class Gestures(MouseHandler):
    """Turns mouse events on any plot into edits of the study and moves of the viewport.

    Parameters
    ----------
    session
        Takes the edits.
    viewport
        Takes pans, zooms and the pointer.
    hold
        Called with True when a drag starts that holds the axes, and with False when it ends.
    """

    def __init__(self, session: Session, viewport: Viewport, hold: Callable[[bool], None]) -> None:
        self._session = session
        self._viewport = viewport
        self._hold = hold
        self._press: _Press | None = None

    def press(self, plot: Plot, event: QMouseEvent) -> None:
        if board := plot.parentWidget():
            board.setFocus()
        if self._press or not _is_over_data(plot, event.position()):
            return
        press = _Press(event.button(), event.position())
        self._press = press
        only_pans = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if press.button == _LEFT and not only_pans:
            press.drag = self._handler(plot).grab(plot, plot.pointer_at(press.position, pressed=True))
        if press.drag and press.drag.immediate:
            self._follow(press, plot, press.position)

    def move(self, plot: Plot, event: QMouseEvent) -> None:
        if self._press and not event.buttons() & self._press.button:
            self._press = None  # the release went to a menu or a dialog
            self._hold(False)
        press = self._press
        position = event.position()
        if press is None:
            self._hover(plot, position)
        elif press.moved or not press.is_near(position):
            self._follow(press, plot, position)

    def release(self, plot: Plot, event: QMouseEvent) -> None:
        press = self._press
        if press is None or event.button() != press.button:
            return
        self._press = None
        if press.moved:
            self._hold(False)
        elif press.is_near(event.position()):
            self._click(press, plot)
        # The pointer now rests on what was just changed. Hovering resumes when it moves.
        keeps_pointer = press.drag and press.drag.keeps_pointer
        self._viewport.point(plot.pointer_at(event.position()) if keeps_pointer else None)

    def wheel(self, plot: Plot, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        # A trackpad sends empty and sideways turns at a touch, which must leave the axes alone.
        if abs(turn.y()) > abs(turn.x()):
            self._zoom(plot, event.position(), _ZOOM_PER_NOTCH ** (turn.y() / _NOTCH))

    def pinch(self, plot: Plot, event: QNativeGestureEvent) -> None:
        magnification = 1 + event.value()
        if magnification > 0:
            # Qt leaves this event's own position in the window's coordinates.
            self._zoom(plot, plot.mapFromGlobal(event.globalPosition()), 1 / magnification)

    def leave(self) -> None:
        if self._press is None:
            self._viewport.point(None)

    def _handler(self, plot: Plot) -> handlers.Handler:
        return HANDLERS.get(plot.panel.gesture, handlers.Handler)(self._session, self._viewport)

    def _hover(self, plot: Plot, position: QPointF) -> None:
        pointer = plot.pointer_at(position) if _is_over_data(plot, position) else None
        plot.viewport().setCursor(self._handler(plot).cursor(pointer) if pointer else Qt.CursorShape.ArrowCursor)
        self._viewport.point(pointer)

    def _follow(self, press: _Press, plot: Plot, position: QPointF) -> None:
        drag = press.drag
        if drag is None:
            self._pan(press, plot, position)
        else:
            if not drag.keeps_pointer:
                self._viewport.point(None)
            if drag.holds_axes and not press.moved:
                self._hold(True)
            drag.move(plot, position)
        press.moved = True

    def _click(self, press: _Press, plot: Plot) -> None:
        pointer = plot.pointer_at(press.position)
        if press.drag:
            press.drag.click(plot, pointer)
        elif press.button == _LEFT:
            self._handler(plot).click(plot, pointer)
        elif press.button == _RIGHT:
            self._handler(plot).right_click(plot, pointer)

    def _pan(self, press: _Press, plot: Plot, position: QPointF) -> None:
        shift = position - press.position
        press.position = position
        self._viewport.point(None)
        self._viewport.move(plot.panel.x, -shift.x() / plot.area.width())
        self._viewport.move(plot.panel.y, shift.y() / plot.area.height())

    def _zoom(self, plot: Plot, position: QPointF, factor: float) -> None:
        """Over an axis, only that axis zooms."""
        panel = plot.panel
        if panel.bare:
            return
        at = plot.pointer_at(position).at
        inside = plot.area.contains(position)
        if inside or position.y() > plot.area.bottom():
            self._viewport.move(panel.x, factor=factor, about=at[panel.x.link])
        if inside or position.x() < plot.area.left():
            self._viewport.move(panel.y, factor=factor, about=at[panel.y.link])


def _is_over_data(plot: Plot, position: QPointF) -> bool:
    return plot.area.contains(position) and not plot.panel.bare
