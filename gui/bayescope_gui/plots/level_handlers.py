"""Dragging a reading or a limit on the prediction."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt

from bayescope.scene.context import REACH, Pointer, excluded_under, point_under
from bayescope.scene.regression.levels import Level, level_near
from bayescope.scene.thresholds import rounded_to_pixel
from bayescope_gui.plots.handlers import Drag, EditPoints, pointer_within
from bayescope_gui.plots.plot import Plot
from bayescope_gui.state.session import Session


def _set_level(session: Session, level: Level, *value: float) -> None:
    """Put this value in the level's place. Without one, it is taken away."""
    questions = session.study.view.questions
    values = getattr(questions, level.field)
    changed = (*values[: level.number], *value, *values[level.number + 1 :])
    session.view(questions=replace(questions, **{level.field: changed}))  # type: ignore[arg-type]


class _LevelDrag(Drag):
    def __init__(self, session: Session, level: Level) -> None:
        self._session = session
        self._level = level

    def move(self, plot: Plot, position: QPointF) -> None:
        pointer = pointer_within(plot, position)
        if "y" not in pointer.at:
            return  # a key went to another page
        y, above = self._session.study.columns.own_y(pointer.at["y"] + np.array([0, pointer.pixel["y"]])).tolist()
        _set_level(self._session, self._level, rounded_to_pixel(y, above - y) if above > y else y)


class EditPointsAndLevels(EditPoints):
    """Where there is no point, a drag also moves a reading or a limit, and a right click takes it away."""

    def _level(self, pointer: Pointer) -> Level | None:
        session = self.session
        if "y" not in pointer.at:
            return None
        level = level_near(session.study, pointer.at["y"], REACH * pointer.pixel["y"])
        if level is None:
            return None
        on_point = point_under(session.fit, pointer) is not None or excluded_under(session.fit, pointer) is not None
        return None if on_point else level

    def cursor(self, pointer: Pointer) -> Qt.CursorShape:
        return Qt.CursorShape.SplitVCursor if self._level(pointer) else super().cursor(pointer)

    def grab(self, plot: Plot, pointer: Pointer) -> Drag | None:
        level = self._level(pointer)
        return _LevelDrag(self.session, level) if level else super().grab(plot, pointer)

    def right_click(self, plot: Plot, pointer: Pointer) -> None:
        if level := self._level(pointer):
            _set_level(self.session, level)
        else:
            super().right_click(plot, pointer)
