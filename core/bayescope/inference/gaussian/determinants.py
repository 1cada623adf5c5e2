"""The evidence of many sets of points at once, from two polynomials in the noise precision τ.

Let the weights be standard normal, with features A and targets b. Then

    ln p(b | τ) = (mass · ln(τ / 2π) − ln D(τ) − τ Q(τ) / D(τ)) / 2

where D = det(I + τ AᵀA), and τQ is the same determinant for [b A] without the 1 for b. Both follow from the
bidiagonal form of [b A] by sums of positive terms, so nothing cancels. Their values at nodes that the sets share
are one matrix product.
"""

import math
from dataclasses import dataclass

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.families.noise import Noise, NoisePrior
from bayescope.inference.quadrature import find_mass, quadrature

_DEPTH = 30.0  # how far below its peak the log density is followed
_LEAST_DEPTH = 26.0  # what it must have reached at the outer nodes
_STEEPEST = 0.5  # of its fall from an outer node to the next
_DENSITY = 2.4  # nodes to an sd of the sharpest peak, over a range that is wider than any one set needs
_LEAST_CURVATURE = 2.0  # with few points, the factors of D bend the density as much
_NODES_STEP = 16
_MOST_NODES = 384
_SOUGHT_BELOW = 100  # in ln τ, from where the noise is as large as the data and the prior together
_SHARING_NODES = 4096  # consecutive sets
_PROBED = 48  # of those, by which the nodes are placed
_CACHED = 2**14  # values of the integrand computed at once
_LOWEST_EXPONENT = -600.0  # exp is slow where it underflows
_LEAST_LENGTH = 1e-140  # of a vector to reflect: the squares of shorter ones underflow


def polynomials(triangles: Array) -> Array:
    """The (2, M + 1, K) coefficients of D and Q, from the constant up, for (K, M + 1, M + 1) factors of [b A]."""
    rest = triangles.transpose(1, 2, 0).copy()
    width, _, count = rest.shape
    squares = [rest[0, 0] ** 2]
    rest = rest[:, 1:]
    while rest.size:
        squares.append(_reflect(rest))
        rest = rest[1:].swapaxes(0, 1)
    # The continuant from each entry of the bidiagonal on: Kᵢ = Kᵢ₊₁ + τ eᵢ² Kᵢ₊₂.
    nearer, further = np.zeros((2, width, count))
    nearer[0] = further[0] = 1.0
    for step, square in enumerate(squares[:0:-1]):
        degree = step // 2 + 1
        further[1 : degree + 1] = nearer[1 : degree + 1] + square * further[:degree]
        nearer, further = further, nearer
    return np.array([nearer, squares[0] * further])


def _reflect(matrices: Array) -> Array:
    """Reflect the rows below the first, as Householder's step that gathers the first row at its start does.

    Returns the first row's squared length. The matrices run along the last axis.
    """
    first = matrices[0]
    others = matrices[1:]
    square: Array = np.einsum("jk,jk->k", first, first)
    if len(first) > 1 and len(others):
        length = np.copysign(np.sqrt(square), first[0])
        first[0] += length
        along = np.einsum("ijk,jk->ik", others, first)
        along /= np.where(square > _LEAST_LENGTH**2, length * first[0], np.inf)
        others -= along[:, None] * first
    return square


