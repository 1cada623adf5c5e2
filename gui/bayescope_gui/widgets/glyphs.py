"""Buttons with an icon. The icons are painted, so that they follow the palette and need no icon theme."""

import math

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QAction, QBrush, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QPushButton

from bayescope_gui.widgets.accessibility import described, focused_by_tab

_Polygon = list[tuple[float, float]]
_GRID = 16
_PIXELS_PER_CELL = 4
_CORNERS_OF_A_CIRCLE = 24


def _box(left: float, top: float, width: float, height: float) -> _Polygon:
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


def _arc(x: float, y: float, radius: float, turns: float = 1.0) -> _Polygon:
    """From the top, clockwise, or for negative `turns` anticlockwise."""
    angles = (math.tau * turns * corner / _CORNERS_OF_A_CIRCLE for corner in range(_CORNERS_OF_A_CIRCLE + 1))
    return [(x + radius * math.sin(angle), y - radius * math.cos(angle)) for angle in angles]


_RIGHT: _Polygon = [(6.5, 3.5), (11, 8), (6.5, 12.5), (5.3, 11.3), (8.6, 8), (5.3, 4.7)]
_POLYGONS: dict[str, list[_Polygon]] = {
    "first": [_box(3, 3, 2, 10), [(13, 3), (13, 13), (5, 8)]],
    "back": [[(11, 3), (11, 13), (3.5, 8)]],
    "last": [_box(11, 3, 2, 10), [(3, 3), (3, 13), (11, 8)]],
    "play": [[(4, 3), (4, 13), (12.5, 8)]],
    "pause": [_box(4, 3, 3, 10), _box(9, 3, 3, 10)],
    "more": [_arc(x, 8, 1.4) for x in (3, 8, 13)],
    "right": [_RIGHT],
    "left": [[(_GRID - x, y) for x, y in _RIGHT]],
    "down": [[(y, x) for x, y in _RIGHT]],
    "up": [[(y, _GRID - x) for x, y in _RIGHT]],
    "theme": [[*_arc(8, 8, 6.5), *_arc(8, 8, 5.2, -0.5)]],
    "screen": [[*_box(1, 2.5, 14, 9), (1, 2.5), *_box(2.3, 3.8, 11.4, 6.4), (2.3, 3.8)], _box(5, 12.7, 6, 1.3)],
}


def _icon(name: str, brush: QBrush) -> QIcon:
    side = _GRID * _PIXELS_PER_CELL
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush)
        for polygon in _POLYGONS[name]:
            painter.drawPolygon([QPointF(x, y) * _PIXELS_PER_CELL for x, y in polygon])
    return QIcon(pixmap)


class GlyphButton(QPushButton):
    """A push button with one of the icons, and perhaps a `text`. `name` is what a screen reader calls it."""

    def __init__(self, glyph: str, name: str, tip: str, text: str = "", flat: bool = False) -> None:
        super().__init__(text, flat=flat)
        focused_by_tab(described(self, name, tip))
        self.display(glyph)

    @classmethod
    def of(cls, action: QAction, glyph: str, text: str = "", flat: bool = False) -> "GlyphButton":
        """One that triggers an action, and tells of its key."""
        name = text or action.text().replace("&", "").rstrip("…")
        button = cls(glyph, name, f"{action.statusTip()} ({action.shortcut().toString()})", text, flat)
        button.clicked.connect(lambda: action.trigger())
        return button

    def display(self, glyph: str) -> None:
        """Show another icon."""
        self._glyph = glyph
        self.setIcon(_icon(glyph, QApplication.palette().buttonText()))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and not self.icon().isNull():
            self.display(self._glyph)
        super().changeEvent(event)
