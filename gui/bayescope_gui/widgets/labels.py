"""Widgets that show text. None of them reads it as HTML, since it may come from a file."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QWidget

SERIFS = ["STIX Two Text", "Cambria", "DejaVu Serif", "serif"]
"""The faces of formulas, best first."""
_SMALLEST_POINT_SIZE = 6
_SHRINK = 0.9
"""The factor by which a ticker's type shrinks on each try, until its text fits."""
_SURELY_FITS = 0.45
"""Text of average letters that would fill this share of a ticker fits it in any script, and is not measured."""
_VERMILION = "213, 94, 0"
_BLUE = "0, 114, 178"


def plain_label(text: str = "", wrap: bool = False) -> QLabel:
    """A label that shows its text as it is."""
    return QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)


def bold_label(text: str = "", wrap: bool = False) -> QLabel:
    """A plain label in bold type."""
    label = plain_label(text, wrap)
    font = label.font()
    font.setBold(True)
    label.setFont(font)
    return label


class Ticker(QWidget):
    """Text that changes on every step. Unlike a label, it never makes the window lay itself out again.

    With a `background`, nothing beneath it is painted either. Text that is too long is set in smaller type, or on
    `one_line` is cut short.
    """

    def __init__(
        self,
        name: str,
        alignment: Qt.AlignmentFlag,
        background: QPalette.ColorRole | None = None,
        one_line: bool = False,
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, background is not None)
        self.text = ""
        self._background = background
        self._one_line = one_line
        self._flags = int(alignment | Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextWordWrap)

    def display(self, text: str) -> None:
        """Show `text`."""
        if text != self.text:
            self.text = text
            self.setAccessibleDescription(text)
            self.update()

    def _overflows(self, painter: QPainter) -> bool:
        return painter.boundingRect(self.rect(), self._flags, self.text).height() > self.height()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        text = metrics.elidedText(self.text, Qt.TextElideMode.ElideRight, self.width()) if self._one_line else self.text
        room = self.width() * (self.height() // metrics.lineSpacing())
        may_overflow = not self._one_line and len(text) * metrics.averageCharWidth() > _SURELY_FITS * room
        with QPainter(self) as painter:
            if self._background is not None:
                painter.fillRect(self.rect(), QApplication.palette().color(self._background))
            font = self.font()
            while may_overflow and self._overflows(painter) and font.pointSizeF() > _SMALLEST_POINT_SIZE:
                font.setPointSizeF(font.pointSizeF() * _SHRINK)
                painter.setFont(font)
            painter.drawText(self.rect(), self._flags, text)


def as_sentence(text: str) -> str:
    """With a capital, unless it begins with a symbol such as x, or with a file's name."""
    first_word = text.split()[0]
    if first_word == "a" or (first_word.isalpha() and len(first_word) > 1):
        return text[0].upper() + text[1:]
    return text


class Notice(QLabel):
    """A short message beside its cause. It takes no room while there is none."""

    told = Signal()
    """A message is shown."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()

    def tell(self, text: str, trouble: bool = True) -> None:
        """Show a message, in the colour of a warning if it is about `trouble`. An empty one hides the notice."""
        if text:
            tint = _VERMILION if trouble else _BLUE
            self.setStyleSheet(
                f"QLabel {{ background: rgba({tint}, 40); border-left: 3px solid rgb({tint}); padding: 3px }}"
            )
            self.setText(as_sentence(text))
            self.told.emit()
        self.setVisible(bool(text))
