"""Drives a window with real mouse and key events, at data coordinates."""

import time

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox, QWidget

from bayescope.models.belief import Belief
from bayescope_cli.main import parse
from bayescope_cli.window import open_window

LEFT = Qt.MouseButton.LeftButton
RIGHT = Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


def wait_until(condition, seconds=60):
    """Run the event loop until the condition holds. Sleeping lets worker threads run, which Qt's waiting does not."""
    deadline = time.monotonic() + seconds
    QApplication.processEvents()
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        time.sleep(0.002)
        QApplication.processEvents()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class User:
    """Opens a window as these command-line arguments would, and works it. Each deed waits until the window settles.

    A plot is given by its panel's name, and a control by its accessible name or as a widget.
    All folded controls are first `unfolded`, unless a test is about what a newcomer sees.
    """

    def __init__(self, *arguments, size=(1280, 720), unfolded=True):
        self.window = open_window(parse(arguments)[1])
        self.window.resize(*size)
        self.session = self.window.session
        self.board = self.window.board
        self.board.motion = False
        self.settle()
        for name in ("Data", "Model", "Plots", "Pace") if unfolded else ():
            if not self.control(name).isChecked():
                QTest.mouseClick(self.control(name), LEFT)
        self.settle()

    @property
    def study(self):
        """The study on screen."""
        return self.session.study

    @property
    def message(self):
        """What the message line shows."""
        notice = self.window.header.notice
        return notice.text() if notice.isVisible() else ""

    def settle(self):
        """Wait until no work or easing is going on, and the window has the keys."""
        wait_until(lambda: self.board.settled and not self.window.activity.busy)
        self.take_keys()

    def take_keys(self):
        """Make the window the active one, unless a dialog is open."""
        if not self.dialog() and self.window.isVisible() and not self.window.isActiveWindow():
            self.window.activateWindow()
            wait_until(self.window.isActiveWindow)
        QApplication.processEvents()

    def leave(self):
        """Close the window, whatever is unsaved."""
        self.window._leave()
        self.window.close()
        self.window.deleteLater()

    def press(self, *keys):
        """Press keys such as "Ctrl+S", one after another."""
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                QApplication.focusWidget() or self.window, combination.key(), combination.keyboardModifiers()
            )
            self.settle()

    def pixel(self, name, x, y):
        """Where a plot shows the point (x, y)."""
        plot = self.board.plots[name]
        left, right = plot.panel.x.span
        bottom, top = plot.panel.y.span
        area = plot.area
        across = (x - left) / (right - left)
        up = (y - bottom) / (top - bottom)
        return QPoint(round(area.left() + across * area.width()), round(area.bottom() - up * area.height()))

    def _in_window(self, name, x, y):
        return self.board.plots[name].viewport().mapTo(self.window, self.pixel(name, x, y))

    def _mouse(self, send, place, *button):
        """Through the window's own handle, as the system sends it."""
        send(self.window.windowHandle(), *button, place)
        self.settle()

    def hover(self, name, x, y):
        """Move the pointer to (x, y) on a plot."""
        self._mouse(QTest.mouseMove, self._in_window(name, x, y))

    def click(self, name, x, y, button=LEFT):
        """Click at (x, y) on a plot."""
        self._mouse(QTest.mouseClick, self._in_window(name, x, y), button, PLAIN)

    def drag(self, name, start, end, during=lambda: None, modifier=PLAIN):
        """Drag between two points of a plot in two moves, and call `during` after each."""
        first = self._in_window(name, *start)
        last = self._in_window(name, *end)
        self._mouse(QTest.mousePress, first, LEFT, modifier)
        for share in (0.5, 1.0):
            self._mouse(QTest.mouseMove, first + (last - first) * share)
            during()
        self._mouse(QTest.mouseRelease, last, LEFT, modifier)

    def wheel(self, name, x, y, notches):
        """Turn the wheel over (x, y) on a plot."""
        place = QPointF(self.pixel(name, x, y))
        viewport = self.board.plots[name].viewport()
        turn = QPoint(0, 120 * notches)
        phase = Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(
            place, viewport.mapToGlobal(place), QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, phase, False
        )
        QApplication.sendEvent(viewport, event)
        self.settle()

    def control(self, name, within=None):
        """The control of this name, if it is in sight and enabled."""
        found = [widget for widget in (within or self.window).findChildren(QWidget) if widget.accessibleName() == name]
        return next((widget for widget in found if widget.isVisible() and widget.isEnabled()), None)

    def push(self, name):
        """Click a button or a check box."""
        widget = self.control(name) if isinstance(name, str) else name
        QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        self.settle()

    def begin_typing(self, name, text):
        """Type over what a box holds, and stay in it."""
        box = self.control(name) if isinstance(name, str) else name
        QTest.mouseClick(box.findChild(QLineEdit) or box, LEFT)
        box = box.window().focusWidget()
        QTest.keyClick(box, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        QTest.keyClick(box, Qt.Key.Key_Backspace)
        QTest.keyClicks(box, text)
        return box

    def type(self, name, text):
        """Type over what a box holds, and press Enter."""
        QTest.keyClick(self.begin_typing(name, text), Qt.Key.Key_Return)
        self.settle()

    def choose(self, name, key):
        """Open a drop-down list, and pick the option with this key."""
        box = self.control(name) if isinstance(name, str) else name
        QTest.mouseClick(box, LEFT)
        box.view().setCurrentIndex(box.model().index(box.findData(key), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def menu(self, name):
        """Trigger the action of this name."""
        self.window.commands[name].trigger()
        self.settle()

    def new(self, kind, typed=None):
        """Begin an empty study of a kind through File ▸ New, with texts typed into its boxes by their names."""
        self.session.history.setClean()
        self.menu("new")
        dialog = self.dialog()
        self.choose(self.control("Learn about", dialog), kind)
        for name, text in (typed or {}).items():
            self.begin_typing(self.control(name, dialog), text)
        QTest.keyClick(dialog, Qt.Key.Key_Return)
        self.settle()

    def dialog(self, kind=QDialog):
        """The newest dialog of this kind that is in sight, if any."""
        return next((dialog for dialog in reversed(self.window.findChildren(kind)) if dialog.isVisible()), None)

    @property
    def question(self):
        """The text of the message box in sight, if any."""
        box = self.dialog(QMessageBox)
        return box.text() if box else ""

    def answer(self, label):
        """Click the message box's button with this text."""
        self.push(
            next(button for button in self.dialog(QMessageBox).buttons() if button.text().replace("&", "") == label)
        )

    def pick_file(self, path):
        """Type a path into the file chooser, and press Enter."""
        self.type(self.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit"), str(path))

    def accept_preview(self):
        """Wait for the import dialog's preview, and accept it."""
        wait_until(lambda: self.dialog() and self.dialog().preview and not self.dialog().worker.busy)
        QTest.keyClick(self.dialog(), Qt.Key.Key_Return)
        wait_until(lambda: not hasattr(self.dialog(), "preview"))
        self.settle()

    def marks(self, name, role=None, kind=object):
        """The marks of a plot that have this role and kind."""
        panel = self.board.plots[name].panel
        return [mark for mark in panel.marks if isinstance(mark, kind) and role in (None, mark.role)]

    def picture(self):
        """The plots' pixels, as a flat array of bytes."""
        image = self.board.grab().toImage()
        return np.frombuffer(image.constBits(), np.uint8).copy()

    def fresh_fit(self):
        """The absorbed points in one update, with no cache involved."""
        study = self.study
        statistics = study.start.statistics if study.start else study.engine.empty()
        observations = study.observations(study.points.table(0, study.step))
        return Belief.of(study.engine, study.engine.extend(statistics, observations))
