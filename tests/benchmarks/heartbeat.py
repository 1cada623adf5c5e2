"""Measuring how long the event loop is held up."""

import time
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication


class Pause(NamedTuple):
    """In seconds. `wall` also holds the UI thread's waits: for a worker, for the interpreter, and for a core."""

    wall: float
    cpu: float


class Heartbeat:
    """A timer that is due every millisecond, and notes the longest time between two of its beats."""

    def __init__(self):
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)

    def _beat(self):
        now = Pause(time.perf_counter(), time.thread_time())
        wall = max(self._longest.wall, now.wall - self._last.wall)
        self._longest = Pause(wall, max(self._longest.cpu, now.cpu - self._last.cpu))
        self._last = now

    def longest_during(self, deed):
        """The longest pause while `deed()` runs."""
        self._longest = Pause(0.0, 0.0)
        self._last = Pause(time.perf_counter(), time.thread_time())
        self._timer.start()
        deed()
        QApplication.processEvents()
        self._beat()
        self._timer.stop()
        return self._longest
