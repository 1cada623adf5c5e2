"""Where points are drawn when there are several inputs.

A point with the inputs u is drawn at its own value of the plotted input, and at y − f(u) + f(u′). Here f is the
posterior mean, and u′ is u with the other inputs at their held values. So it lies as far from the plotted curve as it
does from the fit: it is a partial residual. Counts stay as they are, since a yes or a 0 has no place on a link's scale.
"""

import math
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import X, Y, inputs_of, joined, row_of
from bayescope.inference.bases.basis import Basis
from bayescope.study.evaluation import expected_y
from bayescope.study.fit import Fit

_FEWEST_DRAWN = 1000
_MOST_DRAWN = 20_000
_FEATURES_A_FRAME = 200_000


class Drawn(NamedTuple):
    """Points as they are drawn, with their indices in the study."""

    table: Array
    indices: Array


def mean_weights(fit: Fit, step: int) -> Array:
    """The posterior mean of the weights of the features."""
    return fit.cache.for_model(
        ("mean weights", step), lambda: fit.posterior(step).marginals(np.eye(fit.engine.basis.size)).mean
    )


def adjusts(fit: Fit, step: int) -> bool:
    """Whether the points are adjusted for the held values at this step."""
    return bool(fit.study.columns.others and not fit.engine.family.link and fit.posterior(step).determined)


def placed(fit: Fit, table: Array, step: int | None = None) -> Array:
    """A table of points with X and Y as they are drawn, at the study's step or another. It may be the same table."""
    study = fit.study
    if not (study.columns.others and table.size):
        return table
    step = study.step if step is None else step
    moved = table.copy()
    moved[X] = table[row_of(study.slice.along)]
    if adjusts(fit, step):
        change = study.curve_basis.features(moved[X]) - fit.engine.basis.features(inputs_of(table))
        moved[Y] += change @ mean_weights(fit, step)
    return moved


def residuals_of(fit: Fit, table: Array) -> Array:
    """A table of points with X as it is drawn, and Y less the fit at each point's own inputs."""
    left = table.copy()
    if table.size:
        left[X] = table[row_of(fit.study.slice.along)]
        left[Y] -= expected_y(
            fit.engine, mean_weights(fit, fit.study.step), fit.engine.basis.features(inputs_of(table))
        )
    return left


def _sample(fit: Fit, step: int) -> tuple[Drawn, Basis]:
    """With the basis of the slice that it was placed on."""
    points = fit.study.points
    most = min(max(_FEATURES_A_FRAME // fit.engine.basis.size, _FEWEST_DRAWN), _MOST_DRAWN)
    indices = np.arange(0, step, max(1, math.ceil(step / most)))
    edited = points.edited[points.edited < step][-_FEWEST_DRAWN:]
    further = np.setdiff1d(np.append(edited, np.arange(max(step - 1, 0), step)), indices)
    table = joined([points.spread(0, step, most), points.pick(further)])
    return Drawn(placed(fit, table, step), np.append(indices, further)), fit.study.curve_basis


def drawn(fit: Fit, step: int) -> Drawn:
    """The first `step` points or, of very many, an even sample with the newest and the edited ones."""
    study = fit.study
    sample, basis = fit.cache.for_model(("drawn", step, study.slice.along), lambda: _sample(fit, step))
    if basis == study.curve_basis or not (step and adjusts(fit, step)):
        return sample
    # The inputs add up, so other held values move every point by the same amount.
    x = sample.table[X, 0]
    table = sample.table[: Y + 1].copy()
    table[Y] += (study.curve_basis.row(x) - basis.row(x)) @ mean_weights(fit, step)
    return sample._replace(table=table)
