"""A slider with marks at some of its values."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QSlider, QStyle, QStyleOptionSlider

_RADIUS = 2.0
_HEIGHT = 28


class MarkedSlider(QSlider):
    """A horizontal slider with a dot under each of its `marks`."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFixedHeight(_HEIGHT)
        self.marks: Sequence[int] = ()

    def mark(self, values: Sequence[int]) -> None:
        """Mark these values in place of the present ones."""
        if values != self.marks:
            self.marks = values
            self.update()

    def place_of(self, value: int) -> QPointF:
        """The centre of a value's mark."""
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        handle = self.style().subControlRect(
            QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle, self
        )
        travel = self.width() - handle.width()
        return QPointF(handle.width() / 2 + travel * value / max(self.maximum(), 1), self.height() - _RADIUS - 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.marks:
            return
        first = self.place_of(0)
        per_value = self.place_of(1) - first
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QApplication.palette().placeholderText())
            for value in self.marks:
                painter.drawEllipse(first + per_value * value, _RADIUS, _RADIUS)