@dataclass(frozen=True, eq=False)
class Determinants:
    """K sets of points, in which neighbours are alike.

    Attributes
    ----------
    coefficients : (2, M + 1, K) array
        From `polynomials`, for points that were divided by exp(`log_unit`).
    mass : (K,) array
    log_unit : float
    """

    coefficients: Array
    mass: Array
    log_unit: float

    def __getitem__(self, chosen: slice | Array) -> "Determinants":
        return Determinants(self.coefficients[..., chosen], self.mass[chosen], self.log_unit)

    def _powers(self, u: Array) -> Array:
        """The (2, nodes, M + 1) powers of τ that give D and τQ."""
        exponents = np.outer(u + 2 * self.log_unit, np.arange(self.coefficients.shape[1] + 1))
        powers = np.exp(np.maximum(exponents, _LOWEST_EXPONENT))
        return np.array([powers[:, :-1], powers[:, 1:]])

    def _deviance(self, powers: Array) -> Array:
        """ln D + τQ / D, with a row for each node."""
        volume, misfit = powers @ self.coefficients
        misfit /= volume
        misfit += np.log(volume, out=volume)
        return np.asarray(misfit)

    def log_likelihood(self, u: Array) -> Array:
        """ln p(b | τ) + mass · ln(2π) / 2, with a row for each u = ln τ."""
        return np.asarray((np.outer(u, self.mass) - self._deviance(self._powers(u))) / 2)

    def log_evidence(self, noise: Noise, highest: float) -> Array:
        """The same with the noise integrated out, or NaN where that would need u above `highest`."""
        evidence = np.full(len(self.mass), np.nan)
        if not isinstance(noise, NoisePrior):
            return self.log_likelihood(np.log([noise]))[0] if math.log(noise) <= highest else evidence
        points, squares = noise.pseudo_data
        largest = np.logaddexp(2 * self.log_unit + np.log1p(self.coefficients[1, 0].max()), np.log(squares))
        low, high = noise.support
        sought = max(low, -float(largest) - _SOUGHT_BELOW), min(high, highest)
        if not sought[0] < sought[1]:
            return evidence
        for start in range(0, len(evidence), _SHARING_NODES):
            chosen = slice(start, start + _SHARING_NODES)
            evidence[chosen] = self[chosen]._integrated(noise, sought)
        if highest < high:
            # The deviance never falls as τ rises, which bounds the density beyond.
            edge = np.array([highest])
            beyond = self.log_likelihood(edge)[0] + noise.log_density(edge) + (self.mass + points) * (high - edge) / 2
            evidence[~(beyond < evidence - _DEPTH)] = np.nan
        return evidence

    def _probed(self, highest: float) -> "Determinants":
        """A few of the sets, with those that call for the least and the greatest noise."""
        misfits = self.coefficients[1, 0], self._deviance(self._powers(np.array([highest])))[0]
        extremes = [pick(misfit) for misfit in misfits for pick in (np.argmin, np.argmax)]
        return self[np.union1d(np.linspace(0, len(self.mass) - 1, _PROBED).astype(int), extremes)]

    def _span(self, noise: NoisePrior, sought: Span, curvature: Array) -> tuple[Array, Array]:
        """The range of u that holds the mass of every set."""

        def envelope(u: Array) -> Array:
            joint = self.log_likelihood(u) + noise.log_density(u)[:, None]
            return np.asarray((joint - joint.max(axis=0)).max(axis=1))

        return find_mass(envelope, np.array(sought[0]), np.array(sought[1]), curvature, _DEPTH)

    def _integrated(self, noise: NoisePrior, sought: Span, thorough: bool = False) -> Array:
        """On nodes that suit a few of the sets. Any that those miss get a `thorough` turn, on many that suit all."""
        count = len(self.mass)
        curvature = np.asarray((self.mass.max() + noise.pseudo_data.points) / 2)
        low, high = (self if thorough else self._probed(sought[1]))._span(noise, sought, curvature)
        needed = _DENSITY * (high - low) * math.sqrt(max(float(curvature), _LEAST_CURVATURE))
        if count > 1 and needed > _MOST_NODES:
            halves = self[: count // 2], self[count // 2 :]
            return np.concatenate([half._integrated(noise, sought, thorough) for half in halves])
        nodes = _MOST_NODES if thorough else min(_MOST_NODES, _NODES_STEP * math.ceil(needed / _NODES_STEP))
        u, log_weights = quadrature(low, high, curvature, math.inf, nodes)
        evidence, (outer, inner) = self._summed(u, log_weights, noise.log_density(u))
        # Mass may lie against an end of the prior's range, if it does not pile up there too steeply for the nodes.
        resolved = np.equal([[low], [high]], np.transpose([sought])) & (inner - outer < _STEEPEST)
        missed = np.flatnonzero(((outer < _LEAST_DEPTH) & ~resolved).any(axis=0))
        if len(missed):
            evidence[missed] = np.nan if thorough else self[missed]._integrated(noise, sought, thorough=True)
        return evidence

    def _summed(self, u: Array, log_weights: Array, log_prior: Array) -> tuple[Array, Array]:
        """The log integrals, and how far below its peak each integrand is at the two outer nodes and the two next."""
        count = len(self.mass)
        middle = u[len(u) // 2]
        powers = self._powers(u)
        weights = np.exp(log_weights)
        linear = np.column_stack([u - middle, 2 * log_prior])
        factors = np.array([self.mass, np.ones(count)])
        evidence = self.mass * middle / 2
        depths = np.empty((2, 2, count))
        step = _CACHED // len(u)
        for start in range(0, count, step):
            chosen = slice(start, start + step)
            logs = linear @ factors[:, chosen]
            logs -= self[chosen]._deviance(powers)
            logs *= 0.5
            top = logs.max(axis=0)
            logs -= top
            depths[..., chosen] = -logs[np.array([[0, -1], [1, -2]])]
            np.maximum(logs, _LOWEST_EXPONENT, out=logs)
            evidence[chosen] += top + np.log(weights @ np.exp(logs, out=logs))
        return evidence, depths
