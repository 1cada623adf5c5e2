"""The evidence of fixed points under Gaussian noise, for many lengths, sds and noises of a Gaussian process.

At one length, let the process have the covariance sd² U diag(s) Uᵀ at the points. Along U the points are then
independent, with the variances sd² s + σ², and across U they have σ². So each sd and noise costs O(M).
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.kernels import KERNELS
from bayescope.inference.bases.process import GaussianProcess
from bayescope.inference.families.noise import NoisePrior
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.observations import Observations, first_input
from bayescope.inference.pooling import pools_of
from bayescope.inference.quadrature import find_mass, log_sum_exp, quadrature

LOWEST = -1e300
"""Stands for a log evidence of minus infinity, with which a search could not reckon."""
_MOST_POOLS = 1024
_FEW_POOLS = 64
"""With no more than this beyond a kernel's `base_count`, the covariance at the points is the quicker to factor."""
_ROUNDING = 1e-14
_ROWS_AT_ONCE = 2**16
_DEPTH = 12.0
_NODE_DENSITY = 1.5
_MOST_NODES = 96
_NOISE_REACH = 40.0
"""How far ln τ is sought below that for the spread of y, under a prior without a lower end."""


class Spectra(NamedTuple):
    """The points at each of L lengths. Their C columns are the other features, and then y.

    Attributes
    ----------
    variances : (L, M) array
        s.
    products : (L, M, C²) array
        Those of the columns along each direction of U.
    rest : (L, C²) array
        The sum of those across U.
    """

    variances: Array
    products: Array
    rest: Array


class ProcessEvidence:
    """Points at the same x are pooled, as are close ones if there are very many. Faded ones count in part.

    Parameters
    ----------
    others : GaussianEngine
        The model without its process.
    process : GaussianProcess
        Gives the kernel and the domain.
    points : Observations
    """

    def __init__(self, others: GaussianEngine, process: GaussianProcess, points: Observations) -> None:
        self._process = process
        self._noise = others.noise
        _, shares, _ = others.fading.together(points.x)
        weights = shares if points.weight is None else shares * points.weight
        self._mass = float(shares.sum())
        log_weights = 0.0 if points.weight is None else float(shares @ np.log(points.weight))
        self._constant = others.prior.log_det + (log_weights - self._mass * math.log(2 * math.pi)) / 2
        # Sums of squares would lose the scatter of a y that lies far from 0.
        level = float(np.average(points.y, weights=weights))
        centred = points._replace(y=points.y - level, weight=weights)
        prior = others.prior.rows.copy()
        prior[:, -1] -= prior[:, :-1] @ others.basis.constant * level
        self._prior = (prior.T @ prior).ravel()
        self._pool(others, centred, weights)
        self._typical = -math.log(float(np.average(centred.y**2, weights=weights)) or process.sd**2)

    def _pool(self, others: GaussianEngine, points: Observations, weights: Array) -> None:
        pools = pools_of(first_input(points.x), weights, _MOST_POOLS)
        width = others.basis.size + 1
        sums = np.zeros((len(pools.x), width))
        squares = np.zeros((width, width))
        for start in range(0, len(weights), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            rows = others.rows(points.pick(part))
            squares += rows.T @ rows
            for column, values in enumerate(rows.T * np.sqrt(weights[part])):
                sums[:, column] += np.bincount(pools.members[part], values, len(pools.x))
        self._x = pools.x
        self._few = len(pools.x) <= _FEW_POOLS + KERNELS[self._process.kernel].base_count
        self._roots = np.sqrt(pools.weight)[:, None]
        self._columns = sums / np.maximum(self._roots, 1e-150)
        self._squares = squares.ravel()

    def seconds(self, lengths: int) -> float:
        """Roughly how long the `spectra` of so many lengths take."""
        count = len(self._x)
        return lengths * (2e-5 + 1.5e-7 * count**2 if self._few else 5e-3)

    def _through_features(self, length: float) -> tuple[Array, Array]:
        """s, and the columns along U, from the eigenvectors V of ΦᵀΦ: U = Φ V / √s."""
        features = self._roots * replace(self._process, length=length, sd=1.0, intercept=False).features(self._x)
        variances, vectors = np.linalg.eigh(features.T @ features)
        kept = variances > _ROUNDING * variances[-1]
        return variances[kept], (vectors[:, kept] / np.sqrt(variances[kept])).T @ (features.T @ self._columns)

    def spectra(self, lengths: Array) -> Spectra:
        """The points, taken apart at each of these lengths."""
        if self._few:
            distances = np.abs(self._x[:, None] - self._x) / lengths[:, None, None]
            correlations = KERNELS[self._process.kernel].correlation(distances)
            variances, directions = np.linalg.eigh(self._roots * correlations * self._roots.T)
            along = directions.swapaxes(1, 2) @ self._columns
        else:
            variances = np.zeros((len(lengths), self._process.most))
            along = np.zeros((*variances.shape, self._columns.shape[1]))
            for number, length in enumerate(lengths):
                own_variances, own_along = self._through_features(length)
                variances[number, : len(own_along)] = own_variances
                along[number, : len(own_along)] = own_along
            used = variances.any(axis=0)
            variances = variances[:, used]
            along = along[:, used]
        products = (along[..., None] * along[..., None, :]).reshape(*variances.shape, -1)
        return Spectra(np.maximum(variances, 0.0), products, self._squares - products.sum(axis=1))

    def given(self, spectra: Spectra, sds: Array, u: Array) -> Array:
        """The (L, K) log evidence, at K pairs of an sd and a known ln τ. Either may be one for all."""
        precision = np.exp(u)
        shrinkage = 1 / (1 + (precision * sds**2)[:, None] * spectra.variances[:, None, :])
        gram = precision[:, None] * (shrinkage @ spectra.products + spectra.rest[:, None, :]) + self._prior
        width = self._columns.shape[1]
        gram = gram.reshape(*gram.shape[:2], width, width)
        # The misfit is the Schur complement of the weights, and so a ratio of determinants.
        with np.errstate(all="ignore"):
            _, volume = np.linalg.slogdet(gram[..., :-1, :-1])
            _, whole = np.linalg.slogdet(gram)
            twice = self._mass * u + np.log(shrinkage).sum(axis=-1) - volume - np.exp(whole - volume)
        return np.where(np.isfinite(twice), self._constant + twice / 2, -np.inf)

    def at(self, spectra: Spectra, sd: float) -> float:
        """The log evidence at the one length of the spectra, under the model's own noise."""
        noise = self._noise
        sds = np.array([sd])
        if not isinstance(noise, NoisePrior):
            return float(self.given(spectra, sds, np.log([noise])).item())

        def log_joint(u: Array) -> Array:
            return np.asarray(np.maximum(self.given(spectra, sds, u)[0] + noise.log_density(u), LOWEST))

        low, high = noise.support
        if math.isinf(low):
            low = min(self._typical, high) - _NOISE_REACH
        curvature = np.array((self._mass + noise.pseudo_data.points) / 2)
        span = find_mass(log_joint, np.array(low), np.array(high), curvature, _DEPTH)
        u, log_weights = quadrature(*span, curvature, _NODE_DENSITY, _MOST_NODES)
        return float(log_sum_exp(log_joint(u) + log_weights))
