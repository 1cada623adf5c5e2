"""The points as a table that can be edited. It reads only the rows in sight."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QFont, QPalette, QShortcut, QShowEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView, QVBoxLayout, QWidget

from bayescope.arrays import Array
from bayescope.data.points import ORIGIN, X
from bayescope.study import edits
from bayescope.study.provenance import EXCLUDED_WORD, MOVED_WORD, status_of
from bayescope.study.study import Study
from bayescope.words import parse_number
from bayescope_gui.dialogs.point import ask_for_point
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import button
from bayescope_gui.widgets.labels import Notice
from bayescope_gui.widgets.layouts import row

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


def _row_count(study: Study) -> int:
    return study.points.count + study.excluded.count


class PointsModel(QAbstractTableModel):
    """The study's points, and after them those that are excluded."""

    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__(notice)
        self._session, self._notice, self._study = session, notice, session.study

    def outdated(self) -> bool:
        """Whether rows on screen stand for points that are gone or elsewhere."""
        old, new = self._study, self._session.study
        fewer = new.points.count < old.points.count
        shifted = bool(old.excluded.count) and new.points.count != old.points.count
        return fewer or shifted or new.excluded is not old.excluded or new.columns != old.columns

    def refresh(self) -> None:
        old, new = self._study, self._session.study
        if self.outdated():
            self.beginResetModel()
            self._study = new
            self.endResetModel()
        elif new.points.count > old.points.count:
            self.beginInsertRows(_ROOT, old.points.count, new.points.count - 1)
            self._study = new
            self.endInsertRows()
        self._study = new
        if rows := _row_count(new):
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, self.columnCount() - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else _row_count(self._study)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._headings())

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self._is_excluded(index.row()):
            return super().flags(index)
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def _headings(self) -> list[str]:
        columns = self._study.columns
        extra = self._study.engine.family.extra
        return [columns.x, columns.y, extra] if extra else [columns.x, columns.y]

    def _is_excluded(self, row: int) -> bool:
        return row >= self._study.points.count

    def _point(self, row: int) -> Array:
        points = self._study.points
        return self._study.excluded[row - points.count] if self._is_excluded(row) else points[row]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self._headings()[section]
        if self._is_excluded(section):
            return EXCLUDED_WORD
        return f"{section + 1} {status_of(self._study, self._point(section)[ORIGIN])}".strip()

    def _text(self, index: Index, digits: int) -> str:
        value = float(self._point(index.row())[index.column()])
        return f"{value:.{digits}g}" if index.column() else self._study.transform.format(value, digits)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self._text(index, 10 if role == _Role.DisplayRole else 15)
        if role == _Role.ForegroundRole and index.row() >= self._study.step:
            return QApplication.palette().color(QPalette.ColorRole.PlaceholderText)
        if role == _Role.FontRole and self._is_excluded(index.row()):
            font = QFont()
            font.setStrikeOut(True)
            return font
        return None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        def changed(study: Study) -> Study:
            if index.row() >= study.points.count:
                raise ValueError("that point no longer exists")
            point = study.points[index.row()][:3].tolist()
            point[index.column()] = parse_number(value) if index.column() else study.transform.parse(value)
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
        for key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):  # a Mac's delete key is Backspace
            QShortcut(key, self.table, self.remove, context=Qt.ShortcutContext.WidgetShortcut)
        self._restore = button("Restore", "Put back the selected excluded points, or else all of them", self.restore)
        buttons = (
            button("Add…", "Type a new point", lambda: ask_for_point(session, self)),
            button("Remove", "Take the selected points out. Those of a file can be restored", self.remove),
            self._restore,
            button("As batch", "Make the selected points the next batch", self.split),
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        for widget in (self.table, self.notice, row(*buttons)):
            layout.addWidget(widget)
        self._due = QTimer(self, singleShot=True, interval=50)
        self._due.timeout.connect(self._refresh)
        session.changed.connect(self._schedule)

    def _schedule(self) -> None:
        if self.isVisible() and self.model.outdated():
            self._refresh()  # rows that are gone must not be selected or edited
        elif self.isVisible() and not self._due.isActive():
            self._due.start()

    def _refresh(self) -> None:
        self.model.refresh()
        study = self._session.study
        self.table.verticalHeader().viewport().update()
        self._restore.setVisible(bool(study.excluded.count))
        header = self.table.horizontalHeader()
        if study.columns.time_unit and study.points.count:
            first_date = study.transform.format(study.points[0][X])
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
            header.resizeSection(0, self.fontMetrics().horizontalAdvance(f"{first_date}00"))
        else:
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        # A header measures only the rows near its ends, and an edited point can be anywhere.
        widest = f"{study.points.count}"
        if study.source == "file" and (study.points.edited.size or study.excluded.count):
            widest = max(f"{widest} {MOVED_WORD}", EXCLUDED_WORD, key=len)
        self.table.verticalHeader().setFixedWidth(self.fontMetrics().horizontalAdvance(f"{widest}00"))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _take_selection(self) -> Array:
        self._refresh()
        ranges = self.table.selectionModel().selection().toList()
        self.table.clearSelection()
        return np.concatenate([np.arange(0), *(np.arange(part.top(), part.bottom() + 1) for part in ranges)])

    def _selected_points(self) -> Array:
        rows = self._take_selection()
        chosen: Array = rows[rows < self._session.study.points.count]
        self.notice.tell("" if chosen.size else "Select some points first.")
        return chosen

    def remove(self) -> None:
        if (chosen := self._selected_points()).size:
            self._session.work("Remove points", lambda fit, _: edits.remove_points(fit.study, chosen), self.notice.tell)

    def restore(self) -> None:
        study = self._session.study
        selected = self._take_selection() - study.points.count
        chosen = selected[selected >= 0] if (selected >= 0).any() else np.arange(study.excluded.count)
        self.notice.tell("")
        self._session.work("Restore points", lambda fit, _: edits.restore_points(fit.study, chosen), self.notice.tell)

    def split(self) -> None:
        if (chosen := self._selected_points()).size:
            self._session.work(
                "Make a batch", lambda fit, _: edits.split_off_batch(fit.study, chosen), self.notice.tell
            )
