"""Edits to the prior of one quantity, as the mouse makes them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayescope.inference.quantity_priors import QuantityPrior
from bayescope.models.quantity_model import QuantityModel
from bayescope.models.quantity_settings import as_drawn
from bayescope.study.study import Study

_LEAST_ROWS_TO_DRAW_ON = 50


class Spot(NamedTuple):
    """A value of the quantity, and a height above it."""

    value: float
    height: float


def editable_prior(study: Study) -> QuantityPrior | None:
    """The prior of a study of one quantity; None for any other, and for one that starts from a saved belief."""
    model = study.model
    return model.prior_on(study.scales) if isinstance(model, QuantityModel) and not study.start else None


def _model_of(study: Study) -> QuantityModel:
    if study.start or not isinstance(study.model, QuantityModel):
        raise ValueError("only the prior of one quantity can be changed in the plot, and not once it is a saved belief")
    return study.model


def move_prior(study: Study, mean: float, sd: float) -> Study:
    """With the prior of the same kind that comes nearest to this mean and sd. The kind must be `movable`."""
    model = _model_of(study)
    moved = model.prior_on(study.scales).with_moments(mean, sd, model.family_on(study.scales).support)
    return replace(study, model=replace(model, prior=moved))


def draw_prior(study: Study, start: Spot, end: Spot) -> Study:
    """After one straight stroke of the pen. Heights are those of the prior's `heights`, and below 0 they are 0.

    Over point hypotheses the stroke sets the chance of the one nearest to its end. Any other prior becomes a table.
    """
    model = _model_of(study)
    prior = model.prior_on(study.scales)
    if not prior.distribution.discrete and len(prior.distribution.knots) < _LEAST_ROWS_TO_DRAW_ON:
        prior = as_drawn(prior, model.family_on(study.scales).support)
    values, heights = np.reshape(prior.numbers, (-1, 2)).T
    first, last = sorted([end if prior.distribution.discrete else start, end])
    rows = slice(np.abs(values - first.value).argmin(), np.abs(values - last.value).argmin() + 1)
    heights[rows] = np.maximum(np.interp(values[rows], [first.value, last.value], [first.height, last.height]), 0.0)
    if not heights.any():
        raise ValueError("a prior must be above 0 somewhere")
    return replace(study, model=replace(model, prior=replace(prior, heights=heights)))  # type: ignore[type-var]
