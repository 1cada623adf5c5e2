"""The posterior and the newest likelihood over one or two chosen weights, with the rest integrated out."""

import math
from dataclasses import replace

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.factors import triangle_of
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.posterior import Joint, Likelihood
from bayescope.inference.quadrature import QuadratureRule

_LOG_2PI = math.log(2 * math.pi)
_SHARED_DENSITY = 0.85  # nodes to an sd; fewer than a posterior needs, since errors cancel in a ratio
_MOST_SHARPENING = 4  # of the precision of ln τ, by a step whose two sides share their nodes


def lower_root(rows: Array) -> Array:
    """L with L Lᵀ = rows rowsᵀ and a positive diagonal, even where the distribution is thinner than rounding."""
    upper = triangle_of(rows.T)
    root: Array = upper.T * np.where(upper.diagonal() < 0, -1.0, 1.0)
    root[-1, -1] = max(root[-1, -1], 1e-15 * abs(root[-1, 0]))
    return root


class GaussianJoint(Joint):
    """The distribution of θ = axes @ weights, for (D, M) axes. Points θ come as a (D, P) array."""

    def __init__(self, grid: NoiseGrid, axes: Array) -> None:
        self.grid = grid
        self.normal = grid.noise_prior is None
        conditional = grid.conditional
        # `centre` and the lower-triangular `root` describe the Gaussian at a typical noise level.
        self.typical = grid.typical
        shift, variances = conditional.shifts_and_variances(self.typical)
        along = axes @ conditional.factor
        self.centre: Array = axes @ conditional.centre + along @ shift[0]
        self.root = lower_root(along * np.sqrt(variances))
        self._inverse = np.linalg.inv(self.root)
        self._whitened = self._inverse @ along
        self._typical_shift = shift
        self._typical_variances = variances

    def component(self, u: Array) -> tuple[Array, Array]:
        """The mean and a square root of the covariance at one log precision."""
        if u[0] == self.typical[0]:
            return self.centre, self.root
        shift, variances = self.grid.conditional.shifts_and_variances(u)
        root = self.root @ lower_root(self._whitened * np.sqrt(variances))
        return self.centre + self.root @ self._whitened @ (shift - self._typical_shift)[0], root

    def standardise(self, theta: Array) -> Array:
        """z, for θ = centre + root @ z."""
        z: Array = self._inverse @ (theta - self.centre[:, None])
        return z

    def _terms(self, u: Array, log_weights: Array) -> Array:
        """Each component's exponent is linear in (z zᵀ, z, 1). These are its coefficients, a row per node."""
        shifts, variances = self.grid.conditional.shifts_and_variances(u)
        means = (shifts - self._typical_shift) @ self._whitened.T
        # The determinant as a sum of squared minors (Cauchy–Binet) stays positive however thin a component is.
        covariances = variances @ self._products
        if len(self.centre) == 1:
            volumes = covariances[:, 0]
            precisions = 1 / covariances
        else:
            volumes = ((variances @ self._minors) * variances).sum(axis=1) / 2
            precisions = covariances[:, ::-1] * [1, -1, -1, 1] / volumes[:, None]
        pulls = (precisions.reshape(*means.shape, -1) @ means[..., None])[..., 0]
        heights = log_weights - (np.log(volumes) + len(self.centre) * _LOG_2PI + (pulls * means).sum(axis=1)) / 2
        return np.concatenate([precisions / -2, pulls, heights[:, None]], axis=1)

    @cached_property
    def _products(self) -> Array:
        return np.asarray((self._whitened[:, None] * self._whitened).reshape(-1, self._whitened.shape[1]).T)

    @cached_property
    def _minors(self) -> Array:
        outer = self._whitened[0][:, None] * self._whitened[1]
        return np.asarray((outer - outer.T) ** 2)

    @cached_property
    def _own_terms(self) -> Array:
        return self._terms(self.grid.log_precisions, np.log(np.maximum(self.grid.weights, 1e-300)))

    def standard_log_density(self, z: Array, nodes: QuadratureRule | None = None) -> Array:
        """ln p(z), for θ = centre + root @ z. `nodes` replaces the posterior's own nodes and log weights."""
        powers = np.concatenate([(z[:, None] * z).reshape(-1, z.shape[1]), z, np.ones((1, z.shape[1]))])
        exponents = (self._terms(*nodes) if nodes else self._own_terms) @ powers
        top: Array = exponents.max(axis=0)
        exponents -= top
        shares = np.exp(np.maximum(exponents, -80.0, dtype=np.float32 if self.grid.coarse else float))
        return np.asarray(top + np.log(shares.sum(axis=0)))

    def weights_at(self, theta: Array) -> Array:
        """The most probable weights that have the given θ."""
        conditional = self.grid.conditional
        z = self.standardise(theta[:, None])[:, 0]
        weights: Array = conditional.centre + conditional.factor @ (
            self._typical_shift[0] + self._typical_variances[0] * (z @ self._whitened)
        )
        return weights


