"""A table in which millions of rows can be selected at once, and which can change while a cell is typed in."""

from collections.abc import Sequence

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
)
from PySide6.QtWidgets import QHeaderView, QTableView

_Index = QModelIndex | QPersistentModelIndex
_Flag = QItemSelectionModel.SelectionFlag
_MOST_ANNOUNCED = 1000
"""A screen reader is not told of a change to the selection of more rows than this."""


class LargeTable(QTableView):
    """Keeps Qt from each thing that would ask the model for the flags of every selected cell."""

    def __init__(self, model: QAbstractItemModel) -> None:
        super().__init__()
        self.setModel(model)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # On each paint, a header asks whether all the cells of each section are selected.
            header.setSelectionModel(QItemSelectionModel(model, header))

    def selectionCommand(self, index: _Index, event: QEvent | None = None) -> _Flag:
        """To toggle a section, which comes without an event, Qt would list all the selected ones."""
        command = super().selectionCommand(index, event)
        if event is None and command & _Flag.Toggle:
            return command & ~_Flag.Toggle | (
                _Flag.Deselect if self.selectionModel().isSelected(index) else _Flag.Select
            )
        return command

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        """For a screen reader, Qt would list all the cells."""
        if sum(part.height() for part in (*selected.toList(), *deselected.toList())) > _MOST_ANNOUNCED:
            self.viewport().update()
        else:
            super().selectionChanged(selected, deselected)

    def dataChanged(self, first: _Index, last: _Index, roles: Sequence[int] = ()) -> None:
        """Qt would put the old value back into a cell that is being typed in."""
        if self.state() == QTableView.State.EditingState:
            self.viewport().update()
        else:
            super().dataChanged(first, last, roles)
