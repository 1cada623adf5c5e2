"""The posterior over weights and noise: Gaussians, mixed over a grid of noise precisions."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.families.noise import NoisePrior
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.mixture import Mixture
from bayescope.inference.quadrature import QuadratureRule, find_mass, log_sum_exp, nodes_needed, quadrature

# How far below its peak the log density is followed, and how many nodes there are to an sd of that peak.
FINE_DEPTH = 30.0
_COARSE_DEPTH = 7.0
_FINE_DENSITY = 2.8
_COARSE_DENSITY = 1.3
_MOST_FINE_NODES = 384
_MOST_COARSE_NODES = 96
_MOST_NODES_IN_SERIES = 32
_PROBES = 129
_PROBES_IN_SERIES = 49
_LIKELY_SDS = 7
_UNTOUCHED = 1e-18  # the data's share of the precision, in a direction that it says nothing of
_FLAT = 1e-24  # the prior's share, in a direction in which it is flat
_ORTHOGONAL = 1e-9  # a row's part along a direction, as a share of its greatest, that is only rounding
_LEAST_SPARE_MASS = 0.1
"""What faded points must count for, beyond what the weights take up, to say anything of the noise."""
# How far from the reference ln τ the mass is sought.
SOUGHT_BELOW = 100
_SOUGHT_ABOVE = 300


class NoiseTable(NamedTuple):
    """A fine, even grid of u = ln τ, with the density and the distribution function on it."""

    u: Array
    density: Array
    cdf: Array


class NoiseGrid:
    """The posterior as a mixture over the noise: p(w | y) = Σₖ p(uₖ | y) N(w | y, uₖ), for K nodes of u = ln τ.

    Known noise is a grid of one node.
    Weights here are those of the basis's features. Arrays have a leading axis if the statistics have.
    A `coarse` grid has only as many nodes as a picture needs. `unexplained` is that of the basis.
    """

    def __init__(
        self,
        conditional: Conditional,
        coarse: bool = False,
        unexplained: Callable[[Array], Array | None] = lambda _: None,
    ) -> None:
        self.unexplained = unexplained
        self.conditional = conditional
        self.coarse = coarse
        self.noise_prior = conditional.noise if isinstance(conditional.noise, NoisePrior) else None

    def fine_at(self, steps: Array) -> "NoiseGrid":
        """A fine grid for these steps of a series. A single posterior is the same at every step."""
        conditional = self.conditional
        if conditional.reference.ndim:
            conditional = Conditional(conditional.statistics[steps], conditional.prior, conditional.noise)
        elif not self.coarse:
            return self
        return NoiseGrid(conditional, unexplained=self.unexplained)

    @cached_property
    def tail(self) -> Array:
        """E[σᵖ] is a meaningful number for p below this."""
        prior_tail = self.noise_prior.tail if self.noise_prior else math.inf
        return np.asarray(prior_tail + self.conditional.statistics.mass - self.conditional.prior.flat)

    @cached_property
    def noise_learned(self) -> Array:
        """False while a vague prior's noise posterior reflects only the ends of its range."""
        conditional = self.conditional
        if not (self.noise_prior and self.noise_prior.vague):
            return np.ones(conditional.determined.shape, bool)
        learned = (conditional.statistics.count > (conditional.from_data > _UNTOUCHED).sum(axis=-1)) & (self.tail > 0)
        if conditional.statistics.latest is not None:
            # After a gap of many half-lives, the points before it are still counted but say nothing.
            learned &= conditional.statistics.mass > conditional.from_data.sum(axis=-1) + _LEAST_SPARE_MASS
        return np.asarray(learned)

    @cached_property
    def curvature(self) -> Array:
        """The most that the precision of u = ln τ can be: half the number of points."""
        points = self.noise_prior.pseudo_data.points if self.noise_prior else 0.0
        return np.asarray((self.conditional.statistics.mass + points) / 2)

    @property
    def support(self) -> tuple[float, float]:
        """The range of u = ln τ that the prior on the noise allows."""
        return self.noise_prior.support if self.noise_prior else (-math.inf, math.inf)

    @property
    def sought(self) -> tuple[Array, Array]:
        """The range of u = ln τ in which the mass is sought."""
        reference = self.conditional.reference
        low, high = self.support
        return np.maximum(low, reference - SOUGHT_BELOW), np.minimum(high, reference + _SOUGHT_ABOVE)

    @cached_property
    def span(self) -> tuple[Array, Array]:
        """The range of u = ln τ that holds the mass."""
        reference = self.conditional.reference
        if not self.noise_prior:
            return reference, reference
        ends = self.sought
        if self.coarse:
            probes = _PROBES_IN_SERIES if reference.ndim else _PROBES
            return find_mass(
                self.conditional.log_joint, *self._likely(*ends), self.curvature, _COARSE_DEPTH, probes=probes
            )
        # Variances weigh each node by 1 / τ, so where they exist the grid must cover that product too.
        tilt = np.where(self.tail > 2, 1.0, 0.0)
        return find_mass(self.conditional.log_joint, *ends, self.curvature, FINE_DEPTH, tilt)

    def _likely(self, low: Array, high: Array) -> tuple[Array, Array]:
        """A closer range to search, where a vague prior leaves the noise to the residuals alone."""
        conditional = self.conditional
        free = conditional.statistics.mass - conditional.size
        if low.ndim or not (self.noise_prior and self.noise_prior.vague and free > 4 and conditional.residual > 0):
            return low, high
        # The precision then has nearly a Gamma posterior, unless the weights' prior is strong or at odds with the data.
        centre = conditional.reference + math.log(free / conditional.residual)
        reach = _LIKELY_SDS / math.sqrt(free / 2)
        weak = conditional.from_prior.max() < 0.5 * math.exp(min(float(centre - conditional.reference), 0.0))
        agrees = conditional.misfit - conditional.residual < free
        if weak and agrees and low < centre - reach and centre + reach < high:
            return centre - reach, centre + reach
        return low, high

    def rule(self, low: Array, high: Array, coarse_density: float = _COARSE_DENSITY) -> QuadratureRule:
        """Nodes u, and their log weights for an integral over u."""
        if not self.noise_prior:
            return QuadratureRule(self.conditional.reference[..., None], np.zeros(1))
        if not self.coarse:
            return quadrature(low, high, self.curvature, _FINE_DENSITY, _MOST_FINE_NODES)
        most = _MOST_NODES_IN_SERIES if low.ndim else _MOST_COARSE_NODES
        return quadrature(low, high, self.curvature, coarse_density, most)

    @property
    def sparse(self) -> Array:
        """Where a coarse grid has too few nodes for its span, as in the first steps under a vague prior."""
        needed = nodes_needed(*self.span, self.curvature, _COARSE_DENSITY)
        return np.asarray(self.coarse & (needed > self.weights.shape[-1]))

    def nodes_over(self, low: Array, high: Array) -> QuadratureRule:
        """Nodes u, and the share of p(y) at each as a logarithm."""
        u, log_weights = self.rule(low, high)
        return QuadratureRule(u, log_weights + self.conditional.log_joint(u))

    @cached_property
    def _nodes(self) -> QuadratureRule:
        return self.nodes_over(*self.span)

    @cached_property
    def log_evidence(self) -> Array:
        """ln p(y). It means nothing under a flat prior."""
        return log_sum_exp(self._nodes.log_weights)

    @cached_property
    def weights(self) -> Array:
        """The posterior probability of each node."""
        if not self.noise_prior:
            return np.ones(1)
        logs = self._nodes.log_weights
        shares = np.exp(logs - logs.max(axis=-1, keepdims=True))
        return np.asarray(shares / shares.sum(axis=-1, keepdims=True))

    @cached_property
    def log_precisions(self) -> Array:
        """u = ln τ at each node."""
        return self._nodes.places if self.noise_prior else self.conditional.reference[..., None]

    @cached_property
    def typical(self) -> Array:
        """The mean of ln τ, as an array of one node."""
        return np.asarray((self.weights * self.log_precisions).sum(axis=-1, keepdims=True))

    @cached_property
    def components(self) -> tuple[Array, Array]:
        """The shifts and variances at the nodes."""
        return self.conditional.shifts_and_variances(self.log_precisions)

    def project(self, rows: Array) -> Mixture:
        """The distribution of `rows @ weights`, for (P, M) rows."""
        along = rows @ self.conditional.factor
        means = rows @ self.conditional.centre[..., None]
        if not self.noise_prior:
            return Mixture(self.weights, means, (along * along).sum(axis=-1, keepdims=True))
        shifts, variances = (part.swapaxes(-2, -1) for part in self.components)
        means = means + along @ shifts
        return Mixture(self.weights[..., None, :], means, along**2 @ variances)

    def function(self, features: Array) -> Mixture:
        """The distribution of the function: what the weights give at these features, and what they leave out."""
        explained = self.project(features)
        rest = self.unexplained(features)
        if rest is None:
            return explained
        return Mixture(explained.weights, explained.means, explained.variances + rest[..., None])

    def with_noise(self, function: Mixture, weight: Array | float = 1.0) -> Mixture:
        """The distribution of an observation of `function`, whose noise precision is multiplied by `weight`."""
        noise = np.exp(-self.log_precisions)[..., None, :] / np.asarray(weight)[..., None]
        return Mixture(function.weights, function.means, function.variances + noise)

    def covariance(self, rows: Array) -> Array:
        """The covariance of `rows @ weights`, for a single posterior."""
        shifts, variances = self.components
        along = rows @ self.conditional.factor
        spread = along @ (shifts - self.weights @ shifts).T * np.sqrt(self.weights)
        root = np.hstack([along * np.sqrt(self.weights @ variances), spread])
        covariance: Array = root @ root.T
        return covariance

    def unbounded(self, rows: Array) -> Array:
        """Which of `rows @ weights` have no finite variance, since they follow the noise's heavy tail."""
        along = np.abs(rows @ self.conditional.factor)
        flat = self.conditional.from_prior < _FLAT
        involved = along > _ORTHOGONAL * along.max(-1, keepdims=True)
        heavy_tailed = (self.tail <= 2) & (self.conditional.prior.flat > 0)
        return np.asarray((flat[..., None, :] & involved).any(axis=-1) & heavy_tailed[..., None])

    def information(self, features: Array, weight: Array | float) -> Array:
        """What an observation with these features is expected to teach of the function, given the noise, in nats."""
        with np.errstate(divide="ignore"):
            log_signal = np.log(self.function(features).variances * np.reshape(weight, (-1, 1))) + self.log_precisions
        gain: Array = np.logaddexp(0.0, log_signal) @ self.weights / 2
        return gain

    @cached_property
    def noise_table(self) -> NoiseTable:
        """The posterior of u = ln τ, for a single posterior."""
        steps = 96 if self.coarse else 4096
        low, high = self.span
        u = low + (high - low) / steps * np.arange(steps + 1)
        joint = self.conditional.log_joint(u)
        density = np.exp(joint - joint.max())
        below = np.concatenate([[0.0], np.cumsum((density[1:] + density[:-1]) / 2 * (u[1] - u[0]))])
        return NoiseTable(u, density / below[-1], below / below[-1])

    def noise_sd_at(self, shares: Array) -> Array:
        """Quantiles of the noise standard deviation σ."""
        if not self.noise_prior:
            return np.full_like(shares, np.exp(-self.conditional.reference / 2))
        u, _, below = self.noise_table
        quantiles: Array = np.exp(-np.interp(1 - shares, below, u) / 2)
        return quantiles

    def transform(self, normals: Array, uniforms: Array) -> tuple[Array, Array]:
        """Map (n, M) standard normals and n uniforms to joint samples of the weights and the noise sd.

        The map is smooth in the data and the prior, so that fixed draws glide as those change.
        """
        conditional = self.conditional
        noise_sd = self.noise_sd_at(uniforms)
        shifts, variances = conditional.shifts_and_variances(-2 * np.log(noise_sd))
        return conditional.centre + (
            shifts + np.sqrt(variances) * (normals @ conditional.rotation.T)
        ) @ conditional.factor.T, noise_sd
