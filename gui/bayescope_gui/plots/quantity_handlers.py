"""What the mouse does to the prior and the outcomes of one quantity."""

import numpy as np
from PySide6.QtCore import QPointF, Qt

from bayescope.data.points import X, Y
from bayescope.inference.quantity_priors import QuantityPrior
from bayescope.scene.context import REACH, Pointer
from bayescope.scene.quantity.outcomes import ACROSS, outcome_under, sizes_of
from bayescope.scene.quantity.unknown import family_of
from bayescope.scene.thresholds import rounded_to_pixel, threshold_on
from bayescope.study import edits, prior_pen
from bayescope.study.prior_pen import Spot, editable_prior
from bayescope.study.study import Study
from bayescope.study.view import QUANTITY_LINK
from bayescope_gui.plots.handlers import Drag, Handler, SetThreshold, pointer_within
from bayescope_gui.plots.plot import Plot
from bayescope_gui.plots.viewport import Viewport
from bayescope_gui.state.operations import add_outcome
from bayescope_gui.state.session import Session

_NARROWING = 12.0
"""A drag up the whole height of a plot makes a prior so many times narrower."""


def _spot(plot: Plot, pointer: Pointer) -> Spot:
    return Spot(pointer.at[plot.panel.x.link], pointer.at[plot.panel.y.link])


class _MovePrior(Drag):
    """Sideways moves the mean, and up or down narrows or widens the prior, both from where they were."""

    def __init__(self, session: Session, prior: QuantityPrior, plot: Plot, pointer: Pointer) -> None:
        self._session = session
        self._start = _spot(plot, pointer)
        self._mean = float(prior.distribution.mean)
        self._sd = float(prior.distribution.sd)
        if session.study.model.scaled:
            # A weak prior is far wider than the plot. One as wide as the plot looks alike, and answers to the mouse.
            low, high = plot.panel.x.span
            self._mean = min(max(self._mean, low), high)
            self._sd = min(self._sd, high - low)

    def move(self, plot: Plot, position: QPointF) -> None:
        now = _spot(plot, plot.pointer_at(position))
        bottom, top = plot.panel.y.span
        mean = self._mean + now.value - self._start.value
        sd = self._sd * _NARROWING ** ((self._start.height - now.height) / (top - bottom))
        self._session.edit("Move the prior", lambda study: prior_pen.place_prior(study, mean, sd), self)


class _DrawPrior(Drag):
    """The scene is told that the pen is down, so that it leaves the curve at the heights that were drawn."""

    keeps_pointer = True

    def __init__(self, session: Session, viewport: Viewport, start: Spot) -> None:
        self._session = session
        self._viewport = viewport
        self._last = start
        self._begun = False

    def move(self, plot: Plot, position: QPointF) -> None:
        now = _spot(plot, pointer_within(plot, position))

        def draw(study: Study) -> Study:
            return prior_pen.stroke(study if self._begun else prior_pen.pen_down(study), self._last, now)

        if self._session.edit("Draw the prior", draw, self):
            self._begun = True
            self._viewport.point(plot.pointer_at(position, pressed=True))
        self._last = now


class _RaiseBar(Drag):
    """The bar nearest to the press follows the pointer up and down."""

    def __init__(self, session: Session, value: float) -> None:
        self._session = session
        self._value = value

    def move(self, plot: Plot, position: QPointF) -> None:
        self.click(plot, pointer_within(plot, position))

    def click(self, plot: Plot, pointer: Pointer) -> None:
        link = plot.panel.y.link
        chance = rounded_to_pixel(pointer.at[link], pointer.pixel[link])
        self._session.edit("Change a chance", lambda study: prior_pen.set_chance(study, self._value, chance), self)


