"""Keeping unsaved work when the process is told to end, and there is no one to ask."""

import signal
import socket

from PySide6.QtCore import QObject, QSocketNotifier
from PySide6.QtWidgets import QApplication

from bayescope_gui.app.window import Window


def _ending_signals() -> list[int]:
    endings: list[int] = [signal.SIGINT, signal.SIGTERM]
    hangup = getattr(signal, "SIGHUP", None)
    if hangup and signal.getsignal(hangup) != signal.SIG_IGN:  # as it is under nohup
        endings.append(hangup)
    return endings


def _postpone(number: int, _: object) -> None:
    """The event loop does the work, between two edits. Should it be stuck, a second Ctrl+C ends the process."""
    if number == signal.SIGINT:
        signal.signal(number, signal.SIG_DFL)


class Shutdown(QObject):
    """Backs up unsaved work when a signal or a logout ends the process.

    Python's handlers do not run while Qt waits, so a signal is passed to the event loop through a socket.
    """

    def __init__(self, application: QApplication, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._receiver, self._sender = socket.socketpair()
        self._sender.setblocking(False)
        signal.set_wakeup_fd(self._sender.fileno())
        QSocketNotifier(self._receiver.fileno(), QSocketNotifier.Type.Read, self).activated.connect(self._end)
        for number in _ending_signals():
            signal.signal(number, _postpone)
        # A logout may yet be called off, so the window stays.
        application.commitDataRequest.connect(self._back_up)

    def _back_up(self) -> None:
        self._window.recovery.write_now()

    def _end(self) -> None:
        (number,) = self._receiver.recv(1)
        try:
            self._window.abandon()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
