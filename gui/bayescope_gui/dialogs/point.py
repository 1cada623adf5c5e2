"""Typing a point: from the keyboard, or for a click that needs an sd or a size."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from bayescope.data.points import EXTRA, X, Y, row_of
from bayescope.study.active_learning import ask_at
from bayescope.study.edits import add_point
from bayescope.study.holding import input_text
from bayescope.study.study import Study
from bayescope_gui.dialogs.form import FormDialog
from bayescope_gui.state.point_fields import Field, as_held, inputs_in, point_fields
from bayescope_gui.state.session import Report, Session
from bayescope_gui.widgets.accessibility import described

_DIGITS = 12


def _first_texts(study: Study, x: float | None, y: float | None) -> dict[int, str]:
    """By row. A third number that each point must have is at first the latest point's, and any other is 1."""
    family = study.engine.family
    extra = float(study.points[study.step - 1][EXTRA]) if family.extra and study.step else 1.0
    if y is not None:
        y = float(family.counted(np.array(family.nearest(y, extra)), extra))
    held = {
        row_of(number): input_text(study, number, value, _DIGITS) for number, value in enumerate(study.slice.values)
    }
    return held | {
        row_of(study.slice.along): "" if x is None else study.transform.format(x),
        Y: "" if y is None else study.y_transform.format(y, _DIGITS),
        EXTRA: "" if family.needs_sd and not study.step else f"{extra:.6g}",
    }


def _name_of(study: Study, field: Field) -> str:
    return "Its noise sd" if field.row == EXTRA and study.engine.family.needs_sd else field.name


def _box_for(study: Study, field: Field, text: str) -> QLineEdit | QComboBox:
    name = _name_of(study, field)
    if not field.options:
        return described(QLineEdit(text), name, f"{name}, for the new point")
    box = described(QComboBox(), name, f"{name}, for the new point")
    box.addItems(field.options)
    box.setCurrentIndex(study.group if study.columns.outcomes else field.options.index(text))
    return box


def _text_in(box: QLineEdit | QComboBox) -> str:
    return box.text() if isinstance(box, QLineEdit) else box.currentText()


def _added(typed: dict[Field, str], study: Study) -> Study:
    values = {field.row: field.parse(text) for field, text in typed.items()}
    if Y not in values:
        return ask_at(study, values[X])
    extra = values.get(EXTRA)
    return add_point(study, inputs_in(study, values), as_held(study, values[Y], extra), extra)


def ask_for_point(session: Session, parent: QWidget, x: float | None = None, y: float | None = None) -> None:
    """Open a dialog that adds a typed point to the session's study. A click's `x` and `y` are filled in."""
    shown = session.study
    fields = point_fields(shown)
    if shown.view.quiz:
        fields = fields[:1]  # the generator answers with y
    texts = _first_texts(shown, x, y)
    boxes = {field: _box_for(shown, field, texts[field.row]) for field in fields}

    def apply(report: Report) -> bool:
        typed = {field: _text_in(box) for field, box in boxes.items()}
        return session.edit_points("Add point", partial(_added, typed), report)

    rows = [(_name_of(shown, field), box) for field, box in boxes.items()]
    dialog = FormDialog(parent, "Add a point", rows, apply)
    lines = [box for box in boxes.values() if isinstance(box, QLineEdit)]
    empty = [line for line in lines if not line.text()]
    still_to_type = empty[0] if empty and x is None else lines[-1]
    still_to_type.setFocus()
    still_to_type.selectAll()
    dialog.open()
