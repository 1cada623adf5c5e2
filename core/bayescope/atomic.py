"""Writing a file so that it is, at every instant, the old one or the whole new one.

The new content goes to a hidden draft beside the file. A writer holds a claim on its drafts, which the system
releases when the process ends. So a later writer can tell which drafts a killed process has left, and clear them.
"""

import errno
import itertools
import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_LEFTOVER = re.compile(r"(?P<writer>\.bayescope-[0-9a-f]{12})(-\d+)?\.(?P<kind>part|claim)")
_SECONDS_TO_LOCK = 60
"""A claim without drafts that is younger than this may be about to be locked."""


def _lock(claim: BinaryIO) -> None:
    """Raise OSError if another holds the claim. Windows needs no lock, as it refuses to remove an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _clear_if_abandoned(claim: Path, drafts: list[str]) -> None:
    with suppress(FileNotFoundError):
        if not drafts and time.time() - claim.stat().st_mtime < _SECONDS_TO_LOCK:
            return
        with claim.open("r+b") as stream:
            _lock(stream)
        claim.unlink()
    for name in drafts:
        _remove(claim.with_name(name))


def clear_abandoned_drafts(folder: Path) -> None:
    """Remove the drafts in `folder` whose writer has died. Any that cannot be shown to be such stay."""
    by_writer: dict[str, list[str]] = {}
    with suppress(OSError):
        for found in filter(None, map(_LEFTOVER.fullmatch, os.listdir(folder))):  # noqa: PTH208
            drafts = by_writer.setdefault(found["writer"], [])
            if found["kind"] == "part":
                drafts.append(found.string)
    for writer, drafts in by_writer.items():
        with suppress(OSError):
            _clear_if_abandoned(folder / f"{writer}.claim", drafts)


class Drafts(ExitStack):
    """A context that gives out names for drafts. Those that are still there at its end are removed."""

    def __init__(self) -> None:
        super().__init__()
        self._claims: dict[Path, Path] = {}
        self._numbers = itertools.count()

    def beside(self, target: Path) -> Path:
        """An unused name in the folder of `target`."""
        folder = target.parent
        if folder not in self._claims:
            clear_abandoned_drafts(folder)
            self._claims[folder] = self._claim(folder)
        draft = folder / f"{self._claims[folder].stem}-{next(self._numbers)}.part"
        self.callback(_remove, draft)
        return draft

    def _claim(self, folder: Path) -> Path:
        claim = folder / f".bayescope-{os.urandom(6).hex()}.claim"
        self.callback(_remove, claim)
        stream = self.enter_context(claim.open("xb"))
        with suppress(OSError):  # where nothing can be locked, nothing is cleared either
            _lock(stream)
        return claim


def check_replaceable(path: Path) -> None:
    """Renaming over a path ignores what stands there, so refuse what writing to it would have refused."""
    if path.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
    if path.exists() and not path.is_file():
        raise OSError(errno.EINVAL, "Is not a plain file", os.fspath(path))
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "The file is read-only", os.fspath(path))


@contextmanager
def blaming(path: str | os.PathLike[str]) -> Iterator[None]:
    """File trouble within the block is said to be about `path`, and not about its draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from error


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` once the block ends without an error."""
    target = Path(path).resolve()
    with blaming(path), Drafts() as drafts:
        check_replaceable(target)
        draft = drafts.beside(target)
        with draft.open("xb") as stream:
            if target.is_file():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)


def explain(error: Exception) -> str:
    """One line for the user about bad input or a file that cannot be read or written."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
