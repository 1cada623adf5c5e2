"""Buttons and boxes. Each reports only what the user did, never what it was told to show.

Each takes the `name` or `text` that a screen reader gives it, a `tip`, and a function that hears of the user's input.
"""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction, QMouseEvent, QValidator
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPushButton, QSpinBox, QWidget

from bayescope_gui.widgets.accessibility import described, focused_by_tab


def button(text: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
    """A push button."""
    widget = focused_by_tab(described(QPushButton(text), text.rstrip("…"), tip))
    widget.clicked.connect(lambda: clicked())
    return widget


def action_button(action: QAction, text: str = "", tip: str = "") -> QPushButton:
    """A push button that triggers an action. Its text and its tip are by default those of the action."""
    return button(text or action.text().replace("&", ""), tip or action.statusTip(), action.trigger)


def check(text: str, tip: str, clicked: Callable[[bool], object]) -> QCheckBox:
    """A check box. `clicked` gets its new state."""
    widget = focused_by_tab(described(QCheckBox(text), text, tip))
    widget.clicked.connect(lambda: clicked(widget.isChecked()))
    return widget


class Choice(QComboBox):
    """A drop-down list. `options` maps keys to the texts shown, and `chosen` gets the key that the user picks."""

    def __init__(self, name: str, tip: str, options: Mapping[str, str], chosen: Callable[[str], object]) -> None:
        super().__init__()
        described(self, name, tip)
        focused_by_tab(self)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self._options: Mapping[str, str] = {}
        self.offer(options)
        self.activated.connect(lambda: chosen(self.currentData()))

    def offer(self, options: Mapping[str, str]) -> None:
        """List these options in place of the present ones."""
        if options != self._options:
            self._options = options
            self.clear()
            for key, text in options.items():
                self.addItem(text, key)

    def display(self, key: str) -> None:
        """Show the option with this key, or none if it is not listed."""
        self.setCurrentIndex(self.findData(key))


def _give_keys_back(box: QWidget) -> None:
    if plots := box.window().focusProxy():
        plots.setFocus()


class TextBox(QLineEdit):
    """A box whose text counts once Enter is pressed or the box is left. `entered` says whether it was accepted."""

    def __init__(self, name: str, tip: str, entered: Callable[[str], bool], width: int | None = None) -> None:
        super().__init__()
        described(self, name, tip)
        self._entered = entered
        self.setMinimumWidth(30)
        if width:
            self.setFixedWidth(width)
        self.editingFinished.connect(self._finish)
        self.returnPressed.connect(self._confirm)

    def _finish(self) -> bool:
        if not self.isModified():
            return True
        self.setModified(False)
        return self._entered(self.text())

    def _confirm(self) -> None:
        """Refused text keeps the keys, so that typing it again cannot set off shortcuts."""
        if self._finish():
            _give_keys_back(self)
        else:
            self.selectAll()

    def display(self, text: str) -> None:
        """Show `text`, unless the user is typing here."""
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)


class Count(QSpinBox):
    """A spin box for a whole number from `least` to `most`. If another is entered, `refused` gets the `rule`."""

    def __init__(
        self,
        name: str,
        tip: str,
        least: int,
        most: int,
        chosen: Callable[[int], object],
        refused: Callable[[str], object],
    ) -> None:
        super().__init__(minimum=least, maximum=most)
        self.rule = f"“{name}” must be a whole number from {least:,} to {most:,}"
        self._refused = refused
        self.setKeyboardTracking(False)
        described(self, name, tip)
        self.lineEdit().setAccessibleName(name)
        self.lineEdit().returnPressed.connect(lambda: _give_keys_back(self))
        self.valueChanged.connect(lambda value: chosen(value))

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        """Qt would drop the digit that makes a number too large, and so take 201 for 20."""
        if text.isdecimal() and float(text) > self.maximum():
            return QValidator.State.Intermediate, text, position
        return super().validate(text, position)

    def fixup(self, text: str) -> str:
        """Qt calls this on a text that it cannot accept, before it puts the earlier number back."""
        self._refused(self.rule)
        return text

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Only clicks on the arrows arrive here."""
        super().mouseReleaseEvent(event)
        self.lineEdit().deselect()
        _give_keys_back(self)

    def display(self, value: int) -> None:
        """Show `value` without reporting it."""
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)
