"""All that the plots take from pyqtgraph.

On an upgrade, check `pyqtgraph_import` and the private or undocumented names that are used here:
`Qt.internals.PrimitiveArray`, `functions.create_qpolygonf`, `functions.ndarray_from_qpolygonf`, and an `AxisItem`'s
`label` and `resizeEvent`.
"""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPixmap, QPolygonF, QTextOption
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QWidget

from bayescope.arrays import Array, Span
from bayescope.ticks import Tick
from bayescope_gui.plots.pyqtgraph_import import qt_on_demand

with qt_on_demand():
    import pyqtgraph as pg

_BUFFER_ROWS = 2048
_TICK_LENGTH = 4  # pixels
_TICK_LABEL_GAP = 3  # pixels


class _Buffer:
    """Rows of numbers that Qt reads in place as its own structures, so that Python never loops over them."""

    def __init__(self, structure: type, fields: int) -> None:
        self._array = pg.Qt.internals.PrimitiveArray(structure, fields)
        self._array.resize(_BUFFER_ROWS)
        self._rows = self._array.ndarray()
        self._pointer = self._array.drawargs()[0]

    def draw(self, rows: Array, method: Callable[..., None], *arguments: object) -> None:
        for start in range(0, len(rows), _BUFFER_ROWS):
            part = rows[start : start + _BUFFER_ROWS]
            self._rows[: len(part)] = part
            method(self._pointer, len(part), *arguments)


_LINES = _Buffer(QLineF, 4)
_FRAGMENTS = _Buffer(QPainter.PixmapFragment, 10)


def draw_lines(painter: QPainter, ends: Array) -> None:
    """Draw a straight line with the painter's pen for each row (x0, y0, x1, y1) of an (n, 4) array."""
    _LINES.draw(ends, painter.drawLines)


def draw_fragments(painter: QPainter, fragments: Array, pixmap: QPixmap) -> None:
    """Draw a pixmap once for each row of an (n, 10) array, whose columns are the fields of `PixmapFragment`."""
    _FRAGMENTS.draw(fragments, painter.drawPixmapFragments, pixmap)


def polygon_of(points: Array) -> QPolygonF:
    """Return an (n, 2) array of points as a polygon."""
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(points))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = points
    return polygon


class AxisView(pg.GraphicsView):
    """An opaque view that holds axes, in its own pixels. It takes neither the focus nor dropped files."""

    def __init__(self, parent: QWidget, background: str) -> None:
        super().__init__(parent, background=background)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)


class PlainAxis(pg.AxisItem):
    """An axis that chooses nothing for itself: no ticks, no SI prefix and no size.

    Parameters
    ----------
    vertical
        Whether it lies to the left of its plot, and not below it.
    """

    def __init__(self, vertical: bool) -> None:
        super().__init__("left" if vertical else "bottom", maxTickLength=_TICK_LENGTH)
        self.vertical = vertical
        self.label.document().setDefaultTextOption(QTextOption(Qt.AlignmentFlag.AlignHCenter))
        self.enableAutoSIPrefix(False)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def set_style(self, colour: str, tick_font: QFont, label_font: QFont) -> None:
        """Set the fonts, and the colour of the line and the ticks."""
        self.setPen(colour)
        self.setTextPen(colour)
        self.setStyle(tickFont=tick_font, hideOverlappingLabels=False, tickTextOffset=_TICK_LABEL_GAP, tickAlpha=255)
        self.label.setFont(label_font)

    def place(self, area: QRectF, label: str, colour: str) -> None:
        """Fill `area`, with a label in plain text at the middle of its outer side."""
        self.setLabel(escape(label), **{"color": colour, "white-space": "pre"})
        # Lines are centred only within a width that is set.
        self.label.setTextWidth(-1)
        self.label.setTextWidth(self.label.document().idealWidth())
        if self.vertical:
            self.setWidth(area.width())
        else:
            self.setHeight(area.height())
        self.setGeometry(area)
        self.resizeEvent()  # which centres the label; a new text alone does not

    def set_scale(self, span: Span, ticks: Sequence[Tick]) -> None:
        """Show this range with exactly these ticks."""
        self.setRange(*span)
        self.setTicks([ticks])
