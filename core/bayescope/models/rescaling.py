"""New scales for a belief, where that can be done exactly."""

from dataclasses import replace

from bayescope.inference.engine import Engine, Statistics
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.inference.observations import Observations
from bayescope.models.kinds import engine_of, pinned
from bayescope.models.model import Model
from bayescope.models.record import Record
from bayescope.models.scales import Scales, tamed


def scales_with_room(engine: Engine, record: Record, points: Observations, count: int) -> Scales | None:
    """Scales that suit new points too. One set on too little data would make a weak prior a strong one.

    A belief that keeps its `count` earlier points can place its basis anew, as a fit of all the points would.
    """
    scales = record.scales
    if not (scales and record.model):
        return scales
    if record.model.weak:
        y = points.y
        if y.size and isinstance(record.model, Model) and record.model.heavy_tailed:
            y = scales.tamed(tamed(y))
        scales = scales.spread_over(y, engine.family.known_scatter(points.weight))
    follows = scales.only_x is not None or (engine.keeps_points and record.model.weak and count > 0)
    return scales.stretched_over(points.x) if follows else scales


def rescaled(old: Engine, statistics: Statistics, record: Record, scales: Scales) -> tuple[Engine, Statistics, Record]:
    """The same data on other scales, about the same origin.

    The scale of y is in the prior alone, so it can always change. That of x is in the basis, so it can change
    only if the points are kept, or while all share one x: their features are then one row, which is simply replaced.
    """
    if not (record.scales and record.model):
        return old, statistics, record
    model = pinned(record.model, record.scales, record.columns)
    new = engine_of(model, scales, record.columns)
    if scales.domain != record.scales.domain and not new.keeps_points:
        only_x = scales.only_x if record.scales.only_x is None else record.scales.only_x
        if only_x is None or not isinstance(statistics, GaussianStatistics):
            raise ValueError("a belief's basis cannot be placed anew without its points")
        statistics = statistics.with_row_replaced(old.basis.row(only_x), new.basis.row(only_x))
        record = replace(record, batches=tuple(replace(batch, statistics=None) for batch in record.batches))
    return new, statistics, replace(record, scales=scales, model=model)
