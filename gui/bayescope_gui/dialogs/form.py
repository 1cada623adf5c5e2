"""A small dialog of labelled boxes, which stays open to say why it refuses them."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from bayescope_gui.state.session import Report
from bayescope_gui.widgets.labels import Notice, plain_label


def ok_and_cancel(dialog: QDialog) -> QDialogButtonBox:
    """The buttons that accept and reject a dialog."""
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


class FormDialog(QDialog):
    """Rows of a label and a box, above OK and Cancel.

    Parameters
    ----------
    apply
        Acts on the boxes, and returns whether they were accepted. If not, it tells its argument why.
    """

    def __init__(
        self, parent: QWidget, title: str, rows: Sequence[tuple[str, QWidget]], apply: Callable[[Report], bool]
    ) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(340)
        self._apply = apply
        self.notice = Notice()
        form = QFormLayout(self)
        for label, box in rows:
            form.addRow(plain_label(label), box)
        form.addRow(self.notice)
        form.addRow(ok_and_cancel(self))

    def accept(self) -> None:
        if self._apply(self.notice.tell):
            super().accept()
        else:
            self.resize(self.width(), self.heightForWidth(self.width()))
