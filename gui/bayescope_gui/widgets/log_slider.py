"""The control for a number that ranges over decades, such as a precision or a width."""

import math
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from bayescope.words import to_digits
from bayescope_gui.widgets.accessibility import described, focused_by_tab
from bayescope_gui.widgets.controls import TextBox
from bayescope_gui.widgets.labels import Ticker, plain_label

_STEPS_PER_DECADE = 40
_BOX_WIDTH = 76


def _position_of(value: float) -> int:
    return round(_STEPS_PER_DECADE * math.log10(value))


def _value_at(position: int) -> float:
    """Rounded to three digits, so that the box shows all of it."""
    return to_digits(10 ** (position / _STEPS_PER_DECADE), 3)


class LogSlider(QWidget):
    """A logarithmic slider, a box to type in, and a remark. It reaches so many `decades` to each side.

    `typed` gets the text of the box, and says whether it was accepted.
    """

    slid = Signal(float, object)
    """The new value, and a token that is the same throughout one drag."""
    held = Signal(bool)
    """The slider is grasped or let go."""

    def __init__(self, name: str, tip: str, typed: Callable[[str], bool], decades: int) -> None:
        super().__init__()
        self._reach = decades * _STEPS_PER_DECADE
        self.slider = focused_by_tab(described(QSlider(Qt.Orientation.Horizontal), name, tip))
        self.slider.setSingleStep(_STEPS_PER_DECADE // 10)
        self.slider.setPageStep(_STEPS_PER_DECADE)
        self.box = TextBox(f"{name}, typed", tip, typed, _BOX_WIDTH)
        self._remark = Ticker(f"{name}, remark", Qt.AlignmentFlag.AlignLeft)
        self._remark.setFixedSize(_BOX_WIDTH, self.fontMetrics().height() + 2)
        self._gesture: object = None
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        grid.addWidget(plain_label(name), 0, 0)
        grid.addWidget(self.box, 0, 1)
        grid.addWidget(self.slider, 1, 0)
        grid.addWidget(self._remark, 1, 1)
        self.slider.sliderPressed.connect(lambda: self._hold(True))
        self.slider.sliderReleased.connect(lambda: self._hold(False))
        self.slider.valueChanged.connect(lambda position: self.slid.emit(_value_at(position), self._gesture))

    def _hold(self, on: bool) -> None:
        self._gesture = object() if on else None
        self.held.emit(on)

    def display(self, text: str, remark: str, values: tuple[float, ...], natural: float) -> None:
        """Show one value or several. The slider is centred on `natural`, and grows to hold the largest."""
        self.box.display(text)
        self._remark.display(remark)
        if self.slider.isSliderDown():
            return
        largest = max(values)
        centre = _position_of(natural)
        position = _position_of(largest) if largest else centre - self._reach
        with QSignalBlocker(self.slider):
            self.slider.setRange(min(centre - self._reach, position), max(centre + self._reach, position))
            self.slider.setValue(position)
