"""Importance sampling: fixed nodes from a Student's t, weighed by the posterior over that."""

import math
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.quadrature import log_sum_exp
from bayescope.inference.weighted.lattice import stretched_draws, student_draws, student_log_density
from bayescope.inference.weighted.target import Target

_GOOD_SHARE = 0.6
"""A proposal is matched no further once this share of its nodes count."""
_LEAST_GAIN = 1.15
"""Nor once a round multiplies that share by less than this."""
_NODES_PER_DIMENSION = 3
"""Weights are softened until so many nodes count, before a covariance is taken from them."""
_JITTER = 1e-12  # of each variance, so that rounding cannot make a thin covariance indefinite
_SOFTENING = 0.7


class WeightedSample(NamedTuple):
    """(K, D) points of a frame that stand for its target.

    Attributes
    ----------
    masses : (K,) array
        They add up to 1.
    log_evidence : float
        The logarithm of the target's integral.
    effective : float
        The number of independent draws that would say as much.
    """

    points: Array
    masses: Array
    log_evidence: float
    effective: float

    @property
    def share(self) -> float:
        """That of the points which count."""
        return self.effective / len(self.masses)


def effective_count(masses: Array) -> float:
    """Kish's effective size of a sample with these weights."""
    return float(masses.sum() ** 2 / (masses @ masses))


class Proposal(NamedTuple):
    """A Student's t over a frame, with this centre and this lower-triangular root of its scale."""

    centre: Array
    root: Array

    @classmethod
    def standard(cls, dimensions: int) -> "Proposal":
        """That which the frame itself suggests."""
        return cls(np.zeros(dimensions), np.eye(dimensions))

    @property
    def _log_volume(self) -> float:
        return float(np.log(self.root.diagonal()).sum())

    def log_density(self, points: Array) -> Array:
        """At (K, D) points."""
        return student_log_density((points - self.centre) @ np.linalg.inv(self.root).T) - self._log_volume

    def log_ratios(self, target: Target, count: int, far: bool = False) -> tuple[Array, Array]:
        """So many nodes, and the logarithm of the target over this proposal at each.

        With `far`, some of the nodes follow the target's `heavy_axes`.
        """
        if far and len(target.heavy_axes):
            axes = np.linalg.solve(self.root, target.heavy_axes.T).T
            draws = stretched_draws(count, axes / np.linalg.norm(axes, axis=1, keepdims=True))
        else:
            draws = student_draws(count, len(self.centre))
        points = self.centre + draws.points @ self.root.T
        return points, target.log_density(points) - draws.log_density + self._log_volume

    def sample(self, target: Target, count: int, far: bool = False) -> WeightedSample:
        """So many weighted nodes. See `log_ratios`."""
        points, logs = self.log_ratios(target, count, far)
        total = float(log_sum_exp(logs))
        masses = np.exp(np.maximum(logs - logs.max(), -300.0))
        masses /= masses.sum()
        return WeightedSample(points, masses, total - math.log(count), effective_count(masses))

    def matched(self, sample: WeightedSample) -> "Proposal":
        """Moved towards the mean and the covariance of a sample, as far as that is to be trusted."""
        dimensions = len(self.centre)
        masses = sample.masses
        while effective_count(masses) < min(_NODES_PER_DIMENSION * dimensions, len(masses) / 8):
            masses = masses**_SOFTENING
        masses = masses / masses.sum()
        effective = effective_count(masses)
        trust = effective / (effective + dimensions * (1 + dimensions / 16))
        centre = masses @ sample.points
        centred = sample.points - centre
        covariance = trust * (centred.T * masses) @ centred + (1 - trust) * self.root @ self.root.T
        covariance *= 1 + _JITTER * np.eye(dimensions)
        return Proposal(centre, np.linalg.cholesky(covariance))


def adapted(target: Target, count: int, rounds: int) -> tuple[Proposal, WeightedSample]:
    """A proposal that is matched to the target in at most so many rounds of `count` nodes, and its sample."""
    proposal = Proposal.standard(target.frame.dimensions)
    sample = proposal.sample(target, count)
    for _ in range(rounds):
        if sample.share > _GOOD_SHARE:
            break
        before = sample
        proposal = proposal.matched(sample)
        sample = proposal.sample(target, count)
        if _GOOD_SHARE / 3 < sample.share < _LEAST_GAIN * before.share:
            break
    return proposal, sample
