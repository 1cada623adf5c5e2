"""The study's points as rows and columns for Qt, which reads only those in sight."""

from html import escape
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QApplication

from bayescope.arrays import Array
from bayescope.data.points import EXTRA, ORIGIN, Y
from bayescope.study import edits
from bayescope.study.provenance import EXCLUDED_WORD, status_of
from bayescope.study.study import Study
from bayescope_gui.state.point_fields import Field, as_held, as_written, inputs_in, point_fields
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.labels import Notice

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_SHOWN_DIGITS = 10
_EDITED_DIGITS = 15


def _row_count(study: Study) -> int:
    return study.points.count + study.excluded.count


class PointsModel(QAbstractTableModel):
    """The study's points, and after them those that are excluded.

    Attributes
    ----------
    fields : list of Field
        What each column holds.
    """

    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__(notice)
        self._session = session
        self._notice = notice
        self._study = session.study
        self.fields: list[Field] = point_fields(session.study)

    def outdated(self) -> bool:
        """Whether rows on screen stand for points that are gone or elsewhere."""
        old = self._study
        new = self._session.study
        fewer = new.points.count < old.points.count
        shifted = bool(old.excluded.count) and new.points.count != old.points.count
        other_fields = (new.columns, new.source) != (old.columns, old.source)
        return fewer or shifted or other_fields or new.excluded is not old.excluded

    def refresh(self) -> None:
        """Catch up with the session's study. The selection stays unless the rows are `outdated`."""
        old = self._study
        new = self._session.study
        if self.outdated():
            self.beginResetModel()
            self._study = new
            self.fields = point_fields(new)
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
        return 0 if parent.isValid() else len(self.fields)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self._is_excluded(index.row()):
            return super().flags(index)
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def _is_excluded(self, row: int) -> bool:
        return row >= self._study.points.count

    def _point(self, row: int) -> Array:
        points = self._study.points
        return self._study.excluded[row - points.count] if self._is_excluded(row) else points[row]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.ToolTipRole and orientation == Qt.Orientation.Horizontal:
            return f"<p>{escape(self.fields[section].name)}</p>"
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.fields[section].name
        if self._is_excluded(section):
            return EXCLUDED_WORD
        return f"{section + 1} {status_of(self._study, self._point(section)[ORIGIN])}".strip()

    def _text(self, index: Index, digits: int) -> str:
        return self.fields[index.column()].format(as_written(self._study, self._point(index.row())), digits)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self._text(index, _SHOWN_DIGITS if role == _Role.DisplayRole else _EDITED_DIGITS)
        if role == _Role.ForegroundRole and index.row() >= self._study.step:
            return QApplication.palette().color(QPalette.ColorRole.PlaceholderText)
        if role == _Role.FontRole and self._is_excluded(index.row()):
            font = QFont()
            font.setStrikeOut(True)
            return font
        return None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        row = index.row()
        field = self.fields[index.column()]

        def changed(study: Study) -> Study:
            if row >= study.points.count:
                raise ValueError("that point no longer exists")
            point = dict(enumerate(as_written(study, study.points[row]).tolist()))
            point[field.row] = field.parse(value)
            y = as_held(study, point[Y], point[EXTRA])
            return edits.set_point(study, row, inputs_in(study, point), y, point[EXTRA])

        self._notice.tell("")
        if value == self._text(index, _EDITED_DIGITS):
            return True
        return self._session.edit_points("Edit point", changed, report=self._notice.tell)
