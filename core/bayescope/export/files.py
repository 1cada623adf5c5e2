"""Writing several files so that either all of them are in place, or nothing has changed."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import BinaryIO

from bayescope.atomic import Drafts, blaming, check_replaceable, replacing
from bayescope.progress import Progress

Writer = Callable[[BinaryIO], object]
"""Writes the content of one file to a stream."""


def _backup(target: Path, drafts: Drafts) -> Path:
    backup = drafts.beside(target)
    with target.open("rb") as original, replacing(backup) as copy:
        shutil.copyfileobj(original, copy)
    shutil.copystat(target, backup)
    return backup


def _swap_in(written: Mapping[Path, Path], drafts: Drafts) -> None:
    """Move each draft to its target. If one cannot be moved, all the old files come back.

    The old files are copied aside and not moved, so that even a kill leaves a whole file under every name.
    """
    old: dict[Path, Path] = {}
    placed = []
    try:
        for target, draft in written.items():
            with blaming(target):
                if target.exists():
                    old[target] = _backup(target, drafts)
                    shutil.copymode(target, draft)
                placed.append(draft.replace(target))
    except BaseException:
        for target in placed:
            if target in old:
                old[target].replace(target)
            else:
                target.unlink()
        raise


def write_files(writers: Mapping[Path, Writer], progress: Progress) -> None:
    """Write each file with its writer, and replace none until all are written.

    `progress` is asked a last time before anything is replaced, so a late cancel still changes nothing.
    """
    for path in writers:
        check_replaceable(path)
    if len(writers) == 1:
        ((path, write),) = writers.items()
        with replacing(path) as stream:
            write(stream)
            progress(1.0)
        return
    written: dict[Path, Path] = {}
    with Drafts() as drafts:
        for path, write in writers.items():
            target = path.resolve()
            with blaming(path):
                written[target] = drafts.beside(target)
                with replacing(written[target]) as stream:
                    write(stream)
        progress(1.0)
        _swap_in(written, drafts)