class ShapePrior(SetThreshold):
    """A drag moves a named prior, draws on a drawn one, or raises a bar. A threshold can still be taken hold of."""

    def cursor(self, pointer: Pointer) -> Qt.CursorShape:
        prior = editable_prior(self.session.study)
        if prior is None or self._is_on_threshold(pointer):
            return super().cursor(pointer)
        if prior.movable:
            return Qt.CursorShape.SizeAllCursor
        return Qt.CursorShape.SizeVerCursor if prior.distribution.discrete else Qt.CursorShape.CrossCursor

    def grab(self, plot: Plot, pointer: Pointer) -> Drag:
        prior = editable_prior(self.session.study)
        if prior is None or self._is_on_threshold(pointer):
            return super().grab(plot, pointer)
        if prior.movable:
            return _MovePrior(self.session, prior, plot, pointer)
        spot = _spot(plot, pointer)
        if prior.distribution.discrete:
            return _RaiseBar(self.session, spot.value)
        return _DrawPrior(self.session, self.viewport, spot)

    def _is_on_threshold(self, pointer: Pointer) -> bool:
        value = threshold_on(self.session.study.view, QUANTITY_LINK)
        if value is None or QUANTITY_LINK not in pointer.at:
            return False
        return abs(pointer.at[QUANTITY_LINK] - value) <= REACH * pointer.pixel[QUANTITY_LINK]


def _outcome_at(study: Study, value: float, size: float, pixel: float) -> float:
    """The outcome of this size that can be, and lies nearest to a value on the axis."""
    family = family_of(study)
    if not family.counts:
        return rounded_to_pixel(value, pixel)
    return float(np.clip(round(value * size), 0, family.largest_total(size)))


def _size_of(study: Study, index: int) -> float:
    return float(sizes_of(study, study.points.table(index, index + 1))[0])


class _MoveOutcome(Drag):
    def __init__(self, session: Session, index: int, pointer: Pointer) -> None:
        study = session.study
        self._session = session
        self._index = index
        self._count = study.points.count
        self._size = _size_of(study, index)
        self._grip = study.points[index][Y] / self._size - pointer.at[ACROSS]

    def move(self, plot: Plot, position: QPointF) -> None:
        study = self._session.study
        pointer = pointer_within(plot, position)
        if study.points.count != self._count or ACROSS not in pointer.at:
            return  # a key changed the outcomes under the drag
        group = study.points[self._index][X]
        y = _outcome_at(study, pointer.at[ACROSS] + self._grip, self._size, pointer.pixel[ACROSS])
        self._session.edit("Move outcome", lambda study: edits.move_point(study, self._index, group, y), self)


class EditOutcomes(Handler):
    """A click flips a single trial. On an axis of values it adds one, and a drag moves one. A right click removes."""

    def cursor(self, pointer: Pointer) -> Qt.CursorShape:
        on_outcome = outcome_under(self.session.study, pointer) is not None
        if ACROSS in pointer.at:
            return Qt.CursorShape.OpenHandCursor if on_outcome else Qt.CursorShape.CrossCursor
        return Qt.CursorShape.PointingHandCursor if on_outcome else super().cursor(pointer)

    def grab(self, plot: Plot, pointer: Pointer) -> Drag | None:
        index = outcome_under(self.session.study, pointer)
        return None if index is None or ACROSS not in pointer.at else _MoveOutcome(self.session, index, pointer)

    def click(self, plot: Plot, pointer: Pointer) -> None:
        study = self.session.study
        if ACROSS in pointer.at:
            # A new outcome is of the size of the one before it.
            size = _size_of(study, max(study.step - 1, 0)) if study.points.count else 1.0
            y = _outcome_at(study, pointer.at[ACROSS], size, pointer.pixel[ACROSS])
            add_outcome(self.session, y, size if family_of(study).counts else None)
        elif (index := outcome_under(study, pointer)) is not None:
            point = study.points[index]
            self.session.edit("Flip outcome", lambda study: edits.move_point(study, index, point[X], 1 - point[Y]))

    def right_click(self, plot: Plot, pointer: Pointer) -> None:
        if (index := outcome_under(self.session.study, pointer)) is not None:
            self.session.edit_points("Remove outcome", lambda study: edits.remove_points(study, [index]))
