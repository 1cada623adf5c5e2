"""What the mouse does on a plot. A press becomes a click, a drag of a point, or a pan, and never two of them."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QWheelEvent

from bayescope.data.points import X, Y
from bayescope.scene.context import Pointer, excluded_under, point_under
from bayescope.scene.marks import Gesture
from bayescope.scene.timelines import step_at
from bayescope.study import active_learning, edits
from bayescope_gui.dialogs.point import ask_for_point
from bayescope_gui.plots.plot import MouseHandler, Plot
from bayescope_gui.plots.viewport import Viewport
from bayescope_gui.state.session import Session

_SLOP = 4.0  # pixels that a click may wander
_NOTCH = 120  # Qt's angle for one notch of a wheel
_ZOOM_PER_NOTCH = 0.8
_LEFT = Qt.MouseButton.LeftButton
_RIGHT = Qt.MouseButton.RightButton


@dataclass(eq=False)
class _Press:
    """A button that is down."""

    button: Qt.MouseButton
    position: QPointF
    """Where it went down, or during a pan where the last move ended."""
    point_count: int
    """How many points the study had then."""
    trying_weights: bool
    point: int | None
    """The index of the point that it holds."""
    grip_x: float = 0.0
    grip_y: float = 0.0
    """From the pointer to that point, in the data's units."""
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
        Called with True when a point starts to be dragged, and with False when a drag ends.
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
        points = self._session.study.points
        pointer = plot.pointer_at(event.position(), pressed=True)
        only_pans = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        press = self._press = _Press(
            button=event.button(),
            position=event.position(),
            point_count=points.count,
            trying_weights=not only_pans and event.button() == _LEFT and plot.panel.gesture is Gesture.TRY_WEIGHTS,
            point=None if only_pans else point_under(self._session.fit, pointer),
        )
        if press.point is not None:
            held = points[press.point]
            press.grip_x = held[X] - pointer.at.get("x", 0.0)
            press.grip_y = held[Y] - pointer.at.get("y", 0.0)
        if press.trying_weights:
            self._viewport.point(pointer)

    def move(self, plot: Plot, event: QMouseEvent) -> None:
        if self._press and not event.buttons() & self._press.button:
            self._press = None  # the release went to a menu or a dialog
            self._hold(False)
        press = self._press
        position = event.position()
        if press is None:
            self._hover(plot, position)
        elif press.trying_weights:
            self._viewport.point(plot.pointer_at(position, pressed=True))
        elif press.moved or not press.is_near(position):
            if press.point is not None and press.button == _LEFT:
                self._drag(press, press.point, plot, position)
            else:
                self._pan(press, plot, position)
            press.moved = True

    def release(self, plot: Plot, event: QMouseEvent) -> None:
        press = self._press
        if press is None or event.button() != press.button:
            return
        self._press = None
        if press.moved:
            self._hold(False)
        elif press.is_near(event.position()):
            pointer = plot.pointer_at(press.position)
            if press.button == _RIGHT:
                self._right_click(pointer)
            elif press.button == _LEFT and press.point is None:
                self._left_click(plot, pointer)
        # The pointer now rests on what was just changed. Hovering resumes when it moves.
        self._viewport.point(plot.pointer_at(event.position()) if press.trying_weights else None)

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

    def _hover(self, plot: Plot, position: QPointF) -> None:
        pointer = plot.pointer_at(position) if _is_over_data(plot, position) else None
        if pointer is None or "y" not in pointer.at:
            cursor = Qt.CursorShape.ArrowCursor
        elif point_under(self._session.fit, pointer) is None:
            cursor = Qt.CursorShape.CrossCursor
        else:
            cursor = Qt.CursorShape.OpenHandCursor
        plot.viewport().setCursor(cursor)
        self._viewport.point(pointer)

    def _pan(self, press: _Press, plot: Plot, position: QPointF) -> None:
        shift = position - press.position
        press.position = position
        self._viewport.point(None)
        self._viewport.move(plot.panel.x, -shift.x() / plot.area.width())
        self._viewport.move(plot.panel.y, shift.y() / plot.area.height())

    def _drag(self, press: _Press, index: int, plot: Plot, position: QPointF) -> None:
        count = self._session.study.points.count
        if index >= count or count < press.point_count:
            return  # a key removed points under the drag
        if not press.moved:
            self._viewport.point(None)
            self._hold(True)
        area = plot.area
        column = min(max(position.x(), area.left()), area.right())
        row = min(max(position.y(), area.top()), area.bottom())
        at = plot.pointer_at(QPointF(column, row)).at
        if "y" in at:
            x = at["x"] + press.grip_x
            y = at["y"] + press.grip_y
            self._session.edit("Move point", lambda study: edits.move_point(study, index, x, y), press)

    def _left_click(self, plot: Plot, pointer: Pointer) -> None:
        session = self._session
        at = pointer.at
        gesture = plot.panel.gesture
        if gesture is Gesture.GO_TO_STEP:
            session.go_to(step_at(session.fit, at[plot.panel.x.link]))
        elif gesture is Gesture.ASK:
            session.edit("Ask for a point", lambda study: active_learning.ask_at(study, at["x"]))
        elif gesture is Gesture.EDIT_POINTS and session.study.engine.family.extra:
            ask_for_point(session, plot, at["x"], at["y"])
        elif gesture is Gesture.EDIT_POINTS:
            session.edit("Add point", lambda study: edits.add_point(study, at["x"], at["y"]))

    def _right_click(self, pointer: Pointer) -> None:
        session = self._session
        if (index := point_under(session.fit, pointer)) is not None:
            session.edit("Remove point", lambda study: edits.remove_points(study, [index]))
        elif (excluded := excluded_under(session.study, pointer)) is not None:
            session.edit("Restore point", lambda study: edits.restore_points(study, [excluded]))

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
