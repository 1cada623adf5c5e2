"""Which points of a study of files are not as the files gave them."""

from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import MOVED, ORIGIN
from bayescope.models.record import HandEdits
from bayescope.study.study import Study

ADDED_WORD = "added"
MOVED_WORD = "moved"
EXCLUDED_WORD = "excluded"


class EditedPoints(NamedTuple):
    """The indices of the absorbed points that were added or moved, and how many of `Study.excluded` go with them."""

    added: Array
    moved: Array
    excluded: int


def batches_begun(study: Study) -> int:
    """How many batches the step has reached: those with an absorbed point, and any between that have no points left."""
    return sum(
        end - batch.count < study.step or end <= study.step
        for batch, end in zip(study.batches, study.ends, strict=True)
    )


def edited_points(study: Study) -> EditedPoints:
    """Among generated points, or those placed by hand from the start, none is singled out."""
    if study.source != "file":
        return EditedPoints(np.arange(0), np.arange(0), 0)
    indices = study.points.edited
    indices = indices[indices < study.step]
    moved = study.points.pick(indices)[ORIGIN] <= MOVED
    excluded = sum(batch.excluded for batch in study.batches[: batches_begun(study)]) if study.excluded.count else 0
    return EditedPoints(indices[~moved], indices[moved], excluded)


def hand_edits(study: Study) -> HandEdits:
    """The edits up to the study's step, with those behind its start."""
    own = edited_points(study)
    earlier = study.start.record.edits if study.start else HandEdits()
    return earlier + HandEdits(len(own.added), len(own.moved), own.excluded)


def status_of(study: Study, origin: float) -> str:
    """The word for a point with this origin, or none if it is as its source gave it."""
    if study.source != "file" or origin >= 0:
        return ""
    return MOVED_WORD if origin <= MOVED else ADDED_WORD
