"""The posterior's numbers, with predictions at typed x or the probabilities that were asked for."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QScrollArea,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from bayescope.inference.engine import Capability
from bayescope.inference.estimates import headings
from bayescope.study.asking import ANSWERING
from bayescope.study.fit import Fit
from bayescope.study.provenance import hand_edits
from bayescope.study.report import Report, cells, figures, forecast_cells, forecast_headings, report_for
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described, focused_by_tab
from bayescope_gui.widgets.controls import TextBox, action_button
from bayescope_gui.widgets.labels import Notice, plain_label
from bayescope_gui.widgets.layouts import row

_REFRESH_MS = 150
"""Numbers cannot be read at 60 frames a second, so they leave that time to the plots."""
_LEAST_HEIGHT = 48
_INDENT = 6
"""Puts the line of totals under the names of the rows."""
_WORKING = "Working out the new numbers…"
_PROBABILITIES_TIP = "The probabilities that were asked for, and the answers for readings and limits"


def _table(name: str, tip: str, headings: Sequence[str]) -> QTableWidget:
    table = focused_by_tab(described(QTableWidget(0, len(headings)), name, tip))
    table.setHorizontalHeaderLabels(headings)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setTabKeyNavigation(False)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 5)
    table.setMinimumHeight(_LEAST_HEIGHT)
    return table


def _scrolled(label: QLabel) -> QScrollArea:
    """Many groups and thresholds give more lines than the panel has room for."""
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    label.setMargin(4)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    area = focused_by_tab(described(QScrollArea(widgetResizable=True), "Probabilities", _PROBABILITIES_TIP))
    area.setWidget(label)
    area.setMinimumHeight(_LEAST_HEIGHT)
    return area


def _fill(table: QTableWidget, rows: list[list[str]]) -> None:
    table.setRowCount(len(rows))
    table.setVerticalHeaderLabels([heading for heading, *_ in rows])
    for number, (_, *texts) in enumerate(rows):
        for column, text in enumerate(texts):
            item = QTableWidgetItem(text)
            item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            table.setItem(number, column, item)
    # A number that is cut short would lose its exponent, so the table scrolls instead.
    header = table.horizontalHeader()
    header.setMinimumSectionSize(0)
    columns = range(table.columnCount())
    header.setMinimumSectionSize(max(*map(table.sizeHintForColumn, columns), *map(header.sectionSizeHint, columns)))


def _report_soon(fit: Fit) -> tuple[Report | None, bool]:
    """The report, and whether it is up to date. While it is left for the background, an earlier one may stand in."""
    study = fit.study
    if not (fit.engine.costs.solving or study.view.questions):
        return report_for(fit.glance(), study.view), True
    key = (
        "report",
        study.step,
        study.view.at,
        study.slice,
        study.view.questions,
        study.view.level,
        study.columns,
        hand_edits(study),
    )
    seconds = fit.solving(study.step, exact=True) + ANSWERING * bool(study.view.questions)
    report = fit.scheduler.result(key, seconds, lambda _: report_for(fit.glance(), study.view))
    return report, fit.scheduler.is_done(key)


class SummaryTable(QWidget):
    """Tables of estimates and predictions, with a button for each of `actions`. It is filled only while in sight.

    The `questions` about x get buttons too, with these texts, if there is an x.
    """

    def __init__(self, session: Session, actions: Sequence[QAction], questions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
        self.notice = Notice()
        self.facts = plain_label(wrap=True)
        self.facts.setIndent(_INDENT)
        self.estimates = _table("Summary", "The posterior of each unknown, in the data's own units", headings())
        self.forecasts = _table(
            "Predictions", "For noise and for counts, the last two columns bound a new observation", []
        )
        self.statements = plain_label(wrap=True)
        self._beside = _scrolled(self.statements)
        self.at = TextBox("Predict at", "One x or date, or several with semicolons between", self._ask, width=120)
        self._asking = row("Predict at", self.at, *(action_button(action, text) for text, action in questions.items()))
        buttons = [action_button(action) for action in actions]
        grid = QGridLayout(self)
        grid.setContentsMargins(4, 2, 4, 2)
        grid.setVerticalSpacing(3)
        tables = QHBoxLayout()
        tables.addWidget(self.estimates, 6)
        tables.addWidget(self.forecasts, 4)
        tables.addWidget(self._beside, 3)
        grid.addLayout(tables, 0, 0, 1, 2)
        grid.addWidget(self.facts, 2, 0)
        grid.addWidget(row(self._asking, *buttons), 2, 1)
        grid.addWidget(self.notice, 3, 0, 1, 2)
        grid.setColumnStretch(0, 1)
        grid.setRowStretch(0, 1)
        self._due = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._due.timeout.connect(self.refresh)
        session.changed.connect(self._schedule)

    def sizeHint(self) -> QSize:
        return QSize(600, 140)

    def _schedule(self) -> None:
        if self.isVisible() and not self._due.isActive():
            self._due.start()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _ask(self, text: str) -> bool:
        def predict() -> None:
            study = self._session.study
            at = tuple(study.transform.parse(part) for part in text.split(";") if part.strip())
            self._session.show(study.showing(at=at))

        self.notice.tell("")
        return self._session.attempt(predict, self.notice.tell)

    def refresh(self) -> None:
        """Show the numbers of the session's study, if it is fitted."""
        if self._session.fit.ready:
            self._session.attempt(self._display, self.notice.tell)
            self._session.catch_up()

    def _display(self) -> None:
        study = self._session.study
        result, done = _report_soon(self._session.fit)
        if result is None:
            self.facts.setText(_WORKING)
            return
        self.estimates.setHorizontalHeaderLabels(headings(result.level))
        forecast_columns = forecast_headings(study.columns, result.level)
        self.forecasts.setColumnCount(len(forecast_columns))
        self.forecasts.setHorizontalHeaderLabels(forecast_columns)
        _fill(self.estimates, [cells(estimate) for estimate in result.estimates])
        _fill(self.forecasts, [forecast_cells(forecast, study.columns) for forecast in result.forecasts])
        self.forecasts.setVisible(bool(result.forecasts))
        self._asking.setVisible(Capability.FUNCTION in study.engine.capabilities)
        self.statements.setText("\n".join([*result.statements, *result.answers]))
        self._beside.setVisible(bool(result.statements or result.answers))
        self.at.display("; ".join(study.transform.format(x) for x in study.view.at))
        measures = [f"N = {result.count:,}", str(result.goodness), f"log evidence {figures(result.log_evidence)}."]
        totals = ", ".join(filter(None, measures))
        self.facts.setText(" ".join([totals, *result.notes]) if done else _WORKING)
