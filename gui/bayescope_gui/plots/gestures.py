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
from bayescope_gui.plots.plot import Plot
from bayescope_gui.plots.viewport import Viewport
from bayescope_gui.state.session import Session

_SLOP = 4.0  # pixels that a click may wander
_NOTCH = 120  # Qt's angle for one notch of a wheel
_ZOOM_PER_NOTCH = 0.8
_LEFT, _RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


@dataclass(eq=False)
class _Press:
    button: Qt.MouseButton
    place: QPointF
    point: int | None
    grip: tuple[float, float]
    """From the pointer to the point that it holds."""
    trying: bool
    moved: bool = False


class Gestures:
    def __init__(self, session: Session, viewport: Viewport, hold: Callable[[bool], None]) -> None:
        self._session, self._viewport, self._hold = session, viewport, hold
        self._press: _Press | None = None
        self._count = 0

    def press(self, plot: Plot, event: QMouseEvent) -> None:
        if board := plot.parentWidget():
            board.setFocus()
        if self._press or plot.panel.bare or not plot.area.contains(event.position()):
            return
        pointer = plot.pointer_at(event.position(), pressed=True)
        plain = not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        index = point_under(self._session.fit, pointer) if plain else None
        held = (0.0, 0.0) if index is None else self._session.study.points[index]
        grip = held[X] - pointer.at.get("x", 0.0), held[Y] - pointer.at.get("y", 0.0)
        trying = plain and event.button() == _LEFT and plot.panel.gesture is Gesture.TRY_WEIGHTS
        self._press, self._count = (
            _Press(event.button(), event.position(), index, grip, trying),
            self._session.study.points.count,
        )
        if trying:
            self._viewport.point(pointer)

    def move(self, plot: Plot, event: QMouseEvent) -> None:
        press, position = self._press, event.position()
        if press and not event.buttons() & press.button:
            press = self._press = None  # the release went to a menu or a dialog
            self._hold(False)
        if press is None:
            self._hover(plot, position)
        elif press.trying:
            self._viewport.point(plot.pointer_at(position, pressed=True))
        elif press.moved or (position - press.place).manhattanLength() > _SLOP:
            if press.point is not None and press.button == _LEFT:
                self._drag(press, press.point, plot, position)
            else:
                shift, press.place = position - press.place, position
                self._viewport.point(None)
                self._viewport.move(plot.panel.x, -shift.x() / plot.area.width())
                self._viewport.move(plot.panel.y, shift.y() / plot.area.height())
            press.moved = True

    def _hover(self, plot: Plot, position: QPointF) -> None:
        pointer = plot.pointer_at(position) if plot.area.contains(position) and not plot.panel.bare else None
        shape = Qt.CursorShape.ArrowCursor
        if pointer and "y" in pointer.at:
            shape = (
                Qt.CursorShape.CrossCursor
                if point_under(self._session.fit, pointer) is None
                else Qt.CursorShape.OpenHandCursor
            )
        plot.viewport().setCursor(shape)
        self._viewport.point(pointer)

    def _drag(self, press: _Press, index: int, plot: Plot, position: QPointF) -> None:
        study, area = self._session.study, plot.area
        if index >= study.points.count or (study.points.count < self._count):
            return  # a key removed points under the drag
        if not press.moved:
            self._viewport.point(None)
            self._hold(True)
        inside = QPointF(
            min(max(position.x(), area.left()), area.right()), min(max(position.y(), area.top()), area.bottom())
        )
        at = plot.pointer_at(inside).at
        if "y" in at:
            x, y = at["x"] + press.grip[0], at["y"] + press.grip[1]
            self._session.edit("Move point", lambda now: edits.move_point(now, index, x, y), press)

    def release(self, plot: Plot, event: QMouseEvent) -> None:
        press = self._press
        if press is None or event.button() != press.button:
            return
        self._press = None
        if press.moved:
            self._hold(False)
        elif (event.position() - press.place).manhattanLength() <= _SLOP:
            self._click(press, plot, plot.pointer_at(press.place))
        # The pointer now rests on what was just changed. Hovering resumes when it moves.
        self._viewport.point(plot.pointer_at(event.position()) if press.trying else None)

    def _click(self, press: _Press, plot: Plot, pointer: Pointer) -> None:
        session, at = self._session, pointer.at
        if press.button == _RIGHT and (index := point_under(session.fit, pointer)) is not None:
            session.edit("Remove point", lambda study: edits.remove_points(study, [index]))
        elif press.button == _RIGHT and (excluded := excluded_under(session.study, pointer)) is not None:
            session.edit("Restore point", lambda study: edits.restore_points(study, [excluded]))
        if press.button != _LEFT or press.point is not None:
            return
        gesture = plot.panel.gesture
        if gesture is Gesture.GO_TO_STEP:
            session.go_to(step_at(session.fit, at[plot.panel.x.link]))
        elif gesture is Gesture.ASK:
            session.edit("Ask for a point", lambda study: active_learning.ask_at(study, at["x"]))
        elif gesture is Gesture.EDIT_POINTS and session.study.engine.family.extra:
            ask_for_point(session, plot, at["x"], at["y"])
        elif gesture is Gesture.EDIT_POINTS:
            session.edit("Add point", lambda study: edits.add_point(study, at["x"], at["y"]))

    def wheel(self, plot: Plot, event: QWheelEvent) -> None:
        """A trackpad sends empty and sideways turns at a touch, which must leave the axes alone."""
        turn = event.angleDelta()
        if abs(turn.y()) > abs(turn.x()):
            self._zoom(plot, event.position(), _ZOOM_PER_NOTCH ** (turn.y() / _NOTCH))

    def pinch(self, plot: Plot, event: QNativeGestureEvent) -> None:
        magnification = 1 + event.value()
        if magnification > 0:
            # Qt leaves this event's own position in the window's coordinates.
            self._zoom(plot, plot.mapFromGlobal(event.globalPosition()), 1 / magnification)

    def _zoom(self, plot: Plot, position: QPointF, factor: float) -> None:
        """Over an axis, only that axis zooms."""
        at, inside = plot.pointer_at(position).at, plot.area.contains(position)
        for axis, alone in (
            (plot.panel.x, position.y() > plot.area.bottom()),
            (plot.panel.y, position.x() < plot.area.left()),
        ):
            if (inside or alone) and not plot.panel.bare:
                self._viewport.move(axis, factor=factor, about=at[axis.link])

    def leave(self) -> None:
        if self._press is None:
            self._viewport.point(None)
