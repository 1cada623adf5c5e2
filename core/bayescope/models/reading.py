"""Reading any number of points, as Python gives them, into what the engines take."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, Span, finite
from bayescope.inference.bases.basis import Basis
from bayescope.inference.engine import Engine
from bayescope.inference.families.noise import checked_sd
from bayescope.inference.observations import Observations, first_input
from bayescope.models.clock import Clock
from bayescope.models.columns import Columns
from bayescope.models.count_arrays import read_counts, stated_size
from bayescope.models.input_arrays import later_inputs
from bayescope.models.point_weights import stated_weight
from bayescope.models.record import Record
from bayescope.models.validation import one_each


class Stated(NamedTuple):
    """What a caller has said of some points besides x and y. See `Belief.update`."""

    weight: ArrayLike | None = None
    sd: ArrayLike | None = None
    trials: ArrayLike | None = None
    exposure: ArrayLike | None = None
    success: object = None


def read_points(
    engine: Engine, record: Record, x: ArrayLike, y: ArrayLike, stated: Stated
) -> tuple[Columns, Observations]:
    """The columns with any groups, words or offsets that the points are the first to show, and the checked points.

    Raises ValueError, with the cause.
    """
    weight, sd, trials, exposure, success = stated
    inputs, columns = later_inputs(x, record.columns, record.data_range)
    size = stated_size(columns.counts, trials, exposure, success)
    if columns.counts:
        stated_weight(engine.family, weight, sd)
        counts = read_counts(y, columns.counts, size, success)
        return replace(columns, counts=counts.outcomes), _checked(engine.basis, inputs, counts.y, counts.size)
    if columns.log_y:
        y = columns.model_y(finite(y, "y"))
        sd = None if sd is None else one_each(checked_sd(sd), y.shape) / np.exp(y)
    return columns, _checked(engine.basis, inputs, y, stated_weight(engine.family, weight, sd))


def _checked(basis: Basis, x: ArrayLike, y: ArrayLike, weight: ArrayLike | None) -> Observations:
    inputs, shape = basis.inputs_of(x)
    targets = finite(y, "y")
    for name, given in (("x", shape), ("y", targets.shape)):
        if sum(length > 1 for length in given) > 1:
            raise ValueError(f"{name} must hold one value per point, but has shape {given}")
    if len(inputs) != targets.size:
        raise ValueError(f"x and y differ in length: {len(inputs)} and {targets.size}")
    if weight is None:
        return Observations(inputs, targets.reshape(-1))
    weights = finite(weight, "weight").reshape(-1)
    if len(weights) not in (1, len(inputs)):
        raise ValueError(f"x and weight or sd differ in length: {len(inputs)} and {len(weights)}")
    if weights.min(initial=1.0) < 0:
        raise ValueError("a point's weight must not be negative")
    if weights.min(initial=1.0) == 0:
        raise ValueError("a point's weight must be above 0: leave the point out instead")
    return Observations(inputs, targets.reshape(-1), np.broadcast_to(weights, len(inputs)))


def _span_text(span: Span, columns: Columns) -> str:
    """A range of x as the model sees it, in the data's own terms."""
    if columns.time_unit:
        return " to ".join(map(Clock(columns.time_unit, columns.zone).format, span))
    if columns.x_as and not columns.x_as.invertible:
        return "{} = {:g} to {:g}".format(columns.x_term, *span)
    return "{:g} to {:g}".format(*np.sort(columns.own_x(span)))


def check_reach(basis: Basis, record: Record, inputs: Array) -> None:
    """Raise ValueError if a basis that was placed for one range of x does not reach these."""
    if basis.local and record.scales and not record.scales.reaches(inputs):
        placed = _span_text(record.scales.domain, record.columns)
        given = _span_text((first_input(inputs).min(), first_input(inputs).max()), record.columns)
        raise ValueError(
            f"this belief's basis was placed for x from {placed}, and does not reach data from {given}: "
            "fit all the points together instead"
        )
