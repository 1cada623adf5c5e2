"""What each `Gesture` does with the mouse. A new one is a subclass of `Handler`, and a row in `gestures.HANDLERS`."""

from abc import ABC, abstractmethod

from PySide6.QtCore import QPointF, Qt

from bayescope.data.points import EXTRA, Y, row_of
from bayescope.scene.context import Pointer, excluded_under, point_under
from bayescope.scene.marks import Gesture
from bayescope.scene.regression import landscape
from bayescope.scene.thresholds import rounded_to_pixel, with_threshold
from bayescope.scene.timelines import step_at
from bayescope.study import active_learning, edits
from bayescope.study import landscape as study_landscape
from bayescope.study.process import reaching_its_points
from bayescope_gui.dialogs.point import ask_for_point
from bayescope_gui.plots.plot import Plot
from bayescope_gui.plots.viewport import Viewport
from bayescope_gui.state.session import Session

_LARGEST_POWER = 120
"""Of ten: more than any model takes, and far from overflow."""


class Drag(ABC):
    """What the left button has taken hold of. Give it to `Session.edit`, so that the drag is undone as one.

    Attributes
    ----------
    immediate : bool
        Whether it acts from the press on. Otherwise it waits until the pointer has left the place of a click.
    holds_axes : bool
        Whether the automatic ranges stay as they are until the release.
    keeps_pointer : bool
        Whether the scene is told of the pointer during the drag and after it.
    """

    immediate = False
    holds_axes = True
    keeps_pointer = False

    @abstractmethod
    def move(self, plot: Plot, position: QPointF) -> None:
        """Follow the pointer, which may have left the plot."""

    def click(self, plot: Plot, pointer: Pointer) -> None:  # noqa: B027
        """Handle a release that came before any move."""


class Handler:
    """The part of the mouse that differs from panel to panel. This one does nothing, so its panels only pan."""

    def __init__(self, session: Session, viewport: Viewport) -> None:
        self.session = session
        self.viewport = viewport

    def cursor(self, pointer: Pointer) -> Qt.CursorShape:
        """Return the cursor for hovering here."""
        return Qt.CursorShape.ArrowCursor

    def grab(self, plot: Plot, pointer: Pointer) -> Drag | None:
        """Return what a press of the left button takes hold of. With None, it becomes a `click` or a pan."""
        return None

    def click(self, plot: Plot, pointer: Pointer) -> None:
        """Handle a left click that took hold of nothing."""

    def right_click(self, plot: Plot, pointer: Pointer) -> None:
        """Handle a right click."""


def pointer_within(plot: Plot, position: QPointF) -> Pointer:
    """Return the pointer at the nearest place to `position` that lies over the plot's data."""
    area = plot.area
    column = min(max(position.x(), area.left()), area.right())
    row = min(max(position.y(), area.top()), area.bottom())
    return plot.pointer_at(QPointF(column, row))


class _PointDrag(Drag):
    def __init__(self, session: Session, index: int, pointer: Pointer) -> None:
        points = session.study.points
        self._session = session
        self._index = index
        self._count = points.count
        # From the pointer to the point, in the data's units.
        self._grip_x = points[index][row_of(session.study.slice.along)] - pointer.at["x"]
        self._grip_y = points[index][Y] - pointer.at["y"]

    def move(self, plot: Plot, position: QPointF) -> None:
        if self._session.study.points.count < self._count:
            return  # a key removed points under the drag
        at = pointer_within(plot, position).at
        if "y" in at:
            x = at["x"] + self._grip_x
            study = self._session.study
            y = study.engine.family.nearest(at["y"] + self._grip_y, study.points[self._index][EXTRA])
            self._session.edit(
                "Move point", lambda study: reaching_its_points(edits.move_point(study, self._index, x, y)), self
            )


