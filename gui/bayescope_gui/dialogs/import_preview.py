"""The import dialog's two views of a table: its first lines, and its points."""

from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from bayescope.data.tables import JOIN, Preview, Reading
from bayescope_gui.dialogs.import_glance import Glance, glance_at
from bayescope_gui.widgets.accessibility import described

_MOST_COLUMNS = 100
_LONGEST_AXIS_NAME = 40
_LEFT_OUT_OPACITY = 0.6
_ROLE_WORDS = {"by": "groups", "exposure": "exposure", "trials": "trials", "sd": "sd", "y": "y", "x": "x"}
_BAR_WIDTH = 0.6
_LEVEL_LETTERS = 10
_CATEGORY_LETTERS = 42
"""About as many as fit along the axis."""


def _role_prefixes(preview: Preview) -> dict[str, str]:
    """What goes before the heading of each chosen column, by the column's option."""
    prefixes = {getattr(preview.options, role): f"{word}: " for role, word in _ROLE_WORDS.items()}
    prefixes |= dict.fromkeys(preview.options.others, "x: ")
    if preview.joined and preview.joined.option == preview.options.x:
        prefixes |= dict.fromkeys(preview.joined.option.split(JOIN), "x: ")
    return prefixes


class PreviewTable(QTableWidget):
    """The first lines of a table, cut into cells as the reader understood them."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "The table as understood", "The first lines. Those in grey italics give no point.")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.horizontalHeader().setMaximumSectionSize(220)

    def display(self, preview: Preview, palette: QPalette) -> None:
        """Show the lines, with those that give no point in a paler shade of the palette's text."""
        prefixes = _role_prefixes(preview)
        shown = {
            index: prefixes.get(column.option, "") + column.name
            for index, column in enumerate(preview.columns)
            if index < _MOST_COLUMNS or column.option in prefixes
        }
        headings = shown or {0: "Text"}
        self.clear()
        self.clearSpans()
        self.setColumnCount(len(headings))
        self.setRowCount(len(preview.rows))
        self.setHorizontalHeaderLabels(list(headings.values()))
        self.setVerticalHeaderLabels([str(row.line) for row in preview.rows])
        self._fill_cells(preview, list(headings), palette)
        self._fit_columns(preview)

    def _fill_cells(self, preview: Preview, indices: list[int], palette: QPalette) -> None:
        grey = palette.color(QPalette.ColorRole.Text)
        grey.setAlphaF(_LEFT_OUT_OPACITY)
        italic = self.font()
        italic.setItalic(True)
        for place, row in enumerate(preview.rows):
            for column, index in enumerate(indices):
                item = QTableWidgetItem(row.cells[index] if index < len(row.cells) else "")
                if row.left_out:
                    item.setForeground(grey)
                    item.setFont(italic)
                    item.setToolTip(f"<p>Left out: {escape(row.left_out)}</p>")
                self.setItem(place, column, item)

    def _fit_columns(self, preview: Preview) -> None:
        """A title runs across the table, and must not widen the first column."""
        titles = {
            place: self.takeItem(place, 0)
            for place, row in enumerate(preview.rows)
            if self.columnCount() > 1 and not any(row.cells[1:])
        }
        self.resizeColumnsToContents()
        for place, title in titles.items():
            self.setSpan(place, 0, 1, self.columnCount())
            self.setItem(place, 0, title)


class PreviewPlot(pg.PlotWidget):
    """A glance at the points, in the colours of the palette."""

    def __init__(self) -> None:
        self.points: Any = None  # the base class already sends palette events
        super().__init__(enableMenu=False)
        menu = self.getPlotItem().getMenu()
        menu.setParent(self, menu.windowFlags())  # it is made all the same, and would outlive the dialog
        self.points = pg.ScatterPlotItem(size=5, pen=None)
        self.bars = pg.BarGraphItem(x=[], height=[], width=_BAR_WIDTH, pen=pg.mkPen(None))
        self.addItem(self.points)
        self.addItem(self.bars)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(260, 160)
        described(self, "Plot of the data", "The points that will be loaded, thinned out if there are many")
        self._recolour()

    def display(self, reading: Reading | None) -> None:
        """Show the points that were read, thinned out if there are many. None leaves the plot empty."""
        dated = reading is not None and reading.x_is_date
        if dated != isinstance(self.getAxis("bottom"), pg.DateAxisItem):
            self.setAxisItems({"bottom": pg.DateAxisItem(utcOffset=0) if dated else pg.AxisItem("bottom")})
        glance = glance_at(reading) if reading else Glance()
        for side, name in (("bottom", glance.x_name), ("left", glance.y_name)):
            self.getAxis(side).setStyle(showValues=reading is not None)
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setLabel(escape(name[:_LONGEST_AXIS_NAME]))
        longest = _CATEGORY_LETTERS // max(len(glance.categories), 1)
        ticks = [(place, name[:longest]) for place, name in enumerate(glance.categories)]
        self.getAxis("bottom").setTicks([ticks] if ticks else None)
        levels = [(place, name[:_LEVEL_LETTERS]) for place, name in enumerate(glance.levels)]
        self.getAxis("left").setTicks([levels] if levels else None)
        self.points.setData(glance.x, glance.y)
        self.bars.setOpts(x=list(range(len(glance.bars))), height=list(glance.bars))
        self.bars.setVisible(bool(glance.bars))
        self.enableAutoRange()
        if ticks:
            self.setXRange(-0.5, len(ticks) - 0.5, padding=0)
        self._recolour()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.points is not None:
            self._recolour()
        super().changeEvent(event)

    def _recolour(self) -> None:
        palette = self.palette()
        self.setBackground(palette.color(QPalette.ColorRole.Base))
        self.points.setBrush(palette.color(QPalette.ColorRole.Highlight))
        self.bars.setOpts(brush=palette.color(QPalette.ColorRole.Highlight))
        for side in ("bottom", "left"):
            self.getAxis(side).setPen(palette.color(QPalette.ColorRole.Text))
            self.getAxis(side).setTextPen(palette.color(QPalette.ColorRole.Text))
