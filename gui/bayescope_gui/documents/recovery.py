"""A copy of unsaved work on disk, offered at the next start if this run never closes."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from bayescope.atomic import clear_abandoned_drafts, explain
from bayescope.study import SUFFIX
from bayescope.study.storage import load_study, save_study
from bayescope_gui.dialogs.messages import ask
from bayescope_gui.documents.documents import Documents
from bayescope_gui.documents.typed import enter_typed
from bayescope_gui.state.jobs import Worker

_DELAY_MS = 1000
_POINTS_PER_MS = 200
"""A large study takes longer to write, so it waits longer."""
_RETRY_MS = 500


def recovery_folder() -> Path:
    """Where the copies of unsaved work are kept."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)) / "recovery"


def _lock_of(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process is gone
    return lock


def _release_if_abandoned(file: Path) -> bool:
    """Clear the file's lock unless a running window holds it, and return whether it is now free."""
    lock = _lock_of(file)
    if not lock.tryLock(0):
        return False
    lock.unlock()
    return True


class Recovery(QObject):
    """Backs up unsaved work shortly after each edit.

    Each window has its own `copy`, and holds a lock on it to show that it is still running.
    """

    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self._documents = documents
        self._session = documents.session
        self.copy = recovery_folder() / (os.urandom(8).hex() + SUFFIX)
        self._lock = _lock_of(self.copy)
        self.worker = Worker(self)
        self.worker.refused.connect(self._complain)
        self._due = QTimer(self, singleShot=True)
        self._due.timeout.connect(self._write)
        self._session.history.indexChanged.connect(self._schedule)
        documents.changed.connect(self._schedule)

    def _complain(self, reason: str) -> None:
        self._session.complain(f"Unsaved work cannot be backed up: {reason}")

    def _schedule(self) -> None:
        if not self._due.isActive():
            delay = _DELAY_MS + self._session.study.points.count // _POINTS_PER_MS
            self._due.start(delay if self._documents.unsaved else 0)

    def _write(self) -> None:
        study = self._session.study
        if self.worker.busy:
            self._due.start(_RETRY_MS)
        elif not self._documents.unsaved:
            self.copy.unlink(missing_ok=True)
        elif self._session.attempt(self._claim, self._complain):
            self.worker.run("Backing up", lambda progress: save_study(study, self.copy, progress), lambda _: None)

    def write_now(self) -> None:
        """Bring the copy up to date before returning, with any value that is being typed."""
        enter_typed(self._documents.window, self._session)
        self.worker.close()
        try:
            if self._documents.unsaved:
                self._claim()
                save_study(self._session.study, self.copy)
            else:
                self.copy.unlink(missing_ok=True)
        except (ValueError, OSError) as error:
            self._complain(explain(error))

    def _claim(self) -> None:
        try:
            self.copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise ValueError(f"{self.copy.parent}: {error.strerror}") from error
        if not self._lock.isLocked():
            self._lock.tryLock(0)

    def offer(self) -> None:
        """Ask about the newest copy whose window is gone. Any others wait for later starts."""
        self._tidy()
        for copy in sorted(self.copy.parent.glob(f"*{SUFFIX}"), key=os.path.getmtime, reverse=True):
            if copy != self.copy and _release_if_abandoned(copy):
                question = "Bayescope did not close properly last time. Restore the unsaved work?"
                answers = {"&Restore": partial(self._restore, copy), "&Discard": partial(copy.unlink, missing_ok=True)}
                ask(self._documents.window, question, answers, escape="Later")
                return

    def _tidy(self) -> None:
        """Clear what killed windows have left, other than their copies."""
        clear_abandoned_drafts(self.copy.parent)
        for file in self.copy.parent.glob("*.lock"):
            _release_if_abandoned(file)

    def _restore(self, copy: Path) -> None:
        def adopt() -> None:
            self._session.history.resetClean()
            if self._session.attempt(self._claim, self._complain):
                copy.replace(self.copy)

        self._documents.load("Restoring", lambda _: load_study(copy), then=adopt)

    def close(self) -> None:
        """Stop backing up, and remove this window's copy."""
        self._due.stop()
        self._due.blockSignals(True)
        self.worker.close()
        if self._lock.isLocked():
            self.copy.unlink(missing_ok=True)
            self._lock.unlock()