class GaussianLikelihood(Likelihood):
    """p(new y | θ, earlier y): what multiplies the marginal before a step to give the one after it.

    It is the ratio of the joint densities p(θ, y) after and before the step.
    """

    def __init__(self, before: GaussianJoint, after: GaussianJoint) -> None:
        self.before = before
        self.after: GaussianJoint = after

    @property
    def noise_sharpness(self) -> float:
        return float(self.after.grid.curvature)

    def log_value(self, theta: Array) -> Array:
        sides = self.before, self.after
        points = [side.standardise(theta) for side in sides]
        spans = [_widened(side.grid, z) for side, z in zip(sides, points, strict=True)]
        if self._apart:
            nodes = [side.grid.nodes_over(*span) for side, span in zip(sides, spans, strict=True)]
        else:
            # On shared nodes the ratio is an average of each node's likelihood, and grid errors cancel.
            u, log_weights = self.after.grid.rule(
                min(low for low, _ in spans), max(high for _, high in spans), _SHARED_DENSITY
            )
            nodes = [QuadratureRule(u, log_weights + side.grid.conditional.log_joint(u)) for side in sides]
        before, after = (
            side.standard_log_density(z, own) - np.log(side.root.diagonal()).sum()
            for side, z, own in zip(sides, points, nodes, strict=True)
        )
        return np.asarray(after - before)

    @property
    def _apart(self) -> bool:
        """Whether the step sharpens the noise posterior so much that one grid cannot serve both sides."""
        return bool(self.after.grid.curvature > _MOST_SHARPENING * (self.before.grid.curvature + 1))

    def quadratic(self, centre: Array, scale: Array) -> tuple[Array, Array]:
        """H and g with ln likelihood ≈ −aᵀH a / 2 + gᵀa, for θ = centre + scale · a. Exact for known noise."""
        u = self.after.typical

        def natural(side: GaussianJoint) -> tuple[Array, Array]:
            mean, root = side.component(u)
            inverse = np.linalg.inv(root / scale[:, None])
            precision = inverse.T @ inverse
            return precision, precision @ ((mean - centre) / scale)

        precision_before, pull_before = natural(self.before)
        precision_after, pull_after = natural(self.after)
        return precision_after - precision_before, pull_after - pull_before


def rows_over(rows: Array, spans: Array) -> Array:
    """Pseudo-observations that put each of `rows @ weights` at the middle of its span, with that width as its sd."""
    return np.asarray(np.column_stack([rows, spans.mean(axis=1)]) / np.ptp(spans, axis=1)[:, None])


def anchored(grid: NoiseGrid, rows: Array, spans: Array) -> NoiseGrid:
    """Times a factor that depends on θ alone. That cancels in a likelihood, and can make both its sides proper."""
    conditional = grid.conditional
    prior = replace(conditional.prior, rows=np.vstack([conditional.prior.rows, rows_over(rows, spans)]))
    return NoiseGrid(Conditional(conditional.statistics, prior, conditional.noise), grid.coarse)


def _widened(grid: NoiseGrid, z: Array) -> tuple[Array, Array]:
    """The range of ln τ that matters at points z, given that weights far from the fit imply large noise."""
    low, high = grid.span
    if not grid.noise_prior:
        return low, high
    shift = math.log1p(float((z**2).sum(axis=0).max()) / max(2 * float(grid.curvature), 1.0))
    return np.maximum(low - shift, grid.noise_prior.support[0]), high
