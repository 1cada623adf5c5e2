"""Random deeds in the real window. Controls and actions are found as they appear, so new ones are walked at once."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QSlider,
)

from bayescope.study.process import is_settled
from bayescope_gui.dialogs.form import FormDialog
from bayescope_gui.dialogs.import_table import ImportDialog
from tests.gui.user import LEFT, PLAIN, RIGHT, User, wait_until
from tests.gui.walk_texts import ANY, CELLS, TYPED, batch_for

MOVES = {
    "click": 8,
    "drag": 4,
    "hover": 4,
    "wheel": 1,
    "key": 12,
    "type": 8,
    "choose": 7,
    "push": 8,
    "slide": 2,
    "action": 10,
    "tab": 4,
    "points": 2,
    "caption": 2,
    "remedy": 1,
    "batch": 0.5,
}
"""The methods of a `Walker`, with how often each is chosen."""
KEYS = ["Space"] * 6 + ["Left", "Left", "Home", "End", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "H", "T", "G", "E", "B", "Y", "L"]
SELECTING = ["Ctrl+A", "Shift+End", "Ctrl+Shift+End", "Shift+Down", "Shift+PgDown", "Down"]
LEAVING = ("lesson", "next lesson", "quit", "paste", "Next lesson")
"""How the names begin of the actions and buttons that leave the study, which would end its history."""
RARE = {"copy": 0.1, "export": 0.3, "gallery": 0.3, "dark": 0.3, "Dark theme": 0.3, "Generator": 0.3, "By hand": 0.3}
"""Those that are slow, or leave little of the study, are chosen only so often."""
EASED = 0.02
"""The share of the deeds that are done with motion on, which takes time."""


class HastyUser(User):
    """Waits for edits and for the fit, but goes on while other work runs in the background."""

    def settle(self):
        wait_until(self._is_shown)
        self.take_keys()

    def _is_shown(self):
        session = self.session
        drawing = self.board._refresh_timer.isActive() or self.board._frame_timer.isActive()
        if drawing or session.editor.busy or self.window.documents.loader.busy:
            return False
        waiting = session.background.busy or not self.board.settled
        return not waiting or (self.board._drawn is self.study and is_settled(self.study))

    def wait_for_all(self):
        """Wait for the background too."""
        super().settle()


class Walker:
    """Takes random steps as a `user`.

    Attributes
    ----------
    deeds : list of str
        What it has done.
    """

    def __init__(self, user, rng):
        self.user = user
        self.rng = rng
        self.deeds = []

    def step(self):
        """Do one deed, and answer any dialog that it opens."""
        (move,) = self.rng.choices(list(MOVES), list(MOVES.values()))
        self.deeds.append(move)
        self.user.board.motion = self.rng.random() < EASED
        getattr(self, move)()
        if self.user.window.player.playing:
            self.user.window.player.stop()
        self.user.settle()  # the player may have just stopped by itself, and its last step not be drawn yet
        while dialog := self.user.dialog():
            self._answer(dialog)
        if self.user.window.appearance.presenting and self.rng.random() < 0.3:
            self.user.press("Esc")

    def _note(self, *words):
        self.deeds[-1] = " ".join(map(str, [self.deeds[-1], *words]))

    def _answer(self, dialog):
        if isinstance(dialog, QMessageBox) and dialog.text().startswith("Save the changes"):
            self.user.answer("Discard")
            return
        if isinstance(dialog, FormDialog):
            for box in self._controls(QLineEdit, dialog):
                if not box.text() or self.rng.random() < 0.4:
                    self.user.begin_typing(box, self._text_for(box))
            for deed in (self.choose, self.push):
                if self.rng.random() < 0.4:
                    deed(dialog)
            QTest.keyClick(dialog, Qt.Key.Key_Return)
        elif not isinstance(dialog, QFileDialog | QMessageBox):
            self.choose(dialog)
        if dialog.isVisible():
            dialog.reject()
        self.user.settle()

    def _controls(self, kind, within=None):
        found = (within or self.user.window).findChildren(kind)
        return [widget for widget in found if widget.isVisible() and widget.isEnabled() and widget.accessibleName()]

    def _pick(self, named):
        """One of these things by name, if there is any."""
        names = [name for name in named if not name.startswith(LEAVING)]
        if not names:
            return None
        (name,) = self.rng.choices(names, [RARE.get(name, 1) for name in names])
        self._note(name)
        return named[name]

    def _control(self, kind, within=None):
        controls = self._controls(kind, within)
        self.rng.shuffle(controls)
        return self._pick({widget.accessibleName(): widget for widget in controls})

    def _text_for(self, box):
        text = self.rng.choice(TYPED.get(box.accessibleName(), ANY))
        self._note(repr(text))
        return text

    def _anywhere(self, name):
        panel = self.user.board.plots[name].panel
        return self.rng.uniform(*panel.x.span), self.rng.uniform(*panel.y.span)

    def _place(self):
        """A plot's name with x and y, which are often those of a point."""
        name = self.rng.choice(list(self.user.board.plots))
        self._note(name)
        panel = self.user.board.plots[name].panel
        study = self.user.study
        if panel.y.link == "y" and study.step and self.rng.random() < 0.5:
            x, y = study.points[self.rng.randrange(study.step)][:2]
            if panel.x.span[0] < x < panel.x.span[1] and panel.y.span[0] < y < panel.y.span[1]:
                return name, x, y
        return name, *self._anywhere(name)

    def _press(self, keys):
        key = self.rng.choice(keys)
        self._note(key)
        self.user.press(key)

    def _open_dock(self, title, action):
        if self.user.window.appearance.presenting:
            self.user.menu("present")
        if not self.user.window.docks[title].isVisible():
            self.user.menu(action)

    def click(self):
        self.user.click(*self._place(), self.rng.choice([LEFT, LEFT, RIGHT]))

    def drag(self):
        name, *start = self._place()
        modifier = Qt.KeyboardModifier.ShiftModifier if self.rng.random() < 0.1 else PLAIN
        self.user.drag(name, start, self._anywhere(name), modifier=modifier)

    def hover(self):
        self.user.hover(*self._place())

    def wheel(self):
        self.user.wheel(*self._place(), self.rng.choice([-9, -1, 1, 9]))

    def key(self):
        self.user.board.setFocus()
        self._press(KEYS)

    def type(self):
        if box := self._control(QLineEdit):
            spin_box = box.parent() if isinstance(box.parent(), QAbstractSpinBox) else None
            self.user.type(spin_box or box, self._text_for(box))

    def choose(self, within=None):
        if (box := self._control(QComboBox, within)) and box.count():
            key = box.itemData(self.rng.randrange(box.count()))
            self._note(key)
            self.user.choose(box, key)

    def push(self, within=None):
        if button := self._control(QAbstractButton, within):
            folds = button.property("look") == "fold" and button.isChecked()
            self.user.push(button)
            if folds and self.rng.random() < 0.9:
                self.user.push(button)

    def slide(self):
        if slider := self._control(QSlider):
            QTest.keyClick(slider, self.rng.choice([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageDown]))
            self.user.settle()

    def action(self):
        self._pick({name: item for name, item in self.user.window.commands.items() if item.isVisible()}).trigger()
        self.user.window.player.stop()
        self.user.settle()

    def tab(self):
        tabs = self.user.window.header.tabs
        number = self.rng.randrange(tabs.count())
        self._note(tabs.tabText(number))
        QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(number).center())
        self.user.settle()

    def points(self):
        """Type over a cell of the table of points, or select some and press a button."""
        self._open_dock("Points", "points")
        panel = self.user.window.points
        model = panel.model
        model.refresh()
        if not model.rowCount():
            return
        cell = model.index(self.rng.randrange(model.rowCount()), self.rng.randrange(model.columnCount()))
        if self.rng.random() < 0.3:
            model.setData(cell, self.rng.choice(CELLS))
            self.user.settle()
            return
        panel.table.setFocus()
        panel.table.setCurrentIndex(cell)
        self._press(SELECTING)
        self.push(panel)

    def caption(self):
        """Choose a caption in their list, and press a button there."""
        self._open_dock("Captions", "captions")
        panel = self.user.window.captions
        if panel.list.count():
            panel.list.setCurrentRow(self.rng.randrange(panel.list.count()))
            self.user.settle()
        self.push(panel)

    def remedy(self):
        """Wait for the checks, and press a button beside one that fails."""
        checking = self.user.window.checking
        wait_until(lambda: checking.current or not self.user.session.fit.ready)
        self.push(self.user.window.checks)

    def batch(self):
        QApplication.clipboard().setText(batch_for(self.user.study.columns, self.rng))
        self.user.menu("paste batch")
        if dialog := self.user.dialog(ImportDialog):
            wait_until(lambda: not dialog.worker.busy)
            QTest.keyClick(dialog, Qt.Key.Key_Return)
            wait_until(lambda: not self.user.window.documents.loader.busy)
            self.user.settle()
