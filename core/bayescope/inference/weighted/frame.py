"""Coordinates in which the posterior about one peak is nearly standard normal."""

import math
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.inference.prior import Prior
from bayescope.inference.weighted.design import Design
from bayescope.inference.weighted.peaks import Peak, Problem

_FARTHEST_LOGIT = 300.0
_EDGE = 1e-15


class Parameters(NamedTuple):
    """K points of a frame, as the model has them.

    Attributes
    ----------
    offsets : (K, M) array
        Of the weights, from the peak's.
    u : (K,) array
    log_volume : (K,) array
        The logarithm of the Jacobian.
    spreads : (K, M) or (1, M) array
        How far the weights move along each of the frame's `directions`, for a unit step.
    """

    offsets: Array
    u: Array
    log_volume: Array
    spreads: Array


class Frame:
    """A coordinate for each weight and, last, one for a learned noise.

    The weights' scale and centre follow the noise, as they do in the reweighted least squares. So there is no funnel,
    however few the points are. The noise's coordinate is the logit of u within its range, and has no ends.

    Attributes
    ----------
    grid : NoiseGrid
        The posterior of that least squares, over offsets from the peak.
    learned : bool
        Whether the noise has a coordinate.
    dimensions : int
    """

    def __init__(self, problem: Problem, design: Design, peak: Peak) -> None:
        self.peak = peak
        self.prior = Prior(problem.prior_rows(peak.weights[None])[0], problem.prior.flat, problem.prior.log_det)
        statistics = GaussianStatistics(peak.triangle * math.exp(-peak.u / 2), design.count, design.mass)
        self.grid = NoiseGrid(Conditional(statistics, self.prior, problem.noise), coarse=True)
        self.learned = problem.learns_noise
        self.dimensions = design.basis.size + self.learned
        self._conditional = self.grid.conditional
        self._efficiency, self._noise_efficiency = problem.family.efficiencies
        self._low, self._high = problem.noise_range
        self._log_det = float(np.linalg.slogdet(self._conditional.factor)[1])

    @property
    def directions(self) -> Array:
        """(M, M) columns along which the weights are uncorrelated, whatever the noise."""
        return self._conditional.factor

    @property
    def rotation(self) -> Array:
        """Leads from the coordinates to the `directions`, whose order may jump as the data changes."""
        return self._conditional.rotation

    def _logit(self, u: Array) -> Array:
        margin = _EDGE * (self._high - self._low)
        return np.asarray(np.log(np.maximum(u - self._low, margin) / np.maximum(self._high - u, margin)))

    @cached_property
    def _noise_axis(self) -> tuple[float, float]:
        """The mean and the sd of the logit."""
        logits = self._logit(np.maximum(self.grid.log_precisions, self._low))
        mean = float(self.grid.weights @ logits)
        variance = float(self.grid.weights @ (logits - mean) ** 2) / self._noise_efficiency
        return mean, max(math.sqrt(variance), 1e-12)

    def _noise_volume(self, logits: Array) -> Array:
        _, sd = self._noise_axis
        sizes = np.abs(logits)
        return np.asarray(math.log(sd * (self._high - self._low)) - sizes - 2 * np.log1p(np.exp(-sizes)))

    def _shifts_and_spreads(self, u: Array) -> tuple[Array, Array]:
        """As `Conditional.shifts_and_variances`, but with a column for each u, which is much quicker."""
        if not self.learned:
            return np.zeros((1, 1)), self._known_spreads[:, None]
        conditional = self._conditional
        ratios = np.exp(u - conditional.reference)
        from_data = np.outer(conditional.from_data, ratios)
        from_prior = conditional.from_prior[:, None] + 1e-200
        shifts = np.outer(np.sqrt(conditional.from_data) * conditional.tension, ratios - 1)
        shifts /= from_data + from_prior
        from_data *= self._efficiency
        from_data += from_prior
        return shifts, np.reciprocal(np.sqrt(from_data, out=from_data), out=from_data)

    @cached_property
    def _known_spreads(self) -> Array:
        from_prior = ((self.prior.rows[:, :-1] @ self.directions) ** 2).sum(axis=0)
        return np.asarray((self._efficiency + (1 - self._efficiency) * from_prior) ** -0.5)

    def place(self, points: Array) -> Parameters:
        """The weights and the noise at (K, dimensions) points."""
        u = np.full(len(points), self.peak.u)
        log_volume = np.full(len(points), self._log_det)
        if self.learned:
            mean, sd = self._noise_axis
            logits = np.clip(mean + sd * points[:, -1], -_FARTHEST_LOGIT, _FARTHEST_LOGIT)
            u = np.minimum(self._low + (self._high - self._low) / (1 + np.exp(-logits)), self._high)
            log_volume += self._noise_volume(mean + sd * points[:, -1])
        shifts, spreads = self._shifts_and_spreads(u)
        moves = self.rotation @ points.T[: len(self.rotation)]
        moves *= spreads
        moves += shifts
        offsets = self.directions @ moves
        offsets += self._conditional.centre[:, None]
        return Parameters(offsets.T, u, log_volume + np.log(spreads).sum(axis=0), spreads.T)

    @cached_property
    def inverse(self) -> Array:
        """That of the `directions`."""
        return np.linalg.inv(self.directions)

    def locate(self, offsets: Array, u: Array) -> tuple[Array, Array]:
        """The inverse of `place`: the points, and the logarithm of the Jacobian there."""
        shifts, spreads = self._shifts_and_spreads(u)
        points = ((self.inverse @ (offsets - self._conditional.centre).T - shifts) / spreads).T @ self.rotation
        log_volume = np.full(len(u), self._log_det) + np.log(spreads).sum(axis=0)
        if not self.learned:
            return points, log_volume
        mean, sd = self._noise_axis
        logits = self._logit(u)
        return np.column_stack([points, (logits - mean) / sd]), log_volume + self._noise_volume(logits)
