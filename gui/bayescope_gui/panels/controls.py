"""Small widgets that every panel uses. Each reports only what the user did, never what it was told to show."""

import math
from collections.abc import Callable, Mapping
from html import escape
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QSlider,
    QSpinBox,
    QWidget,
)

from bayescope.words import numbers_text, short
from bayescope_gui.panels.wheel import guard_from_wheel

Widget = TypeVar("Widget", bound=QWidget)


def described(widget: Widget, name: str, tip: str) -> Widget:
    """With an accessible name and a tooltip. A click leaves the stepping keys with the plots; Tab moves them here."""
    widget.setAccessibleName(name)
    set_tip(widget, tip)
    guard_from_wheel(widget)
    if isinstance(widget, QPushButton | QCheckBox | QComboBox | QSlider):
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def set_tip(widget: QWidget, text: str) -> None:
    widget.setToolTip(f"<p style='white-space:pre-wrap'>{escape(text)}</p>" if text else "")


def plain_label(text: str = "", wrap: bool = False) -> QLabel:
    return QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)


def row(*parts: QWidget | str, stretch: bool = False) -> QWidget:
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(5)
    for part in parts:
        layout.addWidget(
            plain_label(part) if isinstance(part, str) else part, int(stretch and not isinstance(part, str))
        )
    return holder


def button(text: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
    widget = described(QPushButton(text), text.rstrip("…"), tip)
    widget.clicked.connect(lambda: clicked())
    return widget


def check(text: str, tip: str, clicked: Callable[[bool], object]) -> QCheckBox:
    widget = described(QCheckBox(text), text, tip)
    widget.clicked.connect(lambda: clicked(widget.isChecked()))
    return widget


class Ticker(QWidget):
    """Text that changes on every step. Unlike a label, it never makes the window lay itself out again."""

    def __init__(self, name: str, alignment: Qt.AlignmentFlag) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.text, self._flags = ("", int(alignment | Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextWordWrap))

    def display(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleDescription(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            font = self.font()
            while (
                painter.boundingRect(self.rect(), self._flags, self.text).height() > self.height()
                and font.pointSizeF() > 6
            ):
                font.setPointSizeF(font.pointSizeF() * 0.9)
                painter.setFont(font)
            painter.drawText(self.rect(), self._flags, self.text)


class Notice(QLabel):
    """A short message beside its cause. It takes no room while there is none."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()

    def tell(self, text: str, trouble: bool = True) -> None:
        if text:
            tint = "213, 94, 0" if trouble else "0, 114, 178"
            self.setStyleSheet(
                f"QLabel {{ background: rgba({tint}, 40); border-left: 3px solid rgb({tint}); padding: 3px }}"
            )
            first = text.split()[0]
            self.setText(text[0].upper() + text[1:] if first.isalpha() and len(first) > 1 else text)
        self.setVisible(bool(text))


class Choice(QComboBox):
    def __init__(self, name: str, tip: str, options: Mapping[str, str], chosen: Callable[[str], object]) -> None:
        super().__init__()
        described(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self._options: Mapping[str, str] = {}
        self.offer(options)
        self.activated.connect(lambda: chosen(self.currentData()))

    def offer(self, options: Mapping[str, str]) -> None:
        if options != self._options:
            self._options = options
            self.clear()
            for key, text in options.items():
                self.addItem(text, key)

    def display(self, key: str) -> None:
        self.setCurrentIndex(self.findData(key))


def _give_keys_back(box: QWidget) -> None:
    if plots := box.window().focusProxy():
        plots.setFocus()


class Entry(QLineEdit):
    """Text that counts once Enter is pressed or the box is left. `entered` says whether it was accepted."""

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
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)


class Count(QSpinBox):
    def __init__(self, name: str, tip: str, least: int, most: int, chosen: Callable[[int], object]) -> None:
        super().__init__(minimum=least, maximum=most)
        self.setKeyboardTracking(False)
        described(self, name, tip)
        self.lineEdit().setAccessibleName(name)
        self.lineEdit().returnPressed.connect(lambda: _give_keys_back(self))
        self.valueChanged.connect(lambda value: chosen(value))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Only clicks on the arrows arrive here."""
        super().mouseReleaseEvent(event)
        self.lineEdit().deselect()
        _give_keys_back(self)

    def display(self, value: int) -> None:
        if value != self.value():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)


class PrecisionSlider(QWidget):
    """A logarithmic slider, a box to type in, and the standard deviation that the precision stands for."""

    slid = Signal(float, object)
    """The new value, and a token that is the same throughout one drag."""
    held = Signal(bool)
    _STEPS, _DECADES = 40, 4

    def __init__(self, name: str, tip: str, typed: Callable[[str], bool]) -> None:
        super().__init__()
        self.slider = described(QSlider(Qt.Orientation.Horizontal), name, tip)
        self.slider.setSingleStep(4)
        self.slider.setPageStep(self._STEPS)
        self.box, self._sd = (Entry(f"{name}, typed", tip, typed, 76), Ticker("Its sd", Qt.AlignmentFlag.AlignLeft))
        self._sd.setFixedSize(76, self.fontMetrics().height() + 2)
        self._gesture: object = None
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        for place, widget in enumerate((plain_label(name), self.box, self.slider, self._sd)):
            grid.addWidget(widget, *divmod(place, 2))
        self.slider.sliderPressed.connect(lambda: self._hold(True))
        self.slider.sliderReleased.connect(lambda: self._hold(False))
        self.slider.valueChanged.connect(
            lambda place: self.slid.emit(float(f"{10 ** (place / self._STEPS):.3g}"), self._gesture)
        )

    def _hold(self, on: bool) -> None:
        self._gesture = object() if on else None
        self.held.emit(on)

    def display(self, values: tuple[float, ...], natural: float) -> None:
        """The slider reaches four decades to each side of `natural`, and further if the value lies further."""
        largest, reach = max(values), self._STEPS * self._DECADES
        self.box.display(numbers_text(values))
        self._sd.display("flat" if not largest else "sd " + short(largest**-0.5, 2) + "+" * (len(set(values)) > 1))
        if not self.slider.isSliderDown():
            centre = round(self._STEPS * math.log10(natural))
            place = round(self._STEPS * math.log10(largest)) if largest else centre - reach
            self.slider.blockSignals(True)
            self.slider.setRange(min(centre - reach, place), max(centre + reach, place))
            self.slider.setValue(place)
            self.slider.blockSignals(False)
