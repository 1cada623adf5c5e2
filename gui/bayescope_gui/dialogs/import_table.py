"""The preview of a table before it is loaded, where the reader's choices can be overridden."""

from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from bayescope.data.tables import JOIN, AmbiguityError, Preview, Reading, ReadOptions, TableError, preview_table
from bayescope.data.tables.options import CLOCKS, DATE_ORDERS, SEPARATORS
from bayescope_gui.panels.wheel import guard_from_wheel
from bayescope_gui.state.jobs import Worker

_MOST_POINTS = 2000
_MOST_COLUMNS = 100
_CHOICES = {
    "separator": {mark: name.capitalize() for name, mark in SEPARATORS.items()},
    "decimal": {".": "Point (1.5)", ",": "Comma (1,5)"},
    "date_order": {order: words.capitalize() for order, words in DATE_ORDERS.items()},
    "clock": {clock: words.capitalize() for clock, words in CLOCKS.items()},
    "encoding": {
        "utf-8": "UTF-8",
        "utf-16-le": "UTF-16",
        "cp1252": "Western (cp1252)",
        "cp1250": "Central European (cp1250)",
        "cp1251": "Cyrillic (cp1251)",
        "cp1253": "Greek (cp1253)",
        "cp1254": "Turkish (cp1254)",
        "cp1255": "Hebrew (cp1255)",
        "cp1256": "Arabic (cp1256)",
        "cp1257": "Baltic (cp1257)",
        "cp1258": "Vietnamese (cp1258)",
        "cp874": "Thai (cp874)",
        "cp932": "Japanese (Shift JIS)",
        "gb18030": "Simplified Chinese (GB 18030)",
        "cp950": "Traditional Chinese (Big5)",
        "cp949": "Korean (cp949)",
        "cp850": "DOS (cp850)",
        "mac-roman": "Mac Roman",
    },
}
_MAIN_CONTROLS = ("x", "y", "sd", "sheet")
_OVERRIDES_PER_ROW = 4
_CONTROLS = {
    "x": ("&x column", "The input: numbers or dates"),
    "y": ("&y column", "The output: numbers"),
    "sd": ("Noise s&d", "A column of each point's known noise standard deviation, if there is one"),
    "sheet": ("&Sheet", "The sheet of the workbook that holds the table"),
    "header_row": ("&Header line", "The line that names the columns; 0 if none does"),
    "separator": ("Se&parator", "What separates the cells of a line"),
    "decimal": ("Decimal &mark", "Settles whether 1,234 is about one or over a thousand"),
    "date_order": ("Date o&rder", "Settles whether 03/04/2021 is in April or in March"),
    "clock": ("&Times", "Settles whether 25:30 is hours and minutes, or minutes and seconds"),
    "missing": ("Missing &values", "Codes such as -999,-888 in place of those that are found, or none"),
    "encoding": ("&Encoding", "The text's encoding, if names look garbled"),
}


