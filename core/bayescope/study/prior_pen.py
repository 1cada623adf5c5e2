"""Shaping a prior in the units that a plot shows: its mean and sd, its density, or its probabilities."""

import math
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.families.outcomes import OutcomeFamily
from bayescope.inference.quantity_priors import MAX_ROWS, DensityTable, QuantityPrior
from bayescope.models.quantity_model import QuantityModel
from bayescope.models.quantity_settings import as_drawn
from bayescope.study.study import Study
from bayescope.words import to_digits

_LEAST_ROWS = 50
"""A table with fewer is too coarse to draw on."""
_SUREST = 0.999
"""The pen makes no hypothesis certain, since the others' shares would be lost."""
_DIGITS = range(2, 16)
_UNSEEN = 0.01
"""A change of the mean or the sd by this share of the sd does not show."""


class Spot(NamedTuple):
    """A value of the quantity, and a height above it."""

    value: float
    height: float


def editable_prior(study: Study) -> QuantityPrior | None:
    """The prior of a study of one quantity; None for any other, and for one that starts from a saved belief."""
    model = study.model
    return model.prior_on(study.scales) if isinstance(model, QuantityModel) and not study.start else None


def _rows_of(prior: QuantityPrior) -> Array:
    """The values of a table, and their heights as they were given."""
    return np.reshape(prior.numbers, (-1, 2)).T


def drawn_area(prior: QuantityPrior) -> float:
    """The area under the heights of a table, as they were given."""
    values, heights = _rows_of(prior)
    return float(np.diff(values) @ (heights[1:] + heights[:-1]) / 2)


def _prior_of(study: Study) -> QuantityPrior:
    prior = editable_prior(study)
    if prior is None or prior.movable:
        raise ValueError("only a drawn prior or a few hypotheses can be drawn on")
    return prior


def _support_of(study: Study) -> Span:
    return cast(OutcomeFamily, study.engine.family).support


def _with_prior(study: Study, prior: QuantityPrior) -> Study:
    return replace(study, model=replace(cast(QuantityModel, study.model), prior=prior))


def place_prior(study: Study, mean: float, sd: float) -> Study:
    """With the `movable` prior of the same kind that comes nearest to this mean and sd, to the digits that show."""
    old = editable_prior(study)
    if old is None:
        raise ValueError("only the prior of one quantity can be changed in the plot, and not once it is a saved belief")
    exact = old.with_moments(mean, sd, _support_of(study))
    wanted = exact.distribution
    for digits in _DIGITS:
        try:
            prior = type(exact)(*(to_digits(number, digits) for number in exact.numbers))
        except ValueError:
            continue  # the two ends of a range have become one
        near = prior.distribution
        if max(abs(near.mean - wanted.mean), abs(near.sd - wanted.sd)) <= _UNSEEN * wanted.sd:
            return _with_prior(study, prior)
    return _with_prior(study, exact)


def pen_down(study: Study) -> Study:
    """With the same drawn prior, as a table that is fine enough to draw on and whose heights are its density."""
    prior = _prior_of(study)
    if len(prior.distribution.knots) < _LEAST_ROWS:
        prior = as_drawn(prior, _support_of(study))
    values, heights = _rows_of(prior)
    return _with_prior(study, DensityTable(values, heights / drawn_area(prior)))


def stroke(study: Study, start: Spot, end: Spot) -> Study:
    """After a straight stroke, once the pen is down. The table grows towards the pen, as far as there is room."""
    values, heights = _rows_of(_prior_of(study))
    first, last = sorted([start, end])
    low, high = np.clip([first.value, last.value], *_support_of(study))
    spacing = np.ptp(values) / (len(values) - 1)
    room = MAX_ROWS - len(values)
    left = min(max(math.floor((values[0] - low) / spacing), 0), room)
    right = min(max(math.floor((high - values[-1]) / spacing), 0), room - left)
    if left or right:
        earlier = values[0] - spacing * np.arange(left, 0, -1)
        later = values[-1] + spacing * np.arange(1, right + 1)
        values = np.clip(np.concatenate([earlier, values, later]), *_support_of(study))
        heights = np.pad(heights, (left, right))
    rows = slice(np.abs(values - first.value).argmin(), np.abs(values - last.value).argmin() + 1)
    heights[rows] = np.maximum(np.interp(values[rows], [first.value, last.value], [first.height, last.height]), 0.0)
    if not heights.any():
        raise ValueError("a prior must be above 0 somewhere")
    return _with_prior(study, DensityTable(values, heights))


def set_chance(study: Study, value: float, chance: float) -> Study:
    """With this probability for the hypothesis nearest to `value`. The others keep their proportions."""
    prior = _prior_of(study)
    values, chances = prior.distribution.masses()
    chosen = np.arange(len(values)) == np.abs(values - value).argmin()
    if chosen.all():
        return study
    others = np.where(chosen, 0.0, chances)
    if not others.any():
        others = np.where(chosen, 0.0, 1.0)
    chance = min(max(chance, 0.0), _SUREST)
    heights = np.where(chosen, chance, others * (1 - chance) / others.sum())
    return _with_prior(study, replace(prior, heights=heights))  # type: ignore[type-var]
