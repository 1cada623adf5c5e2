"""A titled form in the side bar that edits the study and shows trouble in place."""

from collections.abc import Hashable

from PySide6.QtWidgets import QFormLayout, QWidget

from bayescope.study.study import Study
from bayescope_gui.state.session import Change, Session
from bayescope_gui.widgets.labels import Notice, plain_label


class Section(QWidget):
    def __init__(self, session: Session, title: str) -> None:
        super().__init__()
        self.session, self.notice, self.form = session, Notice(), QFormLayout(self)
        self.setAccessibleName(title)
        self.form.setContentsMargins(10, 6, 10, 4)
        self.form.setVerticalSpacing(5)
        self.form.setHorizontalSpacing(8)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        heading = plain_label(title)
        font = heading.font()
        font.setBold(True)
        heading.setFont(font)
        self.form.addRow(heading)
        self._shown: object = None

    def finish(self) -> None:
        """Call once the rows are added."""
        self.form.addRow(self.notice)
        self.session.changed.connect(self.refresh)
        self.refresh()

    def watched(self, study: Study) -> object:
        """What the section shows. It is left alone while this stays the same, as it does from step to step."""
        raise NotImplementedError

    def display(self, study: Study) -> None:
        raise NotImplementedError

    def show_row(self, widget: QWidget, shown: bool) -> None:
        if shown != self.form.isRowVisible(widget):
            self.form.setRowVisible(widget, shown)

    def refresh(self) -> None:
        if (watched := self.watched(self.session.study)) != self._shown:
            self._shown = watched
            self.notice.tell("")
            self.display(self.session.study)

    def edit(self, label: str, change: Change, gesture: Hashable | None = None) -> bool:
        self.notice.tell("")
        return self.session.edit(label, change, gesture, self.refuse)

    def refuse(self, reason: str) -> None:
        self.notice.tell(reason)
