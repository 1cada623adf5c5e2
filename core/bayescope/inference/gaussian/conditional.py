"""The Gaussian posterior over the weights, as a function of the noise precision τ.

At a reference precision τ₀, stack the data's rows on the prior's and factor them:
[√τ₀ R; L] = [Q₁; Q₂] S, and Q₁ = U diag(c) Vᵀ. With s² = 1 − c² and t = τ / τ₀, the posterior
precision is Sᵀ V diag(t c² + s²) Vᵀ S. One factorisation so serves every τ, at O(M) each.
Every array may have a leading axis, to treat a series of statistics at once.
"""

import math

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.families.noise import Noise, NoisePrior
from bayescope.inference.gaussian.factors import triangle_of
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.inference.prior import Prior

LOWEST_REFERENCE = -600.0
"""The least ln τ₀. The noise variance 1 / τ must stay finite at all the nodes around it."""
_LOG_2PI = math.log(2 * math.pi)
_MOST_MISFIT = 1e6  # times what is expected at the true noise; rounding then costs the log density 1e-10 a point
_FURTHEST_BELOW = 200.0  # of ln τ₀ from the least-squares estimate; the noise is sought up to 300 above it
_MOST_IMBALANCE = 1e6  # of the data's precision over the prior's, at τ₀
_LEAST_PIVOT = 1e-14  # as a share of its column's length
_LEAST_LENGTH = 1e-150  # of a column: the squares of shorter ones underflow
_MOST_CONDITION = 1e13  # of a factor whose columns have length 1


class Conditional:
    """Given τ, the weights are `centre + factor @ (shift + √variance · z)` for standard normal z.

    Parameters
    ----------
    statistics : GaussianStatistics
    prior : Prior
    noise : float or NoisePrior
        A known τ, or its prior.

    Attributes
    ----------
    reference : array
        ln τ₀.
    centre : (M,) array
        The mean of the weights at τ₀.
    factor, rotation : (M, M) arrays
        S⁻¹V and Vᵀ.
    from_data, from_prior : (M,) arrays
        c² and s²: the shares of the precision at τ₀ in each direction. Known noise needs none, and has 0 and 1.
    tension : (M,) array
        The data's residuals at the centre, along U. They pull at the mean as τ leaves τ₀.
    misfit, residual : arrays
        Least sums of squares at τ₀: over the data and the prior, and, where τ is unknown, over the data alone.
    determined : bool array
        False where S is singular.
    """

    def __init__(self, statistics: GaussianStatistics, prior: Prior, noise: Noise) -> None:
        self.statistics = statistics
        self.prior = prior
        self.noise = noise
        self.size = prior.rows.shape[1] - 1
        if not isinstance(noise, NoisePrior):
            self._factorise(np.array(math.log(noise)))
            return
        self._factorise(_reference(statistics, prior, noise))
        # Under a prior at odds with the data the noise is far larger than the residuals say. The misfit
        # there would be lost in the rounding of the misfit at τ₀, so τ₀ moves down to it.
        expected = statistics.mass + noise.pseudo_data.points + 1
        lowest = max(noise.support[0], LOWEST_REFERENCE)
        while (too_high := (self.misfit > _MOST_MISFIT * expected) & (self.reference > lowest)).any():
            excess = np.where(too_high, self.misfit / expected, 1.0)
            self._factorise(np.where(too_high, np.maximum(self.reference - np.log(excess), lowest), self.reference))

    def _factorise(self, reference: Array) -> None:
        statistics = self.statistics
        prior = self.prior
        size = self.size
        unknown = isinstance(self.noise, NoisePrior)
        self.reference = reference
        data = statistics.triangle * np.exp(self.reference / 2)[..., None, None]
        stacked = np.concatenate([data, prior.rows + np.zeros((*data.shape[:-2], 1, 1))], -2)
        # Householder QR keeps small rows accurate only when the large ones come first.
        order = (-np.abs(stacked[..., :size]).max(axis=-1)).argsort(axis=-1, kind="stable")
        stacked = _reordered(stacked, order)
        if unknown:
            orthogonal, triangle = np.linalg.qr(stacked)
        else:
            triangle = triangle_of(stacked)
        signs = np.where(triangle.diagonal(0, -2, -1) < 0, -1.0, 1.0)
        triangle = triangle * signs[..., None]
        self.factor = self._invert(triangle[..., :size, :size])
        self.centre: Array = np.linalg.solve(self._root, triangle[..., :size, size:])[..., 0]
        self.misfit: Array = triangle[..., size, size] ** 2
        self.rotation = np.eye(size)
        self.from_data = np.zeros(self.centre.shape)
        self.from_prior = np.ones(self.centre.shape)
        self.tension = self.from_data
        self.residual = np.zeros(self.centre.shape[:-1])
        if unknown:
            orthogonal = _reordered(orthogonal, order.argsort(axis=-1))
            self._separate(orthogonal * signs[..., None, :], data[..., size, size])

    def _invert(self, root: Array) -> Array:
        """S⁻¹. Where a flat prior or rounding leaves S singular, `determined` is false and the identity stands in."""
        identity = np.eye(self.size)
        self.determined: Array = np.ones(root.shape[:-2], bool)
        if self.prior.flat or not root.diagonal(0, -2, -1).all():
            lengths = np.linalg.norm(root, axis=-2)
            self.determined = (root.diagonal(0, -2, -1) > _LEAST_PIVOT * lengths).all(axis=-1)
            self.determined &= self.statistics.count + self.prior.rows.any(axis=1).sum() >= self.size
            self.determined &= (lengths > _LEAST_LENGTH).all(axis=-1)
            root = np.where(self.determined[..., None, None], root, identity)
            self.determined &= np.abs(lengths[..., None] * np.linalg.inv(root)).max(axis=(-2, -1)) < _MOST_CONDITION
            root = np.where(self.determined[..., None, None], root, identity)
        self._root = root
        inverse: Array = np.linalg.inv(root)
        return inverse

    def _separate(self, orthogonal: Array, residual: Array) -> None:
        """Find the directions in which data and prior are both diagonal."""
        size = self.size
        left, cosines, self.rotation = np.linalg.svd(orthogonal[..., :size, :size])
        directions = self.rotation.swapaxes(-2, -1)
        self.factor = self.factor @ directions
        self.from_data = cosines**2
        self.from_prior = ((orthogonal[..., size + 1 :, :size] @ directions) ** 2).sum(axis=-2)
        leftover = orthogonal[..., size] * np.sqrt(self.misfit)[..., None]
        tension = (leftover[..., None, :size] @ left)[..., 0, :]
        # Data and prior pull equally hard at the optimum, which bounds the rounding in the data's pull.
        pull = self.from_prior * (leftover[..., size + 1 :] ** 2).sum(axis=-1, keepdims=True)
        bound = np.sqrt(pull) / np.maximum(cosines, 1e-100)
        self.tension = np.where(cosines > 0.5, np.clip(tension, -bound, bound), tension)
        self.residual = residual**2

    def shifts_and_variances(self, u: Array) -> tuple[Array, Array]:
        """The shifts and variances, each (K, M), at K values of u = ln τ."""
        t, variances = self._variances(u)
        return (t[..., None] - 1) * variances * (np.sqrt(self.from_data) * self.tension)[..., None, :], variances

    def _variances(self, u: Array) -> tuple[Array, Array]:
        t = np.exp(u - self.reference[..., None])
        # The nodes lie last in memory, since NumPy is slow along a short last axis.
        precisions = t[..., None, :] * self.from_data[..., None] + self.from_prior[..., None]
        return t, (1 / np.maximum(precisions, 1e-200)).swapaxes(-2, -1)

    def misfit_and_volume(self, u: Array) -> tuple[Array, Array]:
        """The least sum of squares over data and prior, and ln det of the covariance relative to τ₀."""
        t, variances = self._variances(u)
        slope = self.residual[..., None] + (variances @ self.tension[..., None] ** 2)[..., 0]
        floor = t * self.residual[..., None]
        return np.maximum(self.misfit[..., None] + (t - 1) * slope, floor), np.log(variances).sum(axis=-1)

    def log_joint(self, u: Array) -> Array:
        """ln p(y, u), with the weights integrated out; ln p(y) where the noise is known."""
        misfit, volume = self.misfit_and_volume(u)
        joint: Array = self._constant + (np.asarray(self.statistics.mass)[..., None] * u + volume - misfit) / 2
        return joint + self.noise.log_density(u) if isinstance(self.noise, NoisePrior) else joint

    @property
    def volume(self) -> Array:
        """ln det of the covariance at τ₀."""
        return np.asarray(-2 * np.log(self._root.diagonal(0, -2, -1)).sum(axis=-1))

    @cached_property
    def _constant(self) -> Array:
        data = (self.statistics.log_weights - self.statistics.mass * _LOG_2PI) / 2
        constant: Array = data + self.prior.log_det + self.volume / 2
        return constant[..., None]