class EditPoints(Handler):
    """A click adds a point, a drag moves one, and a right click removes or restores one."""

    def cursor(self, pointer: Pointer) -> Qt.CursorShape:
        if "y" not in pointer.at:
            return super().cursor(pointer)
        if point_under(self.session.fit, pointer) is None:
            return Qt.CursorShape.CrossCursor
        return Qt.CursorShape.OpenHandCursor

    def grab(self, plot: Plot, pointer: Pointer) -> Drag | None:
        index = point_under(self.session.fit, pointer)
        return None if index is None else _PointDrag(self.session, index, pointer)

    def click(self, plot: Plot, pointer: Pointer) -> None:
        x = pointer.at["x"]
        y = pointer.at["y"]
        family = self.session.study.engine.family
        if family.extra:
            ask_for_point(self.session, plot, x, y)
        else:
            self.session.edit_points("Add point", lambda study: edits.add_point(study, x, family.nearest(y, 1.0)))

    def right_click(self, plot: Plot, pointer: Pointer) -> None:
        session = self.session
        if (index := point_under(session.fit, pointer)) is not None:
            session.edit_points("Remove point", lambda study: edits.remove_points(study, [index]))
        elif (excluded := excluded_under(session.fit, pointer)) is not None:
            session.edit_points("Restore point", lambda study: edits.restore_points(study, [excluded]))


class Ask(EditPoints):
    """A click asks the generator for a point at that x."""

    def click(self, plot: Plot, pointer: Pointer) -> None:
        self.session.edit("Ask for a point", lambda study: active_learning.ask_at(study, pointer.at["x"]))


class GoToStep(Handler):
    """A click goes to the step under the pointer."""

    def click(self, plot: Plot, pointer: Pointer) -> None:
        self.session.go_to(step_at(self.session.fit, pointer.at[plot.panel.x.link]))


class _WeightsDrag(Drag):
    immediate = True
    holds_axes = False
    keeps_pointer = True

    def __init__(self, viewport: Viewport) -> None:
        self._viewport = viewport

    def move(self, plot: Plot, position: QPointF) -> None:
        self._viewport.point(plot.pointer_at(position, pressed=True))


class TryWeights(Handler):
    """While the button is down, the scene shows the function with the weights under the pointer."""

    def grab(self, plot: Plot, pointer: Pointer) -> Drag:
        return _WeightsDrag(self.viewport)


class _ProcessDrag(Drag):
    immediate = True

    def __init__(self, session: Session) -> None:
        self._session = session

    def move(self, plot: Plot, position: QPointF) -> None:
        if plot.panel.gesture is not Gesture.SET_PROCESS:
            return  # a key went to another page or another model
        at = pointer_within(plot, position).at
        length, height = (10 ** min(max(at[link], -_LARGEST_POWER), _LARGEST_POWER) for link in landscape.LINKS)
        self._session.edit(
            "Choose on the evidence", lambda study: study_landscape.moved_to(study, length, height), self
        )


class SetProcess(Handler):
    """A click or a drag sets the length of a Gaussian process, and the noise or its sd."""

    def cursor(self, pointer: Pointer) -> Qt.CursorShape:
        return Qt.CursorShape.CrossCursor

    def grab(self, plot: Plot, pointer: Pointer) -> Drag:
        return _ProcessDrag(self.session)


class _ThresholdDrag(Drag):
    immediate = True
    holds_axes = False

    def __init__(self, session: Session) -> None:
        self._session = session

    def move(self, plot: Plot, position: QPointF) -> None:
        if plot.panel.gesture not in (Gesture.SET_THRESHOLD, Gesture.SHAPE_PRIOR):
            return  # a key went to a step at which there is no distribution
        link = plot.panel.x.link
        pointer = pointer_within(plot, position)
        value = rounded_to_pixel(pointer.at[link], pointer.pixel[link])
        self._session.view(thresholds=with_threshold(self._session.study.view, link, value))


class SetThreshold(Handler):
    """A click or a drag puts a threshold on the x axis, and a right click takes it away."""

    def cursor(self, pointer: Pointer) -> Qt.CursorShape:
        return Qt.CursorShape.SplitHCursor

    def grab(self, plot: Plot, pointer: Pointer) -> Drag:
        return _ThresholdDrag(self.session)

    def right_click(self, plot: Plot, pointer: Pointer) -> None:
        self.session.view(thresholds=with_threshold(self.session.study.view, plot.panel.x.link, None))
