"""The legend's entries for the marginals after each batch, which must share one row."""

from dataclasses import replace

from bayescope.scene.context import HANDED_OVER, SceneContext
from bayescope.scene.marks import Mark, Role

_MOST_AWAITED = 3
"""Room for more batches would crowd out all else from the first step on."""


def briefed(mark: Mark) -> Mark:
    """The curve of a marginal, with a brief label."""
    return replace(mark, brief="mean, sd" if mark.label == HANDED_OVER else mark.label.removeprefix("after "))


def batch_keys(context: SceneContext) -> tuple[Mark, ...]:
    """The entries that a study of a few batches will come to have."""
    batches = context.study.batches
    if not 1 < len(batches) <= _MOST_AWAITED:
        return ()
    keys = [Mark(role=Role.SERIES, label=f"after {batch.name}") for batch in batches]
    if context.view.handover:
        keys.append(Mark(role=Role.LIKELIHOOD, label=HANDED_OVER))
    return tuple(map(briefed, keys))