def _reordered(rows: Array, order: Array) -> Array:
    reordered: Array = rows[order] if order.ndim == 1 else rows[np.arange(len(order))[:, None], order]
    return reordered


def _reference(statistics: GaussianStatistics, prior: Prior, noise: NoisePrior) -> Array:
    """ln τ₀: the least-squares estimate, but not so high that the prior's rows drown in rounding."""
    points, squares = noise.pseudo_data
    data, rows = ((part * part).sum(axis=-2)[..., :-1] for part in (statistics.triangle, prior.rows))
    # Columns that the data has hardly touched say nothing about the balance.
    touched = data > 1e-16 * data.max(axis=-1, keepdims=True)
    with np.errstate(all="ignore"):
        balance = (rows / data).max(axis=-1, initial=0.0, where=touched)
        least_squares = (points + statistics.mass) / (squares + statistics.triangle[..., -1, -1] ** 2)
        limit = np.where(balance > 0, _MOST_IMBALANCE * balance, np.nan)  # fmin passes over NaN
        estimate = np.log(np.fmin(least_squares, limit))
        if squares:
            # Such a prior may have no lower end, and a nearly flat prior on the weights would send τ₀ out of reach.
            estimate = np.maximum(estimate, np.log(least_squares) - _FURTHEST_BELOW)
    low, high = noise.support
    fallback = (low + high) / 2 if math.isfinite(low) else 0.0
    estimate = np.where(np.isfinite(estimate), estimate, fallback)
    return np.asarray(np.minimum(np.maximum(estimate, low), high))
