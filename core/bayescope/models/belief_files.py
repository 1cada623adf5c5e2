"""`--save`: one writer at a time, never over data, and with the belief before kept beside the new one."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bayescope.atomic import check_replaceable, replacing
from bayescope.models.belief import Belief
from bayescope.models.stored import holds_belief


def _previous_of(target: Path) -> Path:
    return target.with_name(f"{target.name.removesuffix('.json')}.previous.json")


def _check_is_belief(path: Path) -> None:
    """A slip of the hand must not put a belief in the place of data."""
    check_replaceable(path)
    if path.is_file() and path.stat().st_size and not holds_belief(path):
        raise ValueError(f"{path} exists and is not a belief, so --save will not replace it")


@contextmanager
def claimed(target: Path, tell: Callable[[str], object]) -> Iterator[None]:
    """Hold the right to save at `target`. A second process waits, and so reads what the first one saved."""
    from filelock import FileLock, Timeout

    real = target.resolve()
    if not real.parent.is_dir():
        raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(target))
    _check_is_belief(target)
    lock = FileLock(real.with_name(f".{real.name}.lock"))
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        tell(f"Waiting for another process that is updating {target}.")
        held = lock.acquire()
    with held:
        yield


def save_keeping_previous(belief: Belief, target: Path) -> None:
    """A save that changes nothing leaves both files alone, so running a command twice loses nothing."""
    new = belief.to_json()
    old = target.read_bytes() if target.is_file() else b""
    if new == old:
        return
    if old:
        previous = _previous_of(target)
        _check_is_belief(previous)
        previous.touch(stat.S_IMODE(target.stat().st_mode))  # a copy is no more public than its original
        with replacing(previous) as stream:
            stream.write(old)
    with replacing(target) as stream:
        stream.write(new)
