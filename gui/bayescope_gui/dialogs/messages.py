"""Questions, warnings and error reports. None of them blocks the event loop."""

import platform
import traceback
from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from bayescope import __version__

_Role = QMessageBox.ButtonRole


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
    """Ask a question, and return at once.

    Parameters
    ----------
    answers
        What to do, by the text of its button.
    escape
        The text of the button that does nothing.
    risky
        Whether Enter means `escape`, rather than the first answer.
    """
    box = _box(parent, QMessageBox.Icon.Warning if risky else QMessageBox.Icon.Question, question)
    for number, (label, action) in enumerate(answers.items()):
        first = number == 0
        button = box.addButton(label, _Role.AcceptRole if first else _Role.DestructiveRole)
        button.clicked.connect(lambda *_, action=action: action())
        if first:
            box.setDefaultButton(button)
    way_out = box.addButton(escape, _Role.RejectRole)
    if risky:
        box.setDefaultButton(way_out)
    box.open()


def warn(parent: QWidget, text: str) -> None:
    """Say why something that was asked for is not done."""
    _box(parent, QMessageBox.Icon.Warning, text).open()


def report_fault(parent: QWidget, error: BaseException) -> None:
    """Report an error in the program. One at a time, since a fault in painting would bury the window in them."""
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
    copy = box.addButton("Copy details", _Role.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.addButton(QMessageBox.StandardButton.Close)
    box.show()
