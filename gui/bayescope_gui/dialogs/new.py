"""File ▸ New: the names and ranges of an empty plot's axes."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLineEdit, QWidget

from bayescope.arrays import Span
from bayescope.models.columns import Columns
from bayescope.study.fresh import blank
from bayescope.study.study import Study
from bayescope.words import parse_number
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.labels import Notice, plain_label

_LONGEST_NAME = 100


class _AxisBoxes:
    def __init__(self, axis: str, example: str) -> None:
        self._axis = axis
        name = QLineEdit(placeholderText=f"such as {example}", maxLength=_LONGEST_NAME)
        self.name = described(name, f"Name of {axis}", f"What {axis} measures, with its unit")
        self.low = described(QLineEdit("0"), f"{axis} from", f"Where the {axis} axis begins")
        self.high = described(QLineEdit("10"), f"{axis} to", f"Where the {axis} axis ends")

    @property
    def label(self) -> str:
        return " ".join(self.name.text().split()) or self._axis

    @property
    def span(self) -> Span:
        try:
            return parse_number(self.low.text()), parse_number(self.high.text())
        except ValueError as error:
            raise ValueError(f"in the range of {self.label}, {error}") from error


class NewDialog(QDialog):
    """Asks for the axes of an empty plot. Once it is accepted, `begin` gets the empty study."""

    def __init__(self, parent: QWidget, begin: Callable[[Study], object]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("New study")
        self._begin = begin
        self._x = _AxisBoxes("x", "height (cm)")
        self._y = _AxisBoxes("y", "weight (kg)")
        self.notice = Notice()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        grid = QGridLayout(self)
        for column, heading in enumerate(("Name", "From", "To"), 1):
            grid.addWidget(plain_label(heading), 0, column)
        for row, (title, axis) in enumerate({"Across, x": self._x, "Up, y": self._y}.items(), 1):
            for column, widget in enumerate((plain_label(title), axis.name, axis.low, axis.high)):
                grid.addWidget(widget, row, column)
        hint = plain_label("The axes grow if a point lies outside them.")
        for widget in (hint, self.notice, buttons):
            grid.addWidget(widget, grid.rowCount(), 0, 1, -1)
        for column, stretch in enumerate((0, 5, 2, 2)):
            grid.setColumnStretch(column, stretch)
        self.setMinimumWidth(440)
        self.resize(self.minimumSizeHint())
        self._x.name.setFocus()

    def accept(self) -> None:
        try:
            study = blank(Columns(self._x.label, self._y.label), self._x.span, self._y.span)
        except ValueError as error:
            self.notice.tell(str(error))
            self.resize(self.width(), self.heightForWidth(self.width()))
            return
        super().accept()
        self._begin(study)
