"""Weighted nodes that stand for a posterior."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.families.smooth import SmoothFamily
from bayescope.inference.weighted.design import Block
from bayescope.inference.weighted.importance import effective_count

_SOFTNESS = 0.03
"""A gliding sample passes from one node to another while their log masses change by about this."""


@lru_cache(maxsize=256)
def _gumbels(seed: float, peak: int, count: int) -> Array:
    return np.random.default_rng([int(seed * 2**53), peak]).gumbel(size=count)


def _at_shares(masses: Array, shares: Array) -> Array:
    """The index of the node at each share of the way through the masses."""
    return np.searchsorted(np.cumsum(masses), shares).clip(max=len(masses) - 1)


def resampled(masses: Array, count: int) -> Array:
    """The indices of so many nodes that stand for equal shares of the masses: systematic resampling."""
    return _at_shares(masses, (np.arange(count) + 0.5) / count)


@dataclass(frozen=True, eq=False)
class Nodes:
    """K sets of weights, each with its noise and its mass.

    Attributes
    ----------
    centre : (M,) array
    offsets : (K, M) array
        From the centre. They are kept apart, since they may be far smaller than its rounding.
    u : (K,) array
        The logarithm of the noise precision.
    masses : (K,) array
        They add up to 1.
    peaks : tuple of slice
        The nodes that belong to each peak.
    effective : float
        The number of independent draws that would say as much.
    """

    centre: Array
    offsets: Array
    u: Array
    masses: Array
    peaks: tuple[slice, ...]
    effective: float

    @property
    def log_masses(self) -> Array:
        """Their logarithms, which are finite even for a node without mass."""
        return np.asarray(np.log(self.masses + 1e-300))

    @cached_property
    def mean_offset(self) -> Array:
        """The mean of the weights, less the centre."""
        return np.asarray(self.masses @ self.offsets)

    @cached_property
    def spread(self) -> Array:
        """(K, M) rows whose squares add up to the covariance."""
        return np.asarray((self.offsets - self.mean_offset) * np.sqrt(self.masses)[:, None])

    @cached_property
    def spare_normals(self) -> Array:
        """A standard normal number for each node, which is independent of it."""
        normals = np.random.default_rng(1).standard_normal(len(self.masses))
        normals -= self.masses @ normals
        return np.asarray(normals / np.sqrt(self.masses @ normals**2))

    def thinned(self, count: int) -> "Nodes":
        """At most so many nodes, with the same mean."""
        if len(self.masses) <= count:
            return self
        taken, times = np.unique(resampled(self.masses, count), return_counts=True)
        masses = times / count
        offsets = self.offsets[taken]
        offsets += self.mean_offset - masses @ offsets
        peaks = tuple(slice(*taken.searchsorted(peak.indices(len(self.masses))[:2])) for peak in self.peaks)
        return Nodes(self.centre, offsets, self.u[taken], masses, peaks, min(self.effective, effective_count(masses)))

    def drawn(self, uniforms: Array, gliding: bool) -> tuple[Array, Array]:
        """Weights and u from the posterior, for each uniform number.

        `gliding` samples each take the node whose log mass is greatest after fixed Gumbel noise is added. That is a
        fair draw, and stays with its node while the masses change a little, so it glides along with the node.
        """
        if not (gliding and len(uniforms)):
            taken = _at_shares(self.masses, uniforms)
            return self.centre + self.offsets[taken], self.u[taken]
        counts = [len(self.masses[peak]) for peak in self.peaks]
        noise = [
            np.concatenate([_gumbels(seed, peak, count) for peak, count in enumerate(counts)])
            for seed in uniforms.tolist()
        ]
        claims = self.log_masses + np.array(noise)
        shares = np.exp(np.maximum((claims - claims.max(axis=1, keepdims=True)) / _SOFTNESS, -100.0))
        shares /= shares.sum(axis=1, keepdims=True)
        return self.centre + shares @ self.offsets, shares @ self.u


def log_likelihoods(family: SmoothFamily, nodes: Nodes, point: Block) -> Array:
    """That of one point at each node, less the family's constant."""
    eta, y = family.recentred(point.features @ nodes.centre, point.y)
    return family.log_likelihood(nodes.offsets @ point.features[0] + eta, y, point.weight, nodes.u)
