"""The posterior's numbers, and predictions at typed x."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QGridLayout, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from bayescope.inference.estimates import STATISTICS
from bayescope.study.report import FORECAST_HEADINGS, cells, figures, forecast_cells, report
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import TextBox, button
from bayescope_gui.widgets.labels import Notice, plain_label
from bayescope_gui.widgets.layouts import row


def _table(name: str, tip: str, headings: Sequence[str]) -> QTableWidget:
    table = described(QTableWidget(0, len(headings)), name, tip)
    table.setHorizontalHeaderLabels(headings)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setTabKeyNavigation(False)
    table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 5)
    table.setMinimumHeight(48)
    return table


def _fill(table: QTableWidget, rows: list[list[str]]) -> None:
    table.setRowCount(len(rows))
    table.setVerticalHeaderLabels([line[0] for line in rows])
    for number, line in enumerate(rows):
        for column, text in enumerate(line[1:]):
            item = QTableWidgetItem(text)
            item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            table.setItem(number, column, item)


class SummaryTable(QWidget):
    def __init__(self, session: Session, actions: Sequence[QAction]) -> None:
        super().__init__()
        self._session, self.notice, self.facts = session, Notice(), plain_label(wrap=True)
        self.estimates = _table(
            "Summary",
            "The posterior of each weight, in the data's own units, and of the noise sd",
            list(STATISTICS.values()),
        )
        self.forecasts = _table("Predictions", "2.5% and 97.5% bound a new observation", FORECAST_HEADINGS)
        self.at = TextBox("Predict at", "One x or date, or several with semicolons between", self._ask, 150)
        buttons = [button(action.text().replace("&", ""), action.statusTip(), action.trigger) for action in actions]
        grid = QGridLayout(self)
        grid.setContentsMargins(4, 2, 4, 2)
        grid.setVerticalSpacing(3)
        grid.addWidget(row(self.estimates, self.forecasts, stretch=True), 0, 0, 1, 2)
        grid.addWidget(self.facts, 2, 0)
        grid.addWidget(row("Predict at", self.at, *buttons), 2, 1)
        grid.addWidget(self.notice, 3, 0, 1, 2)
        grid.setColumnStretch(0, 1)
        grid.setRowStretch(0, 1)
        # Numbers cannot be read at 60 frames a second, so they leave that time to the plots.
        self._due = QTimer(self, singleShot=True, interval=150)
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
        study = self._session.study
        self.notice.tell("")
        parts = [part for part in text.split(";") if part.strip()]
        return self._session.attempt(
            lambda: self._session.show(study.showing(at=tuple(study.transform.parse(part) for part in parts))),
            self.notice.tell,
        )

    def refresh(self) -> None:
        if self._session.fit.ready:
            self._session.attempt(self._display, self.notice.tell)
            self._session.catch_up()

    def _display(self) -> None:
        study = self._session.study
        result = report(self._session.fit.glance(), study.view.at)
        _fill(self.estimates, [cells(estimate) for estimate in result.estimates])
        _fill(self.forecasts, [forecast_cells(forecast, study.columns) for forecast in result.forecasts])
        self.forecasts.setVisible(bool(result.forecasts))

        self.at.display("; ".join(study.transform.format(x) for x in study.view.at))
        self.facts.setText(
            " ".join([f"N = {result.count:,}, log evidence {figures(result.log_evidence)}.", *result.notes])
        )
