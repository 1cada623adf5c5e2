"""Shaping a prior in the units that a plot shows: its mean and sd, its density, or its probabilities."""

import math
from dataclasses import replace
from typing import cast

import numpy as np

from bayescope.arrays import Span
from bayescope.inference.families.outcomes import OutcomeFamily
from bayescope.inference.quantity_priors import MAX_ROWS, DensityTable, QuantityPrior
from bayescope.models.quantity_model import QuantityModel
from bayescope.models.quantity_settings import as_drawn
from bayescope.study.prior_edits import Spot, draw_prior, editable_prior, move_prior
from bayescope.study.study import Study

_LEAST_ROWS = 50
"""A table with fewer is too coarse to draw on."""
_SUREST = 0.999
"""The pen makes no hypothesis certain, since the others' shares would be lost."""
_DIGITS = range(2, 16)
_UNSEEN = 0.01
"""A change of the mean or the sd by this share of the sd does not show."""


def drawn_area(prior: QuantityPrior) -> float:
    """The area under the heights of a table, as they were given."""
    values, heights = np.reshape(prior.numbers, (-1, 2)).T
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
    """As `move_prior`, but with numbers that have no more digits than can be seen."""
    study = move_prior(study, mean, sd)
    exact = cast(QuantityPrior, editable_prior(study))
    wanted = exact.distribution
    for digits in _DIGITS:
        try:
            prior = type(exact)(*(float(f"{number:.{digits}g}") for number in exact.numbers))
        except ValueError:
            continue  # the two ends of a range have become one
        near = prior.distribution
        if max(abs(near.mean - wanted.mean), abs(near.sd - wanted.sd)) <= _UNSEEN * wanted.sd:
            return _with_prior(study, prior)
    return study


def pen_down(study: Study) -> Study:
    """With the same drawn prior, as a table that is fine enough to draw on and whose heights are its density."""
    prior = _prior_of(study)
    if len(prior.distribution.knots) < _LEAST_ROWS:
        prior = as_drawn(prior, _support_of(study))
    values, heights = np.reshape(prior.numbers, (-1, 2)).T
    return _with_prior(study, DensityTable(values, heights / drawn_area(prior)))


def stroke(study: Study, start: Spot, end: Spot) -> Study:
    """After a straight stroke on a drawn prior. Its table grows towards the pen, as far as there is room."""
    values, heights = np.reshape(_prior_of(study).numbers, (-1, 2)).T
    low, high = np.clip(sorted([start.value, end.value]), *_support_of(study))
    spacing = np.ptp(values) / (len(values) - 1)
    room = MAX_ROWS - len(values)
    left = min(max(math.floor((values[0] - low) / spacing), 0), room)
    right = min(max(math.floor((high - values[-1]) / spacing), 0), room - left)
    if left or right:
        earlier = values[0] - spacing * np.arange(left, 0, -1)
        later = values[-1] + spacing * np.arange(1, right + 1)
        values = np.clip(np.concatenate([earlier, values, later]), *_support_of(study))
        study = _with_prior(study, DensityTable(values, np.pad(heights, (left, right))))
    return draw_prior(study, start, end)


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
