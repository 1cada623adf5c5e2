"""A slider with marks at some of its values."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPixmap, QShowEvent
from PySide6.QtWidgets import QApplication, QSlider

# In pixels. The groove and the handle are those of the style sheet, which places the mouse.
_HEIGHT = 28
_GROOVE = 4
_HANDLE = 14
_RIM = 2
_MARK_RADIUS = 2.0


class MarkedSlider(QSlider):
    """A horizontal slider with a dot under each of its `marks`.

    It moves on every step, so it paints itself, opaque, which is several times quicker than the style sheet.
    """

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFixedHeight(_HEIGHT)
        self.marks: Sequence[int] = ()
        self._backdrop = QPixmap()
        self._painted: object = None

    def mark(self, values: Sequence[int]) -> None:
        """Mark these values in place of the present ones."""
        if values != self.marks:
            self.marks = values
            self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # the style sheet clears it on polishing

    def _across(self, values: Sequence[int]) -> list[float]:
        length = self.width() - _HANDLE
        most = max(self.maximum(), 1)
        return [_HANDLE / 2 + length * value / most for value in values]

    def _groove(self, length: float) -> QRect:
        return QRect(0, (_HEIGHT - _GROOVE) // 2, round(length), _GROOVE)

    def _paint_backdrop(self) -> QPixmap:
        """The empty groove and the marks, which are kept from step to step."""
        palette = QApplication.palette()
        ratio = self.devicePixelRatioF()
        places = set(map(round, self._across(self.marks)))
        if (wanted := (places, self.width(), ratio, palette.cacheKey())) != self._painted:
            self._painted = wanted
            self._backdrop = QPixmap(self.size() * ratio)
            self._backdrop.setDevicePixelRatio(ratio)
            self._backdrop.fill(palette.window().color())
            with QPainter(self._backdrop) as painter:
                painter.fillRect(self._groove(self.width()), palette.mid())
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(palette.placeholderText())
                for place in places:
                    painter.drawEllipse(QPointF(place, _HEIGHT - _MARK_RADIUS - 1), _MARK_RADIUS, _MARK_RADIUS)
        return self._backdrop

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = QApplication.palette()
        (across,) = self._across([self.value()])
        radius = (_HANDLE - _RIM) / 2
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._paint_backdrop())
            painter.fillRect(self._groove(across), palette.accent())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(palette.accent(), _RIM))
            painter.setBrush(palette.accent() if self.hasFocus() or self.underMouse() else palette.base())
            painter.drawEllipse(QPointF(across, _HEIGHT / 2), radius, radius)
