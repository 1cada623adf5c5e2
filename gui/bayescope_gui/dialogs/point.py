"""Typing a point: from the keyboard, or for a click that needs an sd."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from bayescope.data.points import EXTRA
from bayescope.study.active_learning import ask_at
from bayescope.study.edits import add_point
from bayescope.study.study import Study
from bayescope.words import parse_number
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.labels import Notice, plain_label


class _Field(NamedTuple):
    name: str
    text: str


def _fields(study: Study, x: float | None, y: float | None) -> list[_Field]:
    """x first. In a quiz that is all, since the generator answers with y."""
    fields = [_Field(study.columns.x, "" if x is None else study.transform.format(x))]
    if study.view.quiz:
        return fields
    fields.append(_Field(study.columns.y, "" if y is None else f"{y:.12g}"))
    if study.engine.family.extra:
        latest_sd = f"{study.points[study.step - 1][EXTRA]:.6g}" if study.step else ""
        fields.append(_Field("Its noise sd", latest_sd))
    return fields


def ask_for_point(session: Session, parent: QWidget, x: float | None = None, y: float | None = None) -> None:
    """Open a dialog that adds a typed point to the session's study. A click's `x` and `y` are filled in."""
    dialog = QDialog(parent.window())
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Add a point")
    dialog.setMinimumWidth(340)
    form = QFormLayout(dialog)
    boxes: list[QLineEdit] = []
    for field in _fields(session.study, x, y):
        box = described(QLineEdit(field.text), field.name, f"{field.name}, for the new point")
        form.addRow(plain_label(field.name), box)
        boxes.append(box)
    notice = Notice()
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    form.addRow(notice)
    form.addRow(buttons)

    def added(study: Study) -> Study:
        x_text, *other_texts = (box.text() for box in boxes)
        typed_x = study.transform.parse(x_text)
        if not other_texts:
            return ask_at(study, typed_x)
        return add_point(study, typed_x, *map(parse_number, other_texts))

    def accept() -> None:
        if session.edit("Add point", added, report=notice.tell):
            dialog.accept()
        else:
            dialog.resize(dialog.width(), dialog.heightForWidth(dialog.width()))

    buttons.accepted.connect(accept)
    buttons.rejected.connect(dialog.reject)
    still_to_type = boxes[0] if x is None else boxes[-1]
    still_to_type.setFocus()
    still_to_type.selectAll()
    dialog.open()
