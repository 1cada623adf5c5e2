"""Long work off the UI thread."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from bayescope.atomic import explain
from bayescope.progress import Cancelled, Progress, stoppable

Result = TypeVar("Result")
_LEAST_PROGRESS = 0.01
"""A bar would not show less, and each report costs the UI thread time."""
_dismissed: list[threading.Thread] = []
"""Threads that may run on after their worker is gone."""


def wait_for_dismissed_jobs() -> None:
    """Wait until they have cleaned up after themselves."""
    while _dismissed:
        _dismissed.pop().join()


class Worker(QObject):
    """Runs one job at a time, and the newest request wins. Results and signals arrive on the UI thread."""

    started = Signal(str)
    """The job's label."""
    progressed = Signal(float)
    """The fraction done."""
    ended = Signal()
    """The job has succeeded, failed or been cancelled."""
    refused = Signal(str)
    """Bad input or file trouble, in words for the user. Any other error is raised on the UI thread."""
    _reported = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._ticket: object | None = None
        self._threads: list[threading.Thread] = []
        self._afterwards: list[Callable[[], object]] = []
        self._reporting = threading.Lock()
        self._reported.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        """Whether a job's result is still to come."""
        return self._ticket is not None

    def run(
        self,
        label: str,
        job: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Cancel what is running, run `job(progress)` in a thread, and hand its result to `done`.

        If the job is refused, `failed` gets the error.
        """
        ticket = self._ticket = object()
        shown = -1.0

        def progress(fraction: float) -> None:
            nonlocal shown
            if self._ticket is not ticket:
                raise Cancelled
            if abs(fraction - shown) >= _LEAST_PROGRESS:
                shown = fraction
                self._report(ticket, lambda: self.progressed.emit(fraction))

        def work() -> None:
            try:
                result = stoppable(job, progress)
            except Exception as error:
                failure = error
                self._report(ticket, lambda: self._finish(partial(self._fail, failed), failure))
            else:
                self._report(ticket, lambda: self._finish(done, result))

        thread = threading.Thread(target=work, name=label)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        self.started.emit(label)
        thread.start()

    def after(self, then: Callable[[], object]) -> None:
        """Call `then` once no job is running and the last one's result is in, however it ended."""
        if self.busy:
            self._afterwards.append(then)
        else:
            then()

    def cancel(self) -> None:
        """Drop the job's result. The job itself runs on until it next reports its progress."""
        if self.busy:
            self._finish(lambda _: None, None)

    def dismiss(self) -> None:
        """Cancel without waiting. The worker may then be deleted, while its jobs run on until they next report."""
        self._afterwards.clear()
        self.cancel()
        _dismissed[:] = filter(threading.Thread.is_alive, [*_dismissed, *self._threads])

    def close(self) -> None:
        """Cancel, and wait until the jobs have cleaned up after themselves."""
        self.dismiss()
        self.finish()

    def finish(self) -> None:
        """Wait until the jobs have ended."""
        for thread in self._threads:
            thread.join()

    def _report(self, ticket: object, report: Callable[[], None]) -> None:
        """From a job's thread. One that is cancelled touches nothing of Qt's."""
        with self._reporting:
            if ticket is self._ticket:
                self._reported.emit(ticket, report)

    def _deliver(self, ticket: object, report: Callable[[], None]) -> None:
        if ticket is self._ticket:
            report()

    def _finish(self, receiver: Callable[[Any], object], outcome: object) -> None:
        afterwards = self._afterwards
        self._afterwards = []
        with self._reporting:
            self._ticket = None
        self.ended.emit()
        receiver(outcome)
        for then in afterwards:
            self.after(then)

    def _fail(self, failed: Callable[[Exception], object] | None, error: Exception) -> None:
        if not isinstance(error, ValueError | OSError):
            raise error
        self.refused.emit(explain(error))
        if failed:
            failed(error)
