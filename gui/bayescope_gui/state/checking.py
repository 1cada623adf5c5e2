"""Running the checks on the user's own data, after a pause and off the UI thread."""

from collections.abc import Hashable

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from bayescope.models import check_wording
from bayescope.study.checks import checks_of, has_own_data
from bayescope.study.process import is_settled
from bayescope_gui.state.jobs import Worker
from bayescope_gui.state.session import Session

_PAUSE_MS = 250


def _mouse_is_down() -> bool:
    return QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton


class Checking(QObject):
    """Keeps the checks that fail on the session's study. Nothing runs while a mouse button is down.

    Attributes
    ----------
    checks : tuple of Check
    current : bool
        False while they are those of an earlier study, which they outlast so that nothing flickers.
    """

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.checks: tuple[check_wording.Check, ...] = ()
        self.current = True
        self._subject: Hashable = None
        self._worker = Worker(self)
        self._worker.refused.connect(session.complain)
        self._due = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._due.timeout.connect(self._run)
        session.opened.connect(self._forget)
        session.changed.connect(self._schedule)
        self._schedule()

    def _forget(self) -> None:
        self.checks = ()
        self._subject = None

    def _schedule(self) -> None:
        study = self._session.study
        own = has_own_data(study)
        subject = own and (study.points, study.engine, study.start, study.step, study.columns)
        if subject == self._subject:
            return
        self._subject = subject
        self._stop()
        if not own:
            self._show(())
            return
        self.current = False
        self.changed.emit()
        self._due.start()

    def _run(self) -> None:
        session = self._session
        fit = session.fit
        if _mouse_is_down() or not (fit.ready and is_settled(fit.study)):
            self._due.start()
        else:
            self._worker.run("Checking", lambda _: checks_of(fit), self._arrive)

    def _arrive(self, checks: "tuple[check_wording.Check, ...]") -> None:
        """A sentence that came or went would move the plots under a drag. The fit keeps the checks till then."""
        if _mouse_is_down():
            self._due.start()
        else:
            self._show(checks)

    def _show(self, checks: "tuple[check_wording.Check, ...]") -> None:
        self.checks = checks
        self.current = True
        self.changed.emit()

    def _stop(self) -> None:
        self._due.stop()
        self._worker.cancel()

    def close(self) -> None:
        """Stop, and wait until the work has ended."""
        self._stop()
        self._worker.close()
