"""The canvas, title and legend of a plot. Each is repainted only when what it shows has changed."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from bayescope.scene.legend import LABEL_INDENT, SWATCH_HEIGHT, SWATCH_WIDTH, entry_key, swatch
from bayescope.scene.legend_places import Entry, LegendPlaces
from bayescope.scene.marks import Panel, is_corner_note
from bayescope.scene.theme import FONT_SIZE
from bayescope_gui.plots.eliding import elided
from bayescope_gui.plots.painting import SMALL_FONT, TITLE_FONT, Brush, Look
from bayescope_gui.plots.primitives import colour_of

# In pixels at normal scale.
LEGEND_ROW = 15
_STACKED_ROW = 18
_BASELINE = 4.2
"""Below the middle of a row."""
_ENTRY_GAP = 10
_SWATCH_INSET = 0.5
"""Dots reach a little past their swatch, and the widget's edge would cut the first."""

_SLACK = 2
"""Pixels by which a text may overrun before it is elided, for rounding."""
_MOST_MEASURED = 64
_UNIT_SQUARE = ((0.0, 1.0), (0.0, 1.0))


class _Layer(QWidget):
    """An opaque widget. Unlike an item of the graphics scene, it is painted without anything beneath it."""

    panel: Panel
    look: Look
    shown: object
    """The `key` of the panel."""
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
        self.shown = self.key(panel)
        wanted = (self.shown, look)
        if wanted != self._painted:
            self._painted = wanted
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour_of(self.look.theme.paper))
            self.paint(painter, QRectF(self.rect()))


class Canvas(_Layer):
    """The grid and the marks. The notes in its corner are left out if it has them `beside` it."""

    beside = False
    _ruled_for: object = None

    def _grid(self, brush: Brush, area: QRectF) -> list[QRect]:
        """Its lines as thin rectangles, which are quicker to paint. They last as long as the axes do."""
        panel = self.panel
        if (wanted := (panel.x, panel.y, area)) != self._ruled_for:
            self._ruled_for = wanted
            columns = [QRect(round(brush.pixel_x(x)), 0, 1, self.height()) for x, _ in panel.x.ticks]
            rows = [QRect(0, round(brush.pixel_y(y)), self.width(), 1) for y, _ in panel.y.ticks]
            self._lines = columns + rows
        return self._lines

    def paint(self, painter: QPainter, area: QRectF) -> None:
        panel = self.panel
        brush = Brush(painter, area, (panel.x.span, panel.y.span), self.look)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour_of(self.look.theme.grid))
        painter.drawRects(self._grid(brush, area))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark in panel.marks:
            if not (self.beside and is_corner_note(mark)):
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
            text = elided(text, QFontMetricsF(painter.font()), width)
        painter.drawText(area, int(Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextSingleLine), text)


class Legend(_Layer):
    """The legend, above the plot or beside it, where it can cover no data. Beside it, it holds the notes too."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.entries: list[Entry] = []
        self._stacked = False
        self._room: object = None

    def key(self, panel: Panel) -> object:
        return tuple(map(entry_key, panel.legend)), _notes(panel)

    def place(self, panel: Panel, look: Look, width: float, stacked: bool) -> int:
        """Place the entries within `width` pixels, and return how many rows are taken. The places last."""
        if (look, width, stacked) != self._room:
            self._room = (look, width, stacked)
            self._stacked = stacked
            metrics = QFontMetricsF(look.font(SMALL_FONT))
            indent = LABEL_INDENT * FONT_SIZE * look.scale
            length = lru_cache(_MOST_MEASURED)(lambda text: indent + metrics.horizontalAdvance(text))
            self._places = LegendPlaces(width, length, _ENTRY_GAP * look.scale, stacked)
            self.update()
        entries = self._places.entries(panel.legend, panel.later)
        if [entry[1:] for entry in entries] != [entry[1:] for entry in self.entries]:  # `present` watches the marks
            self.update()
        self.entries = entries
        return self._places.rows

    def forget(self) -> None:
        """Give up the places that are kept, since other entries are to come."""
        self._room = None

    def paint(self, painter: QPainter, area: QRectF) -> None:
        look = self.look
        em = FONT_SIZE * look.scale
        row_height = (_STACKED_ROW if self._stacked else LEGEND_ROW) * look.scale
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(look.font(SMALL_FONT))
        metrics = QFontMetricsF(painter.font())
        for mark, text, left, _, row in self.entries:
            middle = (row + 0.5) * row_height
            top = middle - SWATCH_HEIGHT * em / 2
            box = QRectF(left + _SWATCH_INSET * look.scale, top, SWATCH_WIDTH * em, SWATCH_HEIGHT * em)
            Brush(painter, box, _UNIT_SQUARE, look).paint(swatch(mark))
            start = left + LABEL_INDENT * em
            label = elided(text, metrics, area.width() - start + _SLACK, keeps_end=True)
            painter.setPen(colour_of(look.theme.faint_ink))
            painter.drawText(QPointF(start, middle + _BASELINE * look.scale), label)
        if self._stacked:
            painter.setFont(look.font())
            painter.setPen(colour_of(look.theme.ink))
            below = area.adjusted(0, (self._places.rows + 0.5) * row_height, 0, 0)
            painter.drawText(below, int(Qt.TextFlag.TextWordWrap), _notes(self.panel))


def _notes(panel: Panel) -> str:
    """The notes in the corner of a square plot, which would hide much of it."""
    return "\n".join(mark.text for mark in panel.corner_notes) if panel.square else ""
