"""Writing a file so that it is, at every instant, the old one or the whole new one."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def draft_beside(target: Path) -> Path:
    return target.with_name(f".bayescope-{os.urandom(6).hex()}.part")


def check_replaceable(path: Path) -> None:
    """Renaming over a path ignores what stands there, so refuse what writing to it would have refused."""
    if path.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
    if path.exists() and not path.is_file():
        raise OSError(errno.EINVAL, "Is not a plain file", os.fspath(path))
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "The file is read-only", os.fspath(path))


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` once the block ends without an error."""
    target = Path(path).resolve()
    draft = draft_beside(target)
    try:
        check_replaceable(target)
        with draft.open("xb") as stream:
            if target.is_file():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def explain(error: Exception) -> str:
    """One line for the user about bad input or a file that cannot be read or written."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
