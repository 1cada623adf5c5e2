"""Predictions of a new observation that stay exact for a gross outlier.

A grid's nodes cover the bulk of the posterior of u = ln τ, but an outlier is likeliest under far more noise.
So its p(y) = ∫ p(y | u) p(u | earlier points) du is taken on nodes of its own, where that product has its mass.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array
from bayescope.inference.gaussian.conditional import LOWEST_REFERENCE
from bayescope.inference.gaussian.grid import FINE_DEPTH, SOUGHT_BELOW, NoiseGrid
from bayescope.inference.mixture import NEGLIGIBLE_SHARE, Mixture, beyond_nodes
from bayescope.inference.quadrature import find_mass, log_sum_exp

Source = Callable[[Array], tuple[NoiseGrid, Array]]
"""From the flat indices of P predictions to the fine grid behind them, single or stacked, and their (P, M) features."""
_LogKernel = Callable[[Array, Array], Array]
"""From standard scores and sds to the logarithm of a normal density or probability."""

_COARSE_SHARE = 3e-4  # of a point's density, from the noisiest node, that a picture can overlook
_SMALL_TAIL = 1e-3  # a greater probability keeps its digits on the nodes of the bulk
_WEIGHTS_AT_ONCE = 2**12  # outliers times weights; each takes some hundreds of nodes
_FARTHEST = 1e100  # in sds, so that the square is finite


def _log_density(scores: Array, sds: Array) -> Array:
    return np.asarray(-(scores * scores + np.log(2 * np.pi)) / 2 - np.log(sds))


def _log_cdf(scores: Array, _: Array) -> Array:
    from scipy.special import log_ndtr

    return np.asarray(log_ndtr(scores))


def _log_average(grid: NoiseGrid, features: Array, y: Array, weight: Array, kernel: _LogKernel) -> Array:
    """ln of a kernel's mean over the posterior of the noise, for each of P points."""
    conditional = grid.conditional
    along = (features[:, None] @ conditional.factor).swapaxes(-2, -1)
    errors = y - (features * conditional.centre).sum(axis=-1)
    rest = grid.unexplained(features)

    def log_integrand(u: Array) -> Array:
        shifts, variances = conditional.shifts_and_variances(u)
        total = (variances @ along**2)[..., 0] + np.exp(-u) / weight[:, None]
        sds = np.sqrt(total if rest is None else total + rest[:, None])
        scores = np.clip((errors[:, None] - (shifts @ along)[..., 0]) / sds, -_FARTHEST, _FARTHEST)
        return np.asarray(conditional.log_joint(u) + kernel(scores, sds))

    low, high = grid.sought
    implied = -2 * np.log(np.abs(errors) + 1 / _FARTHEST) - np.log(weight)
    floor = max(grid.support[0], LOWEST_REFERENCE)
    low = np.minimum(low, np.maximum(implied - SOUGHT_BELOW, floor))
    with np.errstate(over="ignore"):
        span = find_mass(log_integrand, low, np.broadcast_to(high, low.shape), grid.curvature + 1 / 2, FINE_DEPTH)
        u, log_weights = grid.rule(*span)
        return np.asarray(log_sum_exp(log_weights + log_integrand(u)) - grid.log_evidence)


@dataclass(frozen=True, eq=False)
class ObservationMixture(Mixture):
    """New observations under learned noise. The density and the lower tail keep their digits however far out.

    Attributes
    ----------
    source : Source
    size : int
        The number of weights.
    weight : array
        What each observation's noise precision is multiplied by.
    negligible : array
        The share of a density that may come from the noisiest node.
    sparse : array
        Whether the nodes are too far apart for any point.
    determined : array
        Whether there is a prediction at all.
    """

    source: Source
    size: int
    weight: Array
    negligible: Array
    sparse: Array
    determined: Array

    def _on_nodes(self, values: ArrayLike) -> tuple[Array, Array]:
        """The mixture's own log densities, and which of them the nodes do not reach."""
        terms = self.log_terms(values)
        logs = np.asarray(log_sum_exp(terms))
        errors = np.asarray(values) - self.means[..., 0]
        beyond = beyond_nodes(np.exp(terms[..., 0] - logs), errors, self.variances[..., 0], self.negligible)
        return logs, (beyond | self.sparse) & self.determined & np.isfinite(errors)

    def _afresh(self, values: ArrayLike, chosen: Array, kernel: _LogKernel) -> Array:
        shape = self.means.shape[:-1]
        indices = np.arange(np.prod(shape)).reshape(shape)
        indices, y, weight = (np.broadcast_to(part, chosen.shape)[chosen] for part in (indices, values, self.weight))
        length = max(_WEIGHTS_AT_ONCE // self.size, 1)
        runs = (slice(start, start + length) for start in range(0, len(y), length))
        return np.concatenate([_log_average(*self.source(indices[run]), y[run], weight[run], kernel) for run in runs])

    def log_density(self, values: ArrayLike) -> Array:
        logs, beyond = self._on_nodes(values)
        if beyond.any():
            logs[beyond] = self._afresh(values, beyond, _log_density)
        return logs

    def cdf(self, values: ArrayLike) -> Array:
        shares = super().cdf(values)
        if (small := shares < _SMALL_TAIL).any():
            _, beyond = self._on_nodes(values)
            if (chosen := small & beyond).any():
                shares[chosen] = np.exp(self._afresh(values, chosen, _log_cdf))
        return shares


def observation_of(grid: NoiseGrid, function: Mixture, weight: Array | float, source: Source) -> Mixture:
    """As `grid.with_noise`, and exact for outliers. `source` is called only when there is one."""
    mixture = grid.with_noise(function, weight)
    if not grid.noise_prior:
        return mixture
    conditional = grid.conditional
    # Nodes that reach the end of the prior's range leave nothing out, whatever comes from the last.
    negligible = np.where(grid.span[0] > grid.support[0], _COARSE_SHARE if grid.coarse else NEGLIGIBLE_SHARE, 1.0)
    return ObservationMixture(
        mixture.weights,
        mixture.means,
        mixture.variances,
        source,
        conditional.size,
        np.asarray(weight),
        negligible[..., None],
        grid.sparse[..., None],
        conditional.determined[..., None],
    )


def pick(grid: NoiseGrid, features: Array, indices: Array) -> tuple[NoiseGrid, Array]:
    """A `Source`, once given one posterior and (P, M) features, or a stack of P posteriors and a row for each."""
    return grid.fine_at(indices), features[indices]
