"""Buttons and boxes. Each reports only what the user did, never what it was told to show.

Each takes the `name` or `text` that a screen reader gives it, a `tip`, and a function that hears of the user's input.
"""

import re
from collections.abc import Callable, Mapping

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QAction, QMouseEvent, QValidator
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QPushButton, QWidget

from bayescope.words import counted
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


class NumberBox(QDoubleSpinBox):
    """A spin box for a number within `span`. What is typed counts once it is entered.

    Anything else gives way to the earlier number, and `refused` carries the `rule`.
    """

    refused = Signal(str)

    def __init__(self, name: str, tip: str, span: tuple[float, float], decimals: int = 0, suffix: str = "") -> None:
        super().__init__(decimals=decimals, suffix=suffix)
        self._name = name
        self._just_refused = False
        self.setRange(*span)
        self.setKeyboardTracking(False)
        described(self, name, tip)
        self.lineEdit().textEdited.connect(self._forget_refusal)
        self.valueChanged.connect(self._forget_refusal)

    @property
    def rule(self) -> str:
        """What it accepts, in words."""
        span = f"from {self.minimum():,.12g} to {self.maximum():,.12g}"
        if self.decimals():
            return f"“{self._name}” must be a number {span}, with at most {counted(self.decimals(), 'decimal')}"
        return f"“{self._name}” must be a whole number {span}"

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        """Qt would drop each key that spoils the number, and so take 201 for 20, or 2.5 for 25."""
        if text and text == self.specialValueText():
            return QValidator.State.Acceptable, text, position
        state, tidied, moved = super().validate(text, position)
        stray_separator = re.search(re.escape(self.locale().groupSeparator()) + r"(?!\d{3})", text)  # as in 2,5
        if state == QValidator.State.Invalid or stray_separator:
            return QValidator.State.Intermediate, text, position
        return state, tidied, moved

    def fixup(self, text: str) -> str:
        """Qt calls this on a text that it cannot accept, before it puts the earlier number back."""
        self._just_refused = True
        self.refused.emit(self.rule)
        return text

    def _forget_refusal(self) -> None:
        self._just_refused = False

    def confirm(self) -> bool:
        """Enter what is being typed, and say whether a dialog may act on the number.

        The key or the click that accepts a dialog also ends the typing. So after a refusal it says no once, and
        takes the keys.
        """
        self.interpretText()
        if not self._just_refused:
            return True
        self._just_refused = False
        self.refused.emit(self.rule)
        self.setFocus()
        self.selectAll()
        return False


class Count(NumberBox):
    """The window's box for a whole number from `least` to `most`. It gives the keys back to the plots."""

    def __init__(
        self,
        name: str,
        tip: str,
        least: int,
        most: int,
        chosen: Callable[[int], object],
        refused: Callable[[str], object],
    ) -> None:
        super().__init__(name, tip, (least, most))
        self.lineEdit().setAccessibleName(name)
        self.lineEdit().returnPressed.connect(lambda: _give_keys_back(self))
        self.valueChanged.connect(lambda value: chosen(int(value)))
        self.refused.connect(lambda rule: refused(rule))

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
