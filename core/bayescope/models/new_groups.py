"""Making room for groups that later data brings. Each adds a weight, of which the earlier points say nothing."""

from dataclasses import replace
from typing import cast

import numpy as np

from bayescope.inference.bases.basis import MAX_WEIGHTS
from bayescope.inference.bases.slopes import WithSlopes
from bayescope.inference.engine import Engine, Statistics
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.models.columns import Columns, Input
from bayescope.models.kinds import AnyModel, engine_of
from bayescope.models.model import Model
from bayescope.models.record import Record
from bayescope.models.scales import Scales
from bayescope.models.setting import Setup
from bayescope.models.weight_priors import weak_rows
from bayescope.words import to_digits

_NEW_GROUP_SIZES = 1000
"""The prior sd of a new group's weight, in root mean squares of y. Their spread says little of how far off it lies."""


def with_groups_of(columns: Columns, newer: Columns) -> Columns:
    """With the groups that the inputs have in newer data. Their names stay."""
    pairs = zip(columns.others, newer.others, strict=True)
    return replace(columns, others=tuple(Input(own.name, later.groups) for own, later in pairs))


def _new_places(basis: WithSlopes, earlier: Columns, columns: Columns) -> list[int]:
    """For each new group, how many of the earlier weights come before its own."""
    places: list[int] = []
    end = len(basis.first.names)
    for was, now in zip(earlier.others, columns.others, strict=True):
        end += was.weights
        places += [end] * (now.weights - was.weights)
    return places


def model_with_groups(model: AnyModel, scales: Scales, earlier: Columns, columns: Columns) -> AnyModel:
    """Where the prior has a number for each weight, a new group's weight starts weak."""
    if not isinstance(model, Model) or earlier.others == columns.others:
        return model
    places = np.array(_new_places(cast(WithSlopes, model.basis_on(scales, columns)), earlier, columns), int)
    means, precisions = weak_rows(Setup(model, scales, columns))
    if not model.kind.quantity:
        precisions = np.full(len(means), to_digits(_NEW_GROUP_SIZES * scales.y_size(centred=False), 1) ** -2)

    def grown(stated: tuple[float, ...], weak: np.ndarray) -> tuple[float, ...]:
        if len(stated) == 1:
            return stated
        return tuple(np.insert(stated, places, weak[places + np.arange(len(places))]).tolist())

    return replace(
        model,
        prior_mean=grown(model.prior_mean, means),
        prior_precision=grown(model.prior_precision, precisions),
        kept_priors=(),
    )


def _widened(statistics: Statistics, places: list[int]) -> Statistics:
    """With a feature at each of these places that is 0 for all the points. Kept points need no change."""
    if not isinstance(statistics, GaussianStatistics):
        return statistics
    return replace(statistics, triangle=np.insert(np.insert(statistics.triangle, places, 0, 0), places, 0, 1))


def _check_room(old: Engine, new_weights: int) -> None:
    """A process would have to give up weights, and the statistics hold only for those that it has."""
    process = old.basis.process
    if process and process.inducing_count > process.most - new_weights:
        raise ValueError(
            f"the Gaussian process leaves too few of the {MAX_WEIGHTS} weights for a new group: "
            "fit all the points together"
        )


def with_new_groups(
    old: Engine, statistics: Statistics, record: Record, newer: Columns
) -> tuple[Engine, Statistics, Record]:
    """The same data, under a basis that has a weight for each of the `newer` columns' groups."""
    earlier = record.columns
    columns = with_groups_of(earlier, newer)
    if not (record.model and record.scales):
        raise ValueError("this belief was tuned, so it has no prior for a new group: fit all the points together")
    places = _new_places(cast(WithSlopes, old.basis), earlier, columns)
    _check_room(old, len(places))
    spans = zip(record.scales.others, columns.others, strict=True)
    scales = replace(
        record.scales,
        others=tuple((low, max(high, other.weights) if other.groups else high) for (low, high), other in spans),
    )
    model = model_with_groups(record.model, scales, earlier, columns)
    batches = tuple(
        replace(batch, statistics=batch.statistics and _widened(batch.statistics, places)) for batch in record.batches
    )
    record = replace(record, columns=columns, scales=scales, model=model, batches=batches)
    return engine_of(model, scales, columns), _widened(statistics, places), record
