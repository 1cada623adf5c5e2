"""A step's likelihood over one or two chosen weights."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.families.smooth import SmoothFamily
from bayescope.inference.posterior import Joint, Likelihood
from bayescope.inference.quadrature import log_sum_exp
from bayescope.inference.weighted.design import Block
from bayescope.inference.weighted.marginal import Sampled, normal_steps
from bayescope.inference.weighted.nodes import Nodes

_ETA_SCORES = np.linspace(-3.6, 3.6, 13)
"""Where the likelihood is evaluated, in sds of η."""
_NOISE_STEPS = (2.0, 5)
_NOISE_SHARPNESS = 16.0
_TABLE = np.sinh(np.linspace(-9, 9, 241)) / 4
"""Where one point's likelihood is tabulated, in its own widths from its peak."""


class Line(NamedTuple):
    """Given θ, the η of N points is `levels + slopes @ θ`, give or take a `variance`."""

    levels: Array
    slopes: Array
    variance: float


class PointsLikelihood(Likelihood):
    """The likelihood of new points whose η follows a `line` in θ.

    Parameters
    ----------
    log_value : callable
        Gives the log likelihood at (D, P) points.
    u : float
        A typical log precision.
    """

    endless = True

    def __init__(
        self, after: Joint, family: SmoothFamily, new: Block, line: Line, u: float, log_value: Callable[[Array], Array]
    ) -> None:
        self.after = after
        self._levels, self._slopes, variance = line
        self._peaks = family.own_fit(new.y, new.weight)
        self._precisions = 1 / (1 / (family.expected_curvature(self._peaks, new.weight, u) * new.share) + variance)
        self._log_value = log_value

    @property
    def noise_sharpness(self) -> float:
        return _NOISE_SHARPNESS

    def log_value(self, theta: Array) -> Array:
        return self._log_value(theta)

    def quadratic(self, centre: Array, scale: Array) -> tuple[Array, Array]:
        slopes = (self._slopes * scale).T
        misses = self._peaks - self._levels - self._slopes @ centre
        return (slopes * self._precisions) @ slopes.T, slopes @ (self._precisions * misses)


def _nodes_about(means: Array, variance: float, peak: Array, own_variance: float) -> tuple[Array, Array]:
    """For each mean of a normal η, a row of places and their masses, on which to average a point's likelihood.

    They crowd where the integrand is: between the mean and the point's own `peak`, and at both.
    """
    variance += 1e-12 * own_variance
    spread = means[:, None] + math.sqrt(variance) * _ETA_SCORES
    near = np.clip(peak + math.sqrt(own_variance) * np.sinh(_ETA_SCORES), spread[:, :1], spread[:, -1:])
    places = np.sort(np.hstack([spread, near]), axis=1)
    masses = np.gradient(places, axis=1) * np.exp(-((places - means[:, None]) ** 2) / variance / 2) + 1e-300
    return places, masses / masses.sum(axis=1, keepdims=True)


def of_one_point(before: Nodes, joint: Joint, after: Joint, family: SmoothFamily, new: Block) -> PointsLikelihood:
    """With the other weights and the noise averaged out, as they are spread in `before`, whose `joint` this is.

    Given θ, the point's η is taken to be normal.
    """
    (features,) = new.features
    level = float(features @ joint.weights_at(joint.centre))
    along = np.array([features @ joint.weights_at(joint.centre + column) - level for column in joint.root.T])
    slopes = np.linalg.solve(joint.root.T, along)
    variance = max(float(((before.spread @ features) ** 2).sum() - along @ along), 0.0)
    shares, noise_masses = normal_steps(*_NOISE_STEPS)
    u = Sampled(np.zeros(1), before.u[None], before.masses, ()).quantiles(shares.tolist())
    typical = float(u[len(u) // 2, 0])
    peak = family.own_fit(new.y, new.weight)
    own_variance = 1 / (family.expected_curvature(peak, new.weight, typical) * new.share).item()
    etas = peak + math.sqrt(variance + own_variance) * _TABLE
    places, masses = _nodes_about(etas, variance, peak, own_variance)
    logs = new.share * family.log_likelihood(places + np.zeros((len(u), 1, 1)), new.y, new.weight, u[..., None])
    table = log_sum_exp(log_sum_exp(logs + np.log(masses)) + np.log(noise_masses)[:, None], axis=0)
    table += new.share * family.log_constants(new.y, new.weight)
    levels = np.array([level - slopes @ joint.centre])

    def log_value(theta: Array) -> Array:
        return np.asarray(np.interp(levels + slopes @ theta, etas, table))

    return PointsLikelihood(after, family, new, Line(levels, slopes[None], variance), typical, log_value)
