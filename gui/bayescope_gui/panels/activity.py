"""Progress of background work, with a button that cancels it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from bayescope_gui.state.jobs import Worker
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import button
from bayescope_gui.widgets.labels import plain_label

_QUIET_MS = 300
"""Work that ends sooner is never shown."""


class Activity(QWidget):
    """A progress bar for whichever of the workers is busy. Its button calls `cancel`."""

    def __init__(self, workers: Sequence[Worker], cancel: Callable[[], object]) -> None:
        super().__init__()
        self._workers = workers
        self._label = plain_label()
        self._label.setMinimumWidth(1)  # it is cut short, rather than widen the window
        self.bar = described(QProgressBar(textVisible=False, maximum=100), "Progress", "How far the work has come")
        self.bar.setFixedSize(140, 10)
        self.cancel = button("Cancel", "Stop this work (Esc)", cancel)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self._label, self.bar, self.cancel):
            layout.addWidget(widget)
        self.hide()
        self._delay = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._delay.timeout.connect(self.show)
        for worker in workers:
            worker.started.connect(self._start)
            worker.progressed.connect(lambda fraction: self.bar.setValue(round(100 * fraction)))
            worker.ended.connect(self._end)

    @property
    def busy(self) -> bool:
        """Whether any of the workers is."""
        return any(worker.busy for worker in self._workers)

    def _start(self, label: str) -> None:
        self._label.setText(f"{label}…")
        self.bar.setValue(0)
        self._delay.start()

    def _end(self) -> None:
        if not self.busy:
            self._delay.stop()
            self.hide()
