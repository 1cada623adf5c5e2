"""Care in replacing a saved belief, which `bayescope fit --save` may be updating too."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from bayescope.models.belief import Belief
from bayescope.models.belief_files import claimed
from bayescope.study import sources
from bayescope.study.study import Study


def _belief_in(path: Path) -> Belief | None:
    try:
        return Belief.load(path) if path.is_file() else None
    except ValueError:
        return None


def has_moved_on(path: Path, study: Study) -> bool:
    """Whether the file is a later state of the belief that `study` started from, with batches that `study` lacks."""
    on_disk = _belief_in(path) if study.start else None
    if on_disk is None:
        return False
    held = {fingerprint.digest for _, fingerprint in sources.held_batches(study)}
    shared = [batch.fingerprint.digest in held for batch in on_disk.record.batches]
    return any(shared) and not all(shared)


def claim_belief(path: Path) -> AbstractContextManager[None]:
    """Keep `fit --save` from updating the belief meanwhile. If it is doing so now, refuse rather than wait."""

    def refuse(_: str) -> None:
        raise ValueError(f"Another program is updating {path.name}, so it was not replaced.")

    return nullcontext() if _belief_in(path) is None else claimed(path, refuse)
