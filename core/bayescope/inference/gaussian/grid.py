"""The posterior over weights and noise: Gaussians, mixed over a grid of noise precisions."""

import math
from functools import cached_property

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.families.noise import NoisePrior
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.mixture import Mixture
from bayescope.inference.quadrature import find_mass, log_sum_exp, quadrature


class NoiseGrid:
    """Weights here are those of the basis's features. Arrays have a leading axis if the summary has.

    A `coarse` posterior has only as many nodes as a picture needs. Known noise is a grid of one node.
    """

    def __init__(self, conditional: Conditional, coarse: bool = False) -> None:
        self.conditional, self.coarse = conditional, coarse
        self.noise_prior = conditional.noise if isinstance(conditional.noise, NoisePrior) else None

    @cached_property
    def tail(self) -> Array:
        """E[σᵖ] is a meaningful number for p below this."""
        prior_tail = self.noise_prior.tail if self.noise_prior else math.inf
        return np.asarray(prior_tail + self.conditional.statistics.mass - self.conditional.prior.flat)

    @cached_property
    def noise_learned(self) -> Array:
        """False while a vague prior's noise posterior reflects only the ends of its range."""
        given = self.conditional
        if not (self.noise_prior and self.noise_prior.vague):
            return given.determined | True
        return np.asarray((given.statistics.count > (given.from_data > 1e-18).sum(axis=-1)) & (self.tail > 0))

    @cached_property
    def curvature(self) -> Array:
        points = self.noise_prior.pseudo_data[0] if self.noise_prior else 0.0
        return np.asarray((self.conditional.statistics.mass + points) / 2)

    @cached_property
    def span(self) -> tuple[Array, Array]:
        """The range of u = ln τ that holds the mass."""
        reference = self.conditional.reference
        if not self.noise_prior:
            return reference, reference
        low, high = self.noise_prior.support
        ends = np.maximum(low, reference - 100), np.minimum(high, reference + 300)
        if self.coarse:
            return find_mass(
                self.conditional.log_joint,
                *self._likely(*ends),
                self.curvature,
                7.0,
                probes=49 if reference.ndim else 129,
            )
        # Variances weigh each node by 1 / τ, so where they exist the grid must cover that product too.
        return find_mass(self.conditional.log_joint, *ends, self.curvature, 30.0, 1.0 * (self.tail > 2))

    def _likely(self, low: Array, high: Array) -> tuple[Array, Array]:
        """A closer range to search, where a vague prior leaves the noise to the residuals alone."""
        given = self.conditional
        free = given.statistics.mass - given.size
        if low.ndim or not (self.noise_prior and self.noise_prior.vague and free > 4 and given.residual > 0):
            return low, high
        # The precision then has nearly a Gamma posterior, unless the weights' prior is strong or at odds with the data.
        centre, reach = given.reference + math.log(free / given.residual), 7 / math.sqrt(free / 2)
        weak = (
            given.from_prior.max() < 0.5 * math.exp(min(float(centre - given.reference), 0.0))
            and given.misfit - given.residual < free
        )
        return (
            (centre - reach, centre + reach) if weak and low < centre - reach and centre + reach < high else (low, high)
        )

    def rule(self, low: Array, high: Array, coarse_density: float = 1.3) -> tuple[Array, Array]:
        """Nodes u, and their log weights for an integral over u."""
        if not self.noise_prior:
            return self.conditional.reference[..., None], np.zeros(1)
        density, most = (coarse_density, 32 if low.ndim else 96) if self.coarse else (2.8, 384)
        return quadrature(low, high, self.curvature, density, most)

    def nodes_over(self, low: Array, high: Array) -> tuple[Array, Array]:
        """Nodes u, and the share of p(y) at each as a logarithm."""
        u, log_weights = self.rule(low, high)
        return u, log_weights + self.conditional.log_joint(u)

    @cached_property
    def _nodes(self) -> tuple[Array, Array]:
        return self.nodes_over(*self.span)

    @cached_property
    def log_evidence(self) -> Array:
        """ln p(y). It means nothing under a flat prior."""
        return log_sum_exp(self._nodes[1])

    @cached_property
    def weights(self) -> Array:
        if not self.noise_prior:
            return np.ones(1)
        shares: Array = np.exp(self._nodes[1] - self._nodes[1].max(axis=-1, keepdims=True))
        return np.asarray(shares / shares.sum(axis=-1, keepdims=True))

    @cached_property
    def log_precisions(self) -> Array:
        return self._nodes[0] if self.noise_prior else self.conditional.reference[..., None]

    @cached_property
    def typical(self) -> Array:
        """The mean of ln τ, as an array of one node."""
        return np.asarray((self.weights * self.log_precisions).sum(axis=-1, keepdims=True))

    @cached_property
    def components(self) -> tuple[Array, Array]:
        """The shifts and variances at the nodes."""
        return self.conditional.given(self.log_precisions)

    def project(self, rows: Array) -> Mixture:
        """The distribution of `rows @ weights`, for (P, M) rows."""
        along, means = rows @ self.conditional.factor, rows @ self.conditional.centre[..., None]
        if not self.noise_prior:
            return Mixture(self.weights, means, (along * along).sum(axis=-1, keepdims=True))
        shifts, variances = (part.swapaxes(-2, -1) for part in self.components)
        means = means + along @ shifts
        return Mixture(self.weights[..., None, :], means, along**2 @ variances)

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
        flat = (self.conditional.from_prior < 1e-24)[..., None, :] & (along > 1e-9 * along.max(-1, keepdims=True))
        return np.asarray(flat.any(axis=-1) & (self.tail <= 2)[..., None] & (self.conditional.prior.flat > 0))

    def information(self, rows: Array) -> Array:
        """What an observation with these features is expected to teach about the weights, given the noise, in nats."""
        with np.errstate(divide="ignore"):
            log_signal = np.log(self.project(rows).variances) + self.log_precisions
        gain: Array = np.logaddexp(0.0, log_signal) @ self.weights / 2
        return gain

    @cached_property
    def noise_table(self) -> tuple[Array, Array, Array]:
        """A fine, even grid of u = ln τ, with the density and the distribution function on it."""
        steps = 96 if self.coarse else 4096
        u = self.span[0] + (self.span[1] - self.span[0]) / steps * np.arange(steps + 1)
        joint = self.conditional.log_joint(u)
        density = np.exp(joint - joint.max())
        below = np.concatenate([[0.0], np.cumsum((density[1:] + density[:-1]) / 2 * (u[1] - u[0]))])
        return u, density / below[-1], below / below[-1]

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
        given, noise_sd = self.conditional, self.noise_sd_at(uniforms)
        shifts, variances = given.given(-2 * np.log(noise_sd))
        return given.centre + (shifts + np.sqrt(variances) * (normals @ given.rotation.T)) @ given.factor.T, noise_sd
