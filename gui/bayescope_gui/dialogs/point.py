"""Typing a point: from the keyboard, or for a click that needs an sd."""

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


def ask_for_point(session: Session, parent: QWidget, x: float | None = None, y: float | None = None) -> None:
    study, dialog = session.study, QDialog(parent.window())
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Add a point")
    dialog.setMinimumWidth(340)
    form, notice, boxes = QFormLayout(dialog), Notice(), list[QLineEdit]()
    fields = [(study.columns.x, "" if x is None else study.transform.format(x))]
    if not study.view.quiz:
        fields.append((study.columns.y, "" if y is None else f"{y:.12g}"))
        if study.engine.family.extra:
            fields.append(("Its noise sd", f"{study.points[study.step - 1][EXTRA]:.6g}" if study.step else ""))
    for name, text in fields:
        boxes.append(described(QLineEdit(text), name, f"{name}, for the new point"))
        form.addRow(plain_label(name), boxes[-1])
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    form.addRow(notice)
    form.addRow(buttons)

    def added(now: Study) -> Study:
        place, rest = now.transform.parse(boxes[0].text()), [parse_number(box.text()) for box in boxes[1:]]
        return add_point(now, place, *rest) if rest else ask_at(now, place)

    def accept() -> None:
        if session.edit("Add point", added, report=notice.tell):
            dialog.accept()
        else:
            dialog.resize(dialog.width(), dialog.heightForWidth(dialog.width()))

    buttons.accepted.connect(accept)
    buttons.rejected.connect(dialog.reject)
    first = boxes[0 if x is None else -1]
    first.setFocus()
    first.selectAll()
    dialog.open()
