"""Questions, file choosers and error reports. None of them blocks the event loop."""

import platform
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from bayescope import __version__


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Bayescope", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def ask(parent: QWidget, question: str, answers: Mapping[str, Callable[[], object]], escape: str = "Cancel") -> None:
    """The first answer is the default. `escape` does nothing."""
    box = _box(parent, QMessageBox.Icon.Question, question)
    for number, (label, action) in enumerate(answers.items()):
        button = box.addButton(
            label, QMessageBox.ButtonRole.DestructiveRole if number else QMessageBox.ButtonRole.AcceptRole
        )
        button.clicked.connect(lambda *_, action=action: action())
        if not number:
            box.setDefaultButton(button)
    box.addButton(escape, QMessageBox.ButtonRole.RejectRole)
    box.open()


def choose_file(
    parent: QWidget, title: str, kinds: str, chosen: Callable[[Path], object], save_as: str | None = None
) -> None:
    """With `save_as`, a suggested name, the file is to be written."""
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", "")), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.AnyFile if save_as else QFileDialog.FileMode.ExistingFile)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.selectFile(save_as)

    def accept() -> None:
        path = Path(dialog.selectedFiles()[0])
        QSettings().setValue("folder", str(path.parent))
        chosen(path)

    dialog.accepted.connect(accept)
    dialog.open()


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
