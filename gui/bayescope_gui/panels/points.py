"""The points as a table that can be edited."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShortcut, QShowEvent
from PySide6.QtWidgets import QHeaderView, QVBoxLayout, QWidget

from bayescope.arrays import Array
from bayescope.data.points import X
from bayescope.study import edits
from bayescope.study.provenance import EXCLUDED_WORD, MOVED_WORD
from bayescope.study.study import Study
from bayescope_gui.dialogs.point import ask_for_point
from bayescope_gui.panels.points_model import PointsModel
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import button
from bayescope_gui.widgets.labels import Notice
from bayescope_gui.widgets.large_table import LargeTable
from bayescope_gui.widgets.layouts import row

_REFRESH_MS = 50
"""While points arrive, the table follows at this pace rather than on every frame."""
_LEAST_DIGITS = 12
_TIP = "Type over a value to change it. Grey points are not yet absorbed"


class PointsTable(QWidget):
    """The table of points, with buttons that edit the selected ones."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.notice = Notice()
        self.model = PointsModel(session, self.notice)
        self.table = described(LargeTable(self.model), "Points", _TIP)
        self.setFocusProxy(self.table)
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
        self._due = QTimer(self, singleShot=True, interval=_REFRESH_MS)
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
        self._size_x_column(study)
        self._size_row_headings(study)

    def _size_x_column(self, study: Study) -> None:
        """A date needs more than an equal share of the width, and many inputs scroll."""
        header = self.table.horizontalHeader()
        several = bool(study.columns.others)
        header.setMinimumSectionSize(self.fontMetrics().horizontalAdvance("0" * _LEAST_DIGITS) if several else -1)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        if study.columns.time_unit and study.points.count:
            first_date = study.transform_for(0).format(study.points[0][X])
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
            header.resizeSection(0, self.fontMetrics().horizontalAdvance(f"{first_date}00"))
        else:
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def _size_row_headings(self, study: Study) -> None:
        """A header measures only the rows near its ends, and an edited point can be anywhere."""
        widest = f"{study.points.count}"
        if study.source == "file" and (study.points.edited.size or study.excluded.count):
            widest = max(f"{widest} {MOVED_WORD}", EXCLUDED_WORD, key=len)
        self.table.verticalHeader().setFixedWidth(self.fontMetrics().horizontalAdvance(f"{widest}00"))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _selected_rows(self) -> Array:
        self._refresh()
        ranges = self.table.selectionModel().selection().toList()
        rows = [np.arange(part.top(), part.bottom() + 1) for part in ranges]
        return np.concatenate(rows) if rows else np.arange(0)

    def _selected_points(self) -> Array:
        rows = self._selected_rows()
        chosen: Array = rows[rows < self._session.study.points.count]
        self.notice.tell("" if chosen.size else "Select some points first.")
        return chosen

    def _edit(self, label: str, change: Callable[[Study, Array], Study], chosen: Array) -> None:
        """If the edit is refused, the points stay selected."""
        if self._session.work(label, lambda fit, _: change(fit.study, chosen), self.notice.tell):
            self.table.clearSelection()

    def remove(self) -> None:
        """Take the selected points out."""
        if (chosen := self._selected_points()).size:
            self._edit("Remove points", edits.remove_points, chosen)

    def restore(self) -> None:
        """Put back the selected excluded points, or all of them if none is selected."""
        study = self._session.study
        rows = self._selected_rows()
        chosen = rows[rows >= study.points.count] - study.points.count
        if not chosen.size:
            chosen = np.arange(study.excluded.count)
        self.notice.tell("")
        self._edit("Restore points", edits.restore_points, chosen)

    def split(self) -> None:
        """Make the selected points the next batch."""
        if (chosen := self._selected_points()).size:
            self._edit("Make a batch", edits.split_off_batch, chosen)
