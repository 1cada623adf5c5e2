"""Outcomes by hand, beside the stepping buttons. The family of the outcomes chooses the controls."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QWidget

from bayescope.data.points import EXTRA, Y
from bayescope.inference.families.family import Family
from bayescope.inference.families.outcomes import Events, Measurements, Trials
from bayescope.study.sides import sides_of
from bayescope.study.study import Study
from bayescope_gui.state.operations import add_outcome
from bayescope_gui.state.point_fields import group_names, point_fields
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described, set_tip
from bayescope_gui.widgets.controls import Choice, action_button, button
from bayescope_gui.widgets.layouts import fill_row, row

_WIDEST_WORD = 90
"""In pixels. The tooltip has the whole word."""
_BOX_WIDTH = 96
_SIZE_WIDTH = 48


class _Entry(QWidget):
    """The controls that add an outcome of one family."""

    def display(self, study: Study) -> None:
        raise NotImplementedError


class _Toss(_Entry):
    """A large button for each outcome of one trial."""

    def __init__(self, _: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._buttons: dict[QAction, QPushButton] = {}
        for action in (actions["success"], actions["failure"]):
            self._buttons[action] = action_button(action)
            self._buttons[action].setProperty("look", "outcome")
        fill_row(self, *self._buttons.values())

    def display(self, study: Study) -> None:
        sides = sides_of(study)
        for (action, push), word in zip(self._buttons.items(), (sides.success, sides.failure), strict=True):
            key = action.shortcut().toString()
            brief = self.fontMetrics().elidedText(word, Qt.TextElideMode.ElideRight, _WIDEST_WORD)
            push.setText(f"{brief.replace('&', '&&')}  ({key})")
            push.setAccessibleName(word)
            set_tip(push, f"“{word}”. {action.statusTip()} ({key})")


class _OutcomeBox(QLineEdit):
    """While it is empty, Undo and Redo are the study's, so that an outcome just typed can be taken back."""

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and not self.text():
            standard = QKeySequence.StandardKey
            if event.matches(standard.Undo) or event.matches(standard.Redo):
                return False
        return super().event(event)


class _Typed(_Entry):
    """A box that adds its number on Enter and keeps the keys for the next, with the exposure where there is one."""

    def __init__(self, session: Session, _: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
        self._outcome = described(_OutcomeBox(), "New outcome", "Type an outcome, and press Enter to add it")
        self._outcome.setFixedWidth(_BOX_WIDTH)
        self._size = described(QLineEdit("1"), "Its exposure", "The time, area or amount in which they were counted")
        self._size.setFixedWidth(_SIZE_WIDTH)
        self._sizing = row("in", self._size)
        for box in (self._outcome, self._size):
            box.returnPressed.connect(self._add)
        fill_row(self, self._outcome, self._sizing, button("Add", "Add the outcome that is typed", self._add))

    def display(self, study: Study) -> None:
        self._outcome.setPlaceholderText(study.columns.y)
        self._sizing.setVisible(any(field.row == EXTRA for field in point_fields(study)))

    def _add(self) -> None:
        session = self._session
        boxes = {Y: self._outcome, EXTRA: self._size}

        def add() -> None:
            fields = [field for field in point_fields(session.study) if field.row in boxes]
            values = {field.row: field.parse(boxes[field.row].text()) for field in fields}
            if add_outcome(session, values[Y], values.get(EXTRA)):
                self._outcome.setText("")

        if self._outcome.text().strip():
            session.attempt(add)
        else:
            session.say("Type an outcome in the box first.")
        self._outcome.setFocus()
        self._outcome.selectAll()


_ENTRIES: dict[type[Family], Callable[[Session, Mapping[str, QAction]], _Entry]] = {
    Trials: _Toss,
    Events: _Typed,
    Measurements: _Typed,
}


class OutcomeBar(QWidget):
    """The choice of a group, and the controls that add an outcome to it. It is hidden where points have an x."""

    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
        self._actions = actions
        self._shown: object = None
        self._entries: dict[type[Family], _Entry] = {}
        tip = "The group that new outcomes go to, and that plots of one group show (G)"
        self.group = Choice("Group", tip, {}, lambda key: session.view(group=int(key)))
        self.group.setMinimumContentsLength(8)
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(8, 0, 8, 0)
        self._layout.addWidget(self.group)
        self.hide()

    def display(self, study: Study) -> None:
        """Show the controls that suit the study. From one step to the next there is nothing to do."""
        family = type(study.engine.family)
        if (watched := (family, study.columns, study.group)) == self._shown:
            return
        self._shown = watched
        self.setVisible(family in _ENTRIES)
        if family not in _ENTRIES:
            return
        if family not in self._entries:
            self._entries[family] = _ENTRIES[family](self._session, self._actions)
            self._layout.addWidget(self._entries[family])
        for other, entry in self._entries.items():
            entry.setVisible(other is family)
        self._entries[family].display(study)
        names = group_names(study)
        self.group.offer({str(number): name for number, name in enumerate(names)})
        self.group.display(str(study.group))
        self.group.setVisible(len(names) > 1)
