"""The canvas, title and legend of a plot. Each is repainted only when what it shows has changed."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bayescope.scene.legend import LABEL_INDENT, SWATCH_HEIGHT, SWATCH_WIDTH, entry_key, swatch
from bayescope.scene.marks import Mark, Panel
from bayescope.scene.theme import FONT_SIZE
from bayescope_gui.plots.painting import SMALL_FONT, TITLE_FONT, Brush, Look
from bayescope_gui.plots.primitives import colour_of

# In pixels at normal scale.
LEGEND_ROW = 15
_ENTRY_GAP = 10
_SWATCH_INSET = 0.5
"""Dots reach a little past their swatch, and the widget's edge would cut the first."""

_BASELINE = 0.78
"""As a share of a row's height, from its top."""
_UNIT_SQUARE = ((0.0, 1.0), (0.0, 1.0))


class _Layer(QWidget):
    """An opaque widget. Unlike an item of the graphics scene, it is painted without anything beneath it."""

    panel: Panel
    look: Look
    _painted: object = None

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def key(self, panel: Panel) -> object:
        """Return a value that changes whenever this layer's part of the panel does."""
        return panel

    def paint(self, painter: QPainter, area: QRectF) -> None:
        """Paint this layer's part of the panel, on blank paper."""
        raise NotImplementedError

    def present(self, panel: Panel, look: Look) -> None:
        """Show a panel, and ask for a repaint if that changes anything here."""
        self.panel = panel
        self.look = look
        wanted = (self.key(panel), look)
        if wanted != self._painted:
            self._painted = wanted
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour_of(self.look.theme.paper))
            self.paint(painter, QRectF(self.rect()))


class Canvas(_Layer):
    """The grid and the marks."""

    def paint(self, painter: QPainter, area: QRectF) -> None:
        panel = self.panel
        brush = Brush(painter, area, (panel.x.span, panel.y.span), self.look)
        columns = (round(brush.pixel_x(x)) for x, _ in panel.x.ticks)
        rows = (round(brush.pixel_y(y)) for y, _ in panel.y.ticks)
        grid = [QLineF(column, 0, column, area.height()) for column in columns]
        grid += [QLineF(0, row, area.width(), row) for row in rows]
        painter.setPen(colour_of(self.look.theme.grid))
        painter.drawLines(grid)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark in panel.marks:
            brush.paint(mark)


class Title(_Layer):
    """The panel's title, on one line."""

    def key(self, panel: Panel) -> object:
        return panel.title

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.setFont(self.look.font(TITLE_FONT, bold=True))
        painter.setPen(colour_of(self.look.theme.ink))
        text = self.panel.title
        width = int(area.width())
        # Measuring is slow, and a title with an em to spare for each letter needs none.
        if len(text) * painter.font().pixelSize() > width:
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)
        painter.drawText(area, int(Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextSingleLine), text)


class LegendPlace(NamedTuple):
    """Where a mark's entry lies in a legend. Lengths are in pixels."""

    mark: Mark
    left: float
    row: int
    label_width: float


def legend_places(panel: Panel, look: Look, width: float) -> list[LegendPlace]:
    """Return the places of a panel's legend entries, flowing from row to row within `width` pixels."""
    metrics = QFontMetricsF(look.font(SMALL_FONT))
    indent = LABEL_INDENT * FONT_SIZE * look.scale
    places = []
    left = 0.0
    row = 0
    for mark in panel.legend:
        label_width = min(metrics.horizontalAdvance(mark.label) + 1, width - indent)
        if left and left + indent + label_width > width:
            left = 0.0
            row += 1
        places.append(LegendPlace(mark, left, row, label_width))
        left += indent + label_width + _ENTRY_GAP * look.scale
    return places


class Legend(_Layer):
    """The legend, in a strip above the plot where it can cover no data."""

    def key(self, panel: Panel) -> object:
        return tuple(map(entry_key, panel.legend))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        look = self.look
        em = FONT_SIZE * look.scale
        row_height = LEGEND_ROW * look.scale
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(look.font(SMALL_FONT))
        metrics = QFontMetricsF(painter.font())
        for place in legend_places(self.panel, look, area.width()):
            top = (place.row + 0.5) * row_height - SWATCH_HEIGHT * em / 2
            box = QRectF(place.left + _SWATCH_INSET * look.scale, top, SWATCH_WIDTH * em, SWATCH_HEIGHT * em)
            Brush(painter, box, _UNIT_SQUARE, look).paint(swatch(place.mark))
            one_line = " ".join(place.mark.label.split())
            label = metrics.elidedText(one_line, Qt.TextElideMode.ElideRight, place.label_width + 1)
            painter.setPen(colour_of(look.theme.faint_ink))
            painter.drawText(QPointF(place.left + LABEL_INDENT * em, (place.row + _BASELINE) * row_height), label)