class ImportDialog(QDialog):
    """Once it is accepted, `options` reads the table as shown."""

    def __init__(self, source: Path | bytes, name: str, options: ReadOptions, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.options = options
        self.preview: Preview | None = None
        self.setWindowTitle(f"Open {name}")
        self._source = source
        self._accept_when_ready = False
        self.worker = Worker(self)
        self.worker.refused.connect(self._refuse)

        self.boxes = {option: self._box(option) for option in _CONTROLS if option not in ("header_row", "missing")}
        self.header_row = QSpinBox(minimum=-1, maximum=99_999_999)
        self.header_row.setSpecialValueText("Automatic")
        self.header_row.setValue(-1 if options.header_row is None else options.header_row)
        self.header_row.valueChanged.connect(lambda line: self._choose("header_row", None if line < 0 else line))
        self.missing = QLineEdit(options.missing or "", placeholderText="Automatic")
        self.missing.textEdited.connect(self._type_codes)
        controls = {**self.boxes, "header_row": self.header_row, "missing": self.missing}
        self._fields = {option: _labelled(option, controls[option]) for option in _CONTROLS}
        self.more = QCheckBox("More &options")
        _describe(self.more, "More options", "Override how lines, numbers, dates, missing values and text are read")
        self.table = QTableWidget()
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.setWordWrap(False)
        self.table.horizontalHeader().setMaximumSectionSize(220)
        _describe(self.table, "The table as understood", "The first lines. Those in grey italics give no point.")
        self.plot = _Plot()
        self.message = QLabel("Reading…", textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        font = self.message.font()
        font.setBold(True)
        self.message.setFont(font)
        self.answers: list[QPushButton] = []
        self._answer_row = QHBoxLayout()
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 12)
        _describe(self.notes, "Notes", "Which rows are skipped and why, and how cells were understood")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        self._lay_out(buttons)
        self.ok.setDefault(True)
        self.more.setChecked(replace(options, x=None, y=None, sd=None, sheet=None) != ReadOptions())
        guard_from_wheel(self)
        self._refresh()

    def _box(self, option: str) -> QComboBox:
        box = QComboBox(minimumContentsLength=12)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.activated.connect(lambda index: self._choose(option, box.itemData(index)))
        return box

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        first, overrides = QHBoxLayout(), QWidget()
        second = QGridLayout(overrides)
        second.setContentsMargins(0, 0, 0, 0)
        for option in _MAIN_CONTROLS:
            first.addWidget(self._fields[option], 1)
        for place, option in enumerate(option for option in _CONTROLS if option not in _MAIN_CONTROLS):
            row, column = divmod(place, _OVERRIDES_PER_ROW)
            second.addWidget(self._fields[option], row, column)
            second.setColumnStretch(column, 1)
        first.addWidget(self.more, 0, Qt.AlignmentFlag.AlignBottom)
        self.more.toggled.connect(overrides.setVisible)
        views = QGridLayout()
        views.addWidget(self.table, 0, 0)
        views.addWidget(self.plot, 0, 1)
        views.setColumnStretch(0, 3)
        views.setColumnStretch(1, 2)
        self._answer_row.addWidget(self.message, 1)
        page = QVBoxLayout(self)
        page.addLayout(first)
        page.addWidget(overrides)
        page.addLayout(views, 1)
        page.addLayout(self._answer_row)
        page.addWidget(self.notes)
        page.addWidget(buttons)
        for widget in (overrides, self.notes, self._fields["sheet"]):
            widget.hide()
        self.resize(940, 580)

    def accept(self) -> None:
        if self.preview is None:
            self._accept_when_ready = True
        elif self.preview.reading is not None and self.ok.isEnabled():
            super().accept()

    def done(self, result: int) -> None:
        self.worker.cancel()
        super().done(result)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.preview:
            self._fill_table(self.preview)
        super().changeEvent(event)

    def _type_codes(self, text: str) -> None:
        try:
            self._choose("missing", text.strip() or None)
        except TableError as error:
            self.worker.cancel()
            self._refuse(str(error))

    def _choose(self, option: str, value: Any) -> None:
        changes: dict[str, Any] = {option: value}
        if option == "sheet":
            changes["header_row"] = None
            self.header_row.blockSignals(True)
            self.header_row.setValue(-1)
            self.header_row.blockSignals(False)
        if option in ("sheet", "header_row", "separator", "encoding"):
            changes |= {"x": None, "y": None, "sd": None}  # the columns are about to be others
        elif option in ("x", "y") and self.preview:
            # The other column stays as shown, unless it was just taken; then the two change places.
            other, shown = "y" if option == "x" else "x", self.preview.options
            taken = getattr(shown, other) == value
            changes[other] = getattr(shown, option if taken else other)
        self.options = replace(self.options, **changes)
        self._refresh()

    def _refresh(self) -> None:
        self.preview = None
        self._accept_when_ready = False
        self.worker.run("Preview", partial(preview_table, self._source, self.options), self._show)

    def _refuse(self, reason: str) -> None:
        self.message.setText(reason)
        self.ok.setEnabled(False)

    def _show(self, preview: Preview) -> None:
        self.preview = preview
        reading, problem = preview.reading, preview.problem
        self._fill_boxes(preview)
        self._fill_table(preview)
        self.plot.show_points(reading)
        self.notes.setPlainText("\n".join(reading.notes if reading else ()))
        self.notes.setVisible(bool(reading and reading.notes))
        self.ok.setEnabled(reading is not None)
        question = problem if isinstance(problem, AmbiguityError) else None
        self._offer(question)
        if reading is not None:
            count = len(reading.x)
            text = f"{count:,} row{'s' * (count != 1)}, {reading.skipped:,} skipped"
            self.message.setText(text + ("." if preview.complete else " so far. Checking the rest…"))
        else:
            self.message.setText(f"{question.question} Which is meant?" if question else str(problem))
            self.more.setChecked(self.more.isChecked() or question is None)
        if not preview.complete:
            self.worker.run("Preview", partial(preview_table, self._source, self.options, whole=True), self._show)
        if self._accept_when_ready:
            self._accept_when_ready = False
            self.accept()

    def _offer(self, question: AmbiguityError | None) -> None:
        for button in self.answers:
            button.hide()
            button.deleteLater()
        self.answers = []
        if question is None:
            return
        for choice in question.choices:
            text = _answer_text(question.option, choice)
            button = QPushButton(text, autoDefault=False)
            _describe(button, text, "Read the whole table this way")
            button.clicked.connect(partial(self._choose, question.option, choice))
            self._answer_row.addWidget(button)
            self.answers.append(button)

    def _fill_boxes(self, preview: Preview) -> None:
        columns = {column.option: column.name for column in preview.columns}
        for option, box in self.boxes.items():
            resolved = getattr(preview.options, option)
            entries: dict[str | None, str] = {}
            if option in _CHOICES:
                given = getattr(self.options, option)
                found = None if given else _CHOICES[option].get(resolved)
                entries[None] = f"Automatic: {found.lower()}" if found else "Automatic"
                entries |= ({given: given} if given else {}) | _CHOICES[option]
                resolved = given
            elif option == "x" and preview.joined:
                entries[preview.joined.option] = preview.joined.name
                entries.update(columns.items())
            elif option == "sheet":
                entries |= {name: name for name in preview.sheets}
            else:
                entries |= ({None: "None"} if option == "sd" else {}) | columns
            box.clear()
            for value, text in entries.items():
                box.addItem(text, value)
            box.setCurrentIndex(list(entries).index(resolved) if resolved in entries else -1)
        line = preview.options.header_row
        found = {None: "", 0: ": none"}.get(line, f": {line}") if self.options.header_row is None else ""
        self.header_row.setSpecialValueText(f"Automatic{found}")
        self._fields["sheet"].setVisible(len(preview.sheets) > 1)
        for option in ("separator", "encoding"):
            self._fields[option].setEnabled(not preview.sheets)
        if self.missing.text().strip() != (self.options.missing or ""):
            self.missing.setText(self.options.missing or "")

    def _fill_table(self, preview: Preview) -> None:
        chosen = {getattr(preview.options, role): f"{role}: " for role in ("sd", "y", "x")}
        if preview.joined and preview.joined.option == preview.options.x:
            chosen |= dict.fromkeys(preview.joined.option.split(JOIN), "x: ")
        shown = [at for at, column in enumerate(preview.columns) if at < _MOST_COLUMNS or column.option in chosen]
        titles = [chosen.get(preview.columns[at].option, "") + preview.columns[at].name for at in shown]
        self.table.clear()
        self.table.clearSpans()
        self.table.setColumnCount(max(len(shown), 1))
        self.table.setRowCount(len(preview.rows))
        self.table.setHorizontalHeaderLabels(titles or ["Text"])
        self.table.setVerticalHeaderLabels([str(row.line) for row in preview.rows])
        grey = self.palette().color(QPalette.ColorRole.Text)
        grey.setAlphaF(0.6)
        italic = self.table.font()
        italic.setItalic(True)
        for place, row in enumerate(preview.rows):
            for column, at in enumerate(shown or [0]):
                item = QTableWidgetItem(row.cells[at] if at < len(row.cells) else "")
                if row.left_out:
                    item.setForeground(grey)
                    item.setFont(italic)
                    item.setToolTip(f"<p>Left out: {escape(row.left_out)}</p>")
                self.table.setItem(place, column, item)
        # A title runs across the table, and must not widen the first column.
        across = [at for at, row in enumerate(preview.rows) if len(shown) > 1 and not any(row.cells[1:])]
        lifted = {place: self.table.takeItem(place, 0) for place in across}
        self.table.resizeColumnsToContents()
        for place, title in lifted.items():
            self.table.setSpan(place, 0, 1, len(shown))
            self.table.setItem(place, 0, title)


class _Plot(pg.PlotWidget):
    """A glance at the points, in the colours of the palette."""

    def __init__(self) -> None:
        self.points: Any = None  # the base class already sends palette events
        super().__init__(enableMenu=False)
        self.points = pg.ScatterPlotItem(size=5, pen=None)
        self.addItem(self.points)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(260, 160)
        _describe(self, "Plot of y against x", "The points that will be loaded, thinned out if there are many")
        self._recolour()

    def show_points(self, reading: Reading | None) -> None:
        dated = reading is not None and reading.x_is_date
        if dated != isinstance(self.getAxis("bottom"), pg.DateAxisItem):
            self.setAxisItems({"bottom": pg.DateAxisItem(utcOffset=0) if dated else pg.AxisItem("bottom")})
        names = (reading.x_name, reading.y_name) if reading else ("", "")
        for side, name in zip(("bottom", "left"), names, strict=True):
            self.getAxis(side).setStyle(showValues=reading is not None)
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setLabel(escape(name[:40]))
        if reading is None:
            self.points.clear()
        else:
            # Evenly spaced picks would hide a cycle that the rows go through.
            count = len(reading.x)
            shown = np.random.default_rng(0).choice(count, min(count, _MOST_POINTS), replace=False)
            offsets = 0.0 if reading.utc_offsets is None else reading.utc_offsets[shown]
            self.points.setData(reading.x[shown] + offsets, reading.y[shown])
        self._recolour()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.points is not None:
            self._recolour()
        super().changeEvent(event)

    def _recolour(self) -> None:
        palette = self.palette()
        self.setBackground(palette.color(QPalette.ColorRole.Base))
        self.points.setBrush(palette.color(QPalette.ColorRole.Highlight))
        for side in ("bottom", "left"):
            self.getAxis(side).setPen(palette.color(QPalette.ColorRole.Text))
            self.getAxis(side).setTextPen(palette.color(QPalette.ColorRole.Text))


def _answer_text(option: str, choice: str) -> str:
    if option == "missing":
        return "Keep every value" if choice == "none" else f"Skip {choice.replace(',', ', ')}"
    return _CHOICES.get(option, {}).get(choice, f"Column {choice}")


def _describe(widget: QWidget, name: str, tip: str) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(tip)


def _labelled(option: str, control: QWidget) -> QWidget:
    title, tip = _CONTROLS[option]
    _describe(control, title.replace("&", ""), tip)
    field, label = QWidget(), QLabel(title)
    column = QVBoxLayout(field)
    column.setContentsMargins(0, 0, 0, 0)
    column.addWidget(label)
    column.addWidget(control)
    label.setBuddy(control)
    return field
