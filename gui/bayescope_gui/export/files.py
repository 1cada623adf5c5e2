"""Writing several files so that either all of them are in place, or nothing has changed."""

import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from bayescope.atomic import check_replaceable, draft_beside, replacing
from bayescope.progress import Progress

Writer = Callable[[BinaryIO], object]


def _swap_in(drafts: Mapping[Path, Path]) -> None:
    """Move each draft to its target. If one cannot be moved, all the old files come back."""
    old: dict[Path, Path] = {}
    placed = []
    try:
        for target, draft in drafts.items():
            if target.exists():
                shutil.copymode(target, draft)
                old[target] = target.replace(draft_beside(target))
            placed.append(draft.replace(target))
    except BaseException:
        for target in placed:
            target.unlink()
        for target, kept in old.items():
            kept.replace(target)
        raise
    for kept in old.values():
        with suppress(OSError):
            kept.unlink()


def write_files(writers: Mapping[Path, Writer], progress: Progress) -> None:
    """`progress` is asked a last time before anything is replaced, so a late cancel still changes nothing."""
    for path in writers:
        check_replaceable(path)
    if len(writers) == 1:
        ((path, write),) = writers.items()
        with replacing(path) as stream:
            write(stream)
            progress(1.0)
        return
    drafts = {path.resolve(): draft_beside(path.resolve()) for path in writers}
    try:
        for path, write in writers.items():
            try:
                with replacing(drafts[path.resolve()]) as stream:
                    write(stream)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(path)) from error
        progress(1.0)
        _swap_in(drafts)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
