"""The control for a precision."""

import math
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from bayescope.words import numbers_text, short
from bayescope_gui.widgets.accessibility import described, focused_by_tab
from bayescope_gui.widgets.controls import TextBox
from bayescope_gui.widgets.labels import Ticker, plain_label

_STEPS_PER_DECADE = 40
_REACH = 4 * _STEPS_PER_DECADE
_BOX_WIDTH = 76


def _position_of(precision: float) -> int:
    return round(_STEPS_PER_DECADE * math.log10(precision))


def _precision_at(position: int) -> float:
    """Rounded to three digits, so that the box shows all of it."""
    return float(f"{10 ** (position / _STEPS_PER_DECADE):.3g}")


def _sd_text(precisions: tuple[float, ...]) -> str:
    """The least of the standard deviations, with a plus if there are greater ones."""
    largest = max(precisions)
    if not largest:
        return "flat"
    text = f"sd {short(largest**-0.5, 2)}"
    return f"{text}+" if len(set(precisions)) > 1 else text


class PrecisionSlider(QWidget):
    """A logarithmic slider, a box to type in, and the standard deviation that the precision stands for.

    `typed` gets the text of the box, and says whether it was accepted.
    """

    slid = Signal(float, object)
    """The new value, and a token that is the same throughout one drag."""
    held = Signal(bool)
    """The slider is grasped or let go."""

    def __init__(self, name: str, tip: str, typed: Callable[[str], bool]) -> None:
        super().__init__()
        self.slider = focused_by_tab(described(QSlider(Qt.Orientation.Horizontal), name, tip))
        self.slider.setSingleStep(_STEPS_PER_DECADE // 10)
        self.slider.setPageStep(_STEPS_PER_DECADE)
        self.box = TextBox(f"{name}, typed", tip, typed, _BOX_WIDTH)
        self._sd = Ticker("Its sd", Qt.AlignmentFlag.AlignLeft)
        self._sd.setFixedSize(_BOX_WIDTH, self.fontMetrics().height() + 2)
        self._gesture: object = None
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        grid.addWidget(plain_label(name), 0, 0)
        grid.addWidget(self.box, 0, 1)
        grid.addWidget(self.slider, 1, 0)
        grid.addWidget(self._sd, 1, 1)
        self.slider.sliderPressed.connect(lambda: self._hold(True))
        self.slider.sliderReleased.connect(lambda: self._hold(False))
        self.slider.valueChanged.connect(lambda position: self.slid.emit(_precision_at(position), self._gesture))

    def _hold(self, on: bool) -> None:
        self._gesture = object() if on else None
        self.held.emit(on)

    def display(self, values: tuple[float, ...], natural: float) -> None:
        """Show one precision or several. The slider stands at the largest.

        It reaches four decades to each side of `natural`, and further if the value lies further.
        """
        self.box.display(numbers_text(values))
        self._sd.display(_sd_text(values))
        if self.slider.isSliderDown():
            return
        largest = max(values)
        centre = _position_of(natural)
        position = _position_of(largest) if largest else centre - _REACH
        with QSignalBlocker(self.slider):
            self.slider.setRange(min(centre - _REACH, position), max(centre + _REACH, position))
            self.slider.setValue(position)
