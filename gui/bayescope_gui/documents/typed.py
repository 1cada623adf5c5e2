"""Making a value that is still being typed count, before the study is saved, shown elsewhere or left."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from bayescope_gui.dialogs.messages import ask
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.controls import Count


def typed_in(window: QWidget) -> QLineEdit | None:
    """The text of the box, spin box or cell that has the keys, if the user has typed there."""
    box = window.focusWidget()
    line = box.findChild(QLineEdit) if isinstance(box, Count) else box
    return line if isinstance(line, QLineEdit) and line.isUndoAvailable() else None


def enter_typed(window: QWidget, session: Session) -> None:
    """Enter what is being typed, as leaving its box would. `session.refusal` then says why it was refused, if so."""
    box = window.focusWidget()
    line = typed_in(window)
    if not (box and line):
        return
    if isinstance(box, Count) and not box.hasAcceptableInput():
        session.refusal = box.rule
    elif line.isModified():
        session.refusal = None
    holder = box.parentWidget()
    box.clearFocus()
    if box.isVisible():
        box.setFocus()
    elif holder:
        holder.setFocus()  # a cell's editor closes when it is left


def after_typing(window: QWidget, session: Session, then: Callable[[], object]) -> None:
    """Call `then` once the study has all that was typed, or the user agrees to go on without it."""
    typing = typed_in(window) is not None

    def go_on() -> None:
        session.refusal = None
        then()

    def check() -> None:
        if typing and session.refusal:
            question = f"What you typed was not accepted: {session.refusal.rstrip('.')}.\n\nGo on without it?"
            ask(window, question, {"&Go on": go_on}, risky=True)
        else:
            then()

    enter_typed(window, session)
    session.after_edits(check)


class KeyInBoxes(QObject):
    """Lets an action's key work in the window's boxes. On Linux they would take Ctrl+E as a second End key."""

    def __init__(self, action: QAction, window: QWidget) -> None:
        super().__init__(window)
        self._action = action
        self._window = window
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)

    def _watch(self, _: QWidget | None, box: QWidget | None) -> None:
        if isinstance(box, QLineEdit | Count) and box.window() is self._window:
            box.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        return QKeySequence(event.keyCombination()) in self._action.shortcuts()
