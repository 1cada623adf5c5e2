"""New scales for a belief that has no points, where that can be done exactly."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.assumptions import Assumptions
from bayescope.inference.model import assumptions_of
from bayescope.inference.record import Record
from bayescope.inference.summary import Summary, triangle_of


def rescaled(
    old: Assumptions, summary: Summary, record: Record, x: Array, y: Array, weight: Array | None
) -> tuple[Assumptions, Summary, Record]:
    """Make room for new points. A scale set on too little data would otherwise make a weak prior a strong one.

    The scale of y is in the prior alone, so it can always change. That of x is in the basis, so it can change
    only while all the points share one x: their features are then one row, which is simply replaced.
    """
    if not (record.scales and record.model):
        return old, summary, record
    scales, only_x = record.scales, record.scales.only_x
    if record.model.weak:
        known = float(weight.min()) ** -0.5 if record.columns.known_sd and weight is not None and weight.size else 0.0
        scales = scales.spread_over(y, known or record.model.noise_sd)
    if only_x is not None:
        scales = scales.stretched_over(x)
    if scales == record.scales:
        return old, summary, record
    new = assumptions_of(record.model, scales, record.columns)
    if only_x is not None and scales.only_x is None:
        was, now = old.basis.row(only_x), new.basis.row(only_x)
        amounts = summary.triangle[:, :-1] @ was / (was @ was or 1.0)
        summary = replace(
            summary, triangle=triangle_of(np.column_stack([np.outer(amounts, now), summary.triangle[:, -1]]))
        )
        record = replace(record, batches=tuple(replace(batch, summary=None) for batch in record.batches))
    return new, summary, replace(record, scales=scales)
