"""New scales for a belief that has no points, where that can be done exactly."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.gaussian.statistics import GaussianStatistics, triangle_of
from bayescope.models.model import engine_of
from bayescope.models.record import Record
from bayescope.models.scales import Scales


def scales_with_room(record: Record, x: Array, y: Array, weight: Array | None) -> Scales | None:
    """Scales that suit new points too. One set on too little data would make a weak prior a strong one."""
    scales = record.scales
    if not (scales and record.model):
        return scales
    if record.model.weak:
        known = float(weight.min()) ** -0.5 if record.columns.known_sd and weight is not None and weight.size else 0.0
        scales = scales.spread_over(y, known or record.model.noise_sd)
    return scales if scales.only_x is None else scales.stretched_over(x)


def rescaled(
    old: GaussianEngine, statistics: GaussianStatistics, record: Record, scales: Scales
) -> tuple[GaussianEngine, GaussianStatistics, Record]:
    """The same data on other scales.

    The scale of y is in the prior alone, so it can always change. That of x is in the basis, so it can change
    only while all the points share one x: their features are then one row, which is simply replaced.
    """
    if not (record.scales and record.model):
        return old, statistics, record
    new = engine_of(record.model, scales, record.columns)
    if scales.domain != record.scales.domain:
        only_x = scales.only_x if record.scales.only_x is None else record.scales.only_x
        if only_x is None:
            raise ValueError("a belief's basis cannot be placed anew without its points")
        was, now = old.basis.row(only_x), new.basis.row(only_x)
        amounts = statistics.triangle[:, :-1] @ was / (was @ was or 1.0)
        statistics = replace(
            statistics, triangle=triangle_of(np.column_stack([np.outer(amounts, now), statistics.triangle[:, -1]]))
        )
        record = replace(record, batches=tuple(replace(batch, statistics=None) for batch in record.batches))
    return new, statistics, replace(record, scales=scales)
