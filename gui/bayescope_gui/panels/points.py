"""The points as a table that can be edited. It reads only the rows in sight."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QKeySequence, QPalette, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView, QVBoxLayout, QWidget

from bayescope.arrays import Array
from bayescope.data.units import format_x, parse_x
from bayescope.study import edits
from bayescope.study.study import Study
from bayescope.words import parse_number
from bayescope_gui.dialogs.point import ask_for_point
from bayescope_gui.panels.controls import Notice, button, described, row
from bayescope_gui.session import Session

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class PointsModel(QAbstractTableModel):
    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__(notice)
        self._session, self._notice, self._study = session, notice, session.study

    def refresh(self) -> None:
        old, new = self._study, self._session.study
        if new.columns != old.columns or new.points.count < old.points.count:
            self.beginResetModel()
            self._study = new
            self.endResetModel()
        elif new.points.count > old.points.count:
            self.beginInsertRows(_ROOT, old.points.count, new.points.count - 1)
            self._study = new
            self.endInsertRows()
        self._study = new
        if new.points.count:
            self.dataChanged.emit(self.index(0, 0), self.index(new.points.count - 1, self.columnCount() - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._study.points.count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else 2 + self._study.columns.known_sd

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role != _Role.DisplayRole:
            return None
        columns = self._study.columns
        return (columns.x, columns.y, "sd")[section] if orientation == Qt.Orientation.Horizontal else section + 1

    def _text(self, index: Index, digits: int) -> str:
        value = float(self._study.points[index.row()][index.column()])
        return f"{value:.{digits}g}" if index.column() else format_x(value, self._study.columns, digits)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self._text(index, 10 if role == _Role.DisplayRole else 15)
        if role == _Role.ForegroundRole and index.row() >= self._study.step:
            return QApplication.palette().color(QPalette.ColorRole.PlaceholderText)
        return None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        def changed(study: Study) -> Study:
            if index.row() >= study.points.count:
                raise ValueError("that point no longer exists")
            point = study.points[index.row()][:3].tolist()
            point[index.column()] = parse_number(value) if index.column() else parse_x(value, study.columns)
            return edits.set_point(study, index.row(), *point)

        self._notice.tell("")
        return value == self._text(index, 15) or self._session.edit("Edit point", changed, report=self._notice.tell)


class PointsTable(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.notice = session, Notice()
        self.model = PointsModel(session, self.notice)
        self.table = described(
            QTableView(), "Points", "Type over a value to change it. Grey points are not yet absorbed"
        )
        self.table.setModel(self.model)
        self.table.setTabKeyNavigation(False)
        self.table.setCornerButtonEnabled(False)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        for header in (self.table.horizontalHeader(), self.table.verticalHeader()):
            header.setHighlightSections(False)  # highlighting would visit every selected row on each paint
        QShortcut(QKeySequence.StandardKey.Delete, self.table, self.remove, context=Qt.ShortcutContext.WidgetShortcut)
        buttons = (
            button("Add…", "Type a new point", lambda: ask_for_point(session, self)),
            button("Remove", "Remove the selected points", self.remove),
            button("As batch", "Make the selected points the next batch", self.split),
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        for widget in (self.table, self.notice, row(*buttons)):
            layout.addWidget(widget)
        self._due = QTimer(self, singleShot=True, interval=50)
        self._due.timeout.connect(self.model.refresh)
        session.changed.connect(self._schedule)

    def _schedule(self) -> None:
        if self.isVisible() and self._session.study.points.count < self.model.rowCount():
            self.model.refresh()  # rows that are gone must not be selected or edited
        elif self.isVisible() and not self._due.isActive():
            self._due.start()

    def showEvent(self, event: QShowEvent) -> None:
        self.model.refresh()

    def _selected(self) -> Array:
        self.model.refresh()
        ranges = self.table.selectionModel().selection().toList()
        self.table.clearSelection()
        self.notice.tell("" if ranges else "Select some rows first.")
        return np.concatenate([np.arange(0), *(np.arange(part.top(), part.bottom() + 1) for part in ranges)])

    def remove(self) -> None:
        if (chosen := self._selected()).size:
            self._session.work("Remove points", lambda fit, _: edits.remove_points(fit.study, chosen), self.notice.tell)

    def split(self) -> None:
        if (chosen := self._selected()).size:
            self._session.work(
                "Make a batch", lambda fit, _: edits.split_off_batch(fit.study, chosen), self.notice.tell
            )
