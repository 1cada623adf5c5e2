"""New scales for a belief, where that can be done exactly."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis
from bayescope.inference.engine import Engine, Statistics
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.inference.observations import Observations
from bayescope.models.kinds import AnyModel, engine_of, pinned
from bayescope.models.model import Model
from bayescope.models.process_spec import AUTO, ProcessSpec
from bayescope.models.record import Record
from bayescope.models.scales import Scales, tamed


def scales_with_room(engine: Engine, record: Record, points: Observations, count: int) -> Scales | None:
    """Scales that suit new points too. One set on too little data would make a weak prior a strong one.

    A belief that keeps its `count` earlier points can place its basis anew, as a fit of all the points would.
    """
    scales = record.scales
    if not (scales and record.model):
        return scales
    if points.y.size and isinstance(record.model, Model) and record.model.heavy_tailed:
        points = points._replace(y=scales.tamed(tamed(points.y), count))
    scales = record.model.widened(scales, points, engine.family.known_scatter(points.weight))
    follows = engine.keeps_points and isinstance(record.model, Model) and record.model.weak and count > 0
    return scales.stretched_over(points.x, only_guesses=not follows)


def _feature_map(old: Basis, new: Basis, before: Scales, after: Scales) -> Array:
    """T with new features = old features @ T, for points that have one value of each input whose range changes."""
    point = []
    fixed = []
    for number, (was, now) in enumerate(zip(before.ranges, after.ranges, strict=True)):
        only = now.only if was.only is None else was.only
        if only is not None:
            fixed.append(number)
        elif was != now:
            raise ValueError("a belief's basis cannot be placed anew without its points")
        point.append(was.span[0] if only is None else only)
    x = point if old.input_shape else point[0]
    was_fixed, is_fixed = (np.isin(basis.input_numbers, fixed) for basis in (old, new))
    # These old weights give 1 at every point. Any fixed feature is a multiple of that.
    row = np.where(was_fixed, old.row(x), 0.0)
    ones = old.constant if old.intercept else row / (row @ row or 1.0)
    matrix = np.outer(ones, np.where(is_fixed, new.row(x), 0.0))
    matrix[~was_fixed, ~is_fixed] = 1.0
    return matrix


def _check_length_known(model: AnyModel) -> None:
    process = ProcessSpec.within(model.basis) if isinstance(model, Model) else None
    if process and process.length == AUTO:
        raise ValueError(
            "the first batch had only one x, which says nothing of a Gaussian process's length: "
            "fit all the points together, or state the length"
        )


def rescaled(old: Engine, statistics: Statistics, record: Record, scales: Scales) -> tuple[Engine, Statistics, Record]:
    """The same data on other scales, about the same origin.

    The scale of y is in the prior alone, so it can always change. That of an input is in the basis, so it can change
    only if the points are kept, or while all share one value of it: its features are then constants to replace.
    """
    if not (record.scales and record.model):
        return old, statistics, record
    if record.scales.only_x is not None and scales.only_x is None:
        _check_length_known(record.model)
    model = pinned(record.model, record.scales, record.columns)
    new = engine_of(model, scales, record.columns)
    if scales.ranges != record.scales.ranges and isinstance(statistics, GaussianStatistics):
        statistics = statistics.transformed(_feature_map(old.basis, new.basis, record.scales, scales))
        record = replace(record, batches=tuple(replace(batch, statistics=None) for batch in record.batches))
    return new, statistics, replace(record, scales=scales, model=model)
