"""The prior on the weights of centred, scaled x and y, which is the same in any units."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis
from bayescope.inference.prior import Prior
from bayescope.models.scales import Scales

WEAK = 0.01
"""The default prior precision on scaled weights: a standard deviation of ten of their units."""


class _LinkSds(NamedTuple):
    """The default prior's sds on the scale of a link, where y has no units to go by.

    Attributes
    ----------
    slope : float
        Of the rise over half an input's range. That of a higher power is this over the power.
    other : float
        Of the constant, and of any other weight.
    """

    slope: float
    other: float


_LINK_SDS = {"proportion": _LinkSds(8.0, 4.0), "rate": _LinkSds(4.0, 3.0)}


class Units(NamedTuple):
    """What each of the named, scaled weights is counted in, and the function that their mean of 0 stands for."""

    sizes: Array
    centre: float


def units_of(basis: Basis, quantity: str | None, scales: Scales) -> Units:
    """For a function that is y itself or, with a `quantity`, the log odds of a proportion or the log of a rate."""
    if quantity is None:
        return Units(np.full(len(basis.names), scales.y_size(basis.intercept)), scales.y_centre)
    sds = _LINK_SDS[quantity]
    sizes = np.where(basis.orders > 0, sds.slope / np.maximum(basis.orders, 1), sds.other) * math.sqrt(WEAK)
    rate = scales.y_centre if scales.y_centre > 0 else scales.y_spread
    return Units(sizes, math.log(rate) if quantity == "rate" else 0.0)


@lru_cache(maxsize=8)
def prior_on(
    basis: Basis, quantity: str | None, scales: Scales | None, precision: tuple[float, ...], mean: tuple[float, ...]
) -> Prior:
    """The prior with this precision and mean: on the scaled weights or, without `scales`, on the user's own."""
    if scales is None:
        return Prior.of(precision, mean, basis.conversion())
    sizes, centre = units_of(basis, quantity, scales)
    prior = Prior.of(precision, mean, np.eye(len(sizes), basis.size) / sizes[:, None])
    prior.rows[:, -1] += prior.rows[:, :-1] @ basis.constant * centre
    return prior
