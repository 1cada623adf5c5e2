"""The icons of the stepping buttons. They are painted, so that they follow the palette and need no icon theme."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QIcon, QPainter, QPixmap

_GRID = 16
_PIXELS_PER_CELL = 4
_POLYGONS: dict[str, list[list[tuple[float, float]]]] = {
    "first": [[(3, 3), (5, 3), (5, 13), (3, 13)], [(13, 3), (13, 13), (5, 8)]],
    "back": [[(11, 3), (11, 13), (3.5, 8)]],
    "last": [[(13, 3), (11, 3), (11, 13), (13, 13)], [(3, 3), (3, 13), (11, 8)]],
    "play": [[(4, 3), (4, 13), (12.5, 8)]],
    "pause": [[(4, 3), (7, 3), (7, 13), (4, 13)], [(9, 3), (12, 3), (12, 13), (9, 13)]],
}


def glyph(name: str, brush: QBrush) -> QIcon:
    """The icon for "first", "back", "last", "play" or "pause"."""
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
