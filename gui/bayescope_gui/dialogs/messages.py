"""Questions, warnings and error reports. None of them blocks the event loop."""

import platform
import traceback
from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from bayescope import __version__


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Bayescope", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def ask(
    parent: QWidget,
    question: str,
    answers: Mapping[str, Callable[[], object]],
    escape: str = "Cancel",
    risky: bool = False,
) -> None:
    """`escape` does nothing. It is the default if the answers are `risky`, and otherwise the first answer is."""
    box = _box(parent, QMessageBox.Icon.Warning if risky else QMessageBox.Icon.Question, question)
    for number, (label, action) in enumerate(answers.items()):
        button = box.addButton(
            label, QMessageBox.ButtonRole.DestructiveRole if number else QMessageBox.ButtonRole.AcceptRole
        )
        button.clicked.connect(lambda *_, action=action: action())
        if not number:
            box.setDefaultButton(button)
    way_out = box.addButton(escape, QMessageBox.ButtonRole.RejectRole)
    if risky:
        box.setDefaultButton(way_out)
    box.open()


def warn(parent: QWidget, text: str) -> None:
    """Say why something that was asked for is not done."""
    _box(parent, QMessageBox.Icon.Warning, text).open()


def report_fault(parent: QWidget, error: BaseException) -> None:
    """One report at a time, since a fault in painting would otherwise bury the window in them."""
    if parent.findChild(QMessageBox, "fault"):
        return
    system = f"Bayescope {__version__}, Python {platform.python_version()}, {platform.platform()}"
    details = "\n".join([system, "", "".join(traceback.format_exception(error))])
    box = _box(
        parent,
        QMessageBox.Icon.Critical,
        "Something went wrong inside Bayescope. Your study is intact, and you can save it.",
    )
    box.setObjectName("fault")
    box.setDetailedText(details)
    box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole).clicked.connect(
        lambda: QApplication.clipboard().setText(details)
    )
    box.addButton(QMessageBox.StandardButton.Close)
    box.show()
