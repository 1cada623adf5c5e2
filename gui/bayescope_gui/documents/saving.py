"""Writing studies and beliefs: each in its turn, and never over what another has written meanwhile."""

import hashlib
import threading
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from bayescope.atomic import explain
from bayescope.progress import Progress, unwatched
from bayescope_gui.dialogs.messages import ask
from bayescope_gui.state.jobs import Worker
from bayescope_gui.state.session import Session


def _digest_of(path: Path) -> bytes | None:
    if not path.is_file():
        return None
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


@dataclass(frozen=True)
class FileVersion:
    """A file as it was at one time.

    Attributes
    ----------
    digest
        A hash of its content, or None if there was no such file. Times would change when nothing else does.
    """

    path: Path
    digest: bytes | None

    @classmethod
    def of(cls, path: Path) -> "FileVersion":
        """The file as it is now. Take this before reading it, so that a change during the reading counts."""
        return cls(path, _digest_of(path))


class _ChangedOnDisk(ValueError):
    """Another window or program has written to the file."""


@dataclass(frozen=True)
class Save:
    """One file to write.

    Attributes
    ----------
    write
        Writes the file, off the UI thread.
    message
        What to say once it is written.
    elsewhere
        Asks for another name.
    done
        Called once it is written.
    overtaken
        Tells whether a file that this window has neither read nor written has moved on from this study.
    claim
        Keeps other programs from the file while it is checked and written.
    forced
        Whether the user has agreed to replace what another has written.
    """

    path: Path
    write: Callable[[Progress], object]
    message: str
    elsewhere: Callable[[], object]
    done: Callable[[], object] = lambda: None
    overtaken: Callable[[], bool] = lambda: False
    claim: Callable[[Path], AbstractContextManager[object]] = nullcontext
    forced: bool = False


class Saver(QObject):
    """Writes files in the background, in the order asked for. No save gives way to another, or to any other job."""

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session = session
        self._window = window
        self.worker = Worker(self)
        self._waiting: deque[Save] = deque()
        self._digests: dict[Path, bytes | None] = {}
        self._writing = threading.Lock()  # a cancelled save runs on until it next reports
        self._troubles: list[str] = []

    def note(self, file: FileVersion) -> None:
        """Remember the version that was read or written, so that a later change by another program is noticed."""
        self._digests[file.path.resolve()] = file.digest

    def save(self, save: Save) -> None:
        """Write the file, after those that were asked for before it."""
        self._waiting.append(save)
        if not self.worker.busy:
            self._troubles = []
            self._start_next()

    def after_saves(self, then: Callable[[], object]) -> None:
        """Call `then` once all that was asked for is written, and never if something could not be."""

        def check() -> None:
            if not self._troubles:
                then()

        if self.worker.busy:
            self.worker.after(check)
        else:
            then()

    def cancel(self) -> None:
        """Stop saving, and say so."""
        if self.worker.busy:
            self._waiting.clear()
            self._complain("Saving was stopped.")
            self.worker.cancel()

    def finish(self) -> None:
        """Write all that was asked for now, without the event loop."""
        self.worker.finish()
        while self._waiting:
            with suppress(ValueError, OSError):
                self._write(self._waiting.popleft(), unwatched)

    def _start_next(self) -> None:
        if self._waiting:
            save = self._waiting.popleft()
            self.worker.run(
                "Saving", partial(self._write, save), lambda _: self._succeed(save), partial(self._fail, save)
            )

    def _changed(self, save: Save) -> bool:
        file = save.path.resolve()
        if file in self._digests:
            return _digest_of(file) not in (None, self._digests[file])
        return save.overtaken()

    def _write(self, save: Save, progress: Progress) -> None:
        with self._writing, save.claim(save.path):
            if not save.forced and self._changed(save):
                raise _ChangedOnDisk(f"{save.path.name} has changed on disk, and was not replaced.")
            save.write(progress)
            self.note(FileVersion.of(save.path))

    def _complain(self, trouble: str) -> None:
        self._troubles.append(trouble)
        self._session.complain(" ".join(self._troubles))

    def _succeed(self, save: Save) -> None:
        if self._troubles:
            self._complain(save.message)
        else:
            self._session.say(save.message)
        self._start_next()
        save.done()

    def _fail(self, save: Save, error: Exception) -> None:
        self._complain(explain(error))
        asked_again = any(later.path == save.path for later in self._waiting)
        if isinstance(error, _ChangedOnDisk) and not asked_again:
            ask(
                self._window,
                f"{save.path.name} has changed on disk: another window or program has written to it.\n\n"
                "If you replace it, those changes are lost.",
                {"Save &as…": save.elsewhere, "&Replace": lambda: self.save(replace(save, forced=True))},
            )
        self._start_next()
