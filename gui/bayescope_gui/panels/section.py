"""A form in the side bar that edits the study and shows trouble in place."""

from collections.abc import Hashable

from PySide6.QtWidgets import QFormLayout, QWidget

from bayescope.study.study import Study
from bayescope_gui.state.session import Change, Session
from bayescope_gui.widgets.labels import Notice


class Section(QWidget):
    """A form in the side bar. A subclass fills `form`, calls `finish`, and defines `watched` and `display`.

    Attributes
    ----------
    gist : QWidget
        What stays in sight while the form is folded away. The subclass makes it.
    """

    gist: QWidget

    def __init__(self, session: Session, title: str) -> None:
        super().__init__()
        self.session = session
        self.notice = Notice()
        self.form = QFormLayout(self)
        self.setAccessibleName(f"{title} settings")
        self.form.setContentsMargins(4, 2, 2, 4)
        self.form.setVerticalSpacing(5)
        self.form.setHorizontalSpacing(8)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._shown: object = None

    def finish(self) -> None:
        """Add the notice below the rows, and begin to follow the session."""
        self.form.addRow(self.notice)
        self.session.changed.connect(self.refresh)
        self.refresh()

    def watched(self, study: Study) -> object:
        """What the section shows. It is left alone while this stays the same, as it does from step to step."""
        raise NotImplementedError

    def display(self, study: Study) -> None:
        """Make the controls show the study."""
        raise NotImplementedError

    def show_row(self, widget: QWidget, shown: bool) -> None:
        """Show or hide the row that holds `widget`. The form is laid out again only if that is a change."""
        if shown != self.form.isRowVisible(widget):
            self.form.setRowVisible(widget, shown)

    def refresh(self) -> None:
        """Display the session's study, if what is watched has changed."""
        if (watched := self.watched(self.session.study)) != self._shown:
            self._shown = watched
            self.notice.tell("")
            self.display(self.session.study)

    def edit(self, label: str, change: Change, gesture: Hashable | None = None) -> bool:
        """Make an edit, and return whether it was accepted. If not, the reason shows in the section."""
        self.notice.tell("")
        return self.session.edit(label, change, gesture, self.notice.tell)
