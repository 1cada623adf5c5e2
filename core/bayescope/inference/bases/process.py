"""A Gaussian process as a basis."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import MAX_WEIGHTS, Basis, after_one, after_ones, check_size
from bayescope.inference.bases.kernels import KERNELS, kernel_named
from bayescope.inference.fields import checked_span, set_intercept, set_positive, set_whole

_LEAST_EIGENVALUE = 1e-11
"""As a share of the largest. Directions with less are left to `unexplained`."""
_FURTHEST = 1e3
"""In lengths. Nothing is correlated so far away, and no distance overflows."""
_WAVES = 48
_ROUNDING = 1e-12


class _Inducing(NamedTuple):
    """Places z, counted in lengths from the first, and U Λ^(−1/2) for their correlations U Λ Uᵀ."""

    places: Array
    whitening: Array


@lru_cache(maxsize=64)
def _inducing(kernel: str, lengths: float, count: int) -> _Inducing:
    places = np.linspace(0, lengths, count)
    values, vectors = np.linalg.eigh(KERNELS[kernel].correlation(np.abs(places[:, None] - places)))
    kept = np.flatnonzero(values > _LEAST_EIGENVALUE * values[-1])[::-1]
    # The k-th vector is a wave with k zeros. With a fixed sign it changes smoothly with the length, as samples do.
    signs = np.where(vectors[0, kept] < 0, -1.0, 1.0)
    return _Inducing(places, vectors[:, kept] * signs / np.sqrt(values[kept]))


@lru_cache(maxsize=4)
def _waves(kernel: str, seed: int, count: int) -> Array:
    """The (count, 3, waves) frequencies, phases and amplitudes of `count` functions with the kernel's covariance."""
    waves = np.empty((count, 3, _WAVES))
    for number in range(count):
        rng = np.random.default_rng([seed, number, 1])
        frequencies = KERNELS[kernel].frequencies(rng, _WAVES)
        waves[number] = frequencies, rng.uniform(0, 2 * np.pi, _WAVES), rng.rayleigh(_WAVES**-0.5, _WAVES)
    return waves


def shortest_length(kernel: str, domain: Span, most: int) -> float:
    """The least length for which so many weights can stand for the process over this range."""
    low, high = domain
    return kernel_named(kernel).least_density * (high - low) / most


@dataclass(frozen=True)
class GaussianProcess(Basis):
    """1, plus a Gaussian process with the covariance sd² k(|x − x′| / length).

    Its own weights are `latent`: standard normal whatever prior is stated, and not reported. Their features are
    sd k(x, z) U Λ^(−1/2), for inducing points z that lie evenly over the domain and k(z, z) = U Λ Uᵀ.

    Parameters
    ----------
    length, sd : float
        In the units of x, and in those of the function.
    domain : (float, float)
        Where the data lies. It predicts at any x.
    kernel : {"se", "matern52", "matern32"}
        k, as scikit-learn's `RBF` and `Matern` define it.
    intercept : bool
        Whether the constant is among the functions.
    most : int
        The most weights that the process may take.
    """

    length: float
    sd: float
    domain: Span
    kernel: str = "se"
    intercept: bool = True
    most: int = MAX_WEIGHTS - 1

    def __post_init__(self) -> None:
        for field in ("length", "sd"):
            set_positive(self, field)
            if not 1e-104 < getattr(self, field) < 1e104:
                raise ValueError(f"the {field} of a Gaussian process must lie between 1e-100 and 1e100")
        set_whole(self, "most", 2, "the number of weights that are left for the Gaussian process")
        set_intercept(self)
        check_size(self.most + self.intercept)
        object.__setattr__(self, "domain", checked_span(self.domain))
        if self.length < self.shortest_length:
            times = self.shortest_length / self.length
            raise ValueError(
                "the length is too short for the range of x: "
                f"the process would need more than the {self.most} weights that it may take. "
                f"Make it at least {math.ceil(100 * times) / 100:g} times as long, or fit a part of the range"
            )

    @property
    def shortest_length(self) -> float:
        """The least that its length could be."""
        return shortest_length(self.kernel, self.domain, self.most)

    @property
    def _lengths(self) -> float:
        low, high = self.domain
        return (high - low) / self.length

    @property
    def inducing_count(self) -> int:
        """How many inducing points it has."""
        kernel = KERNELS[self.kernel]
        return min(kernel.base_count + math.ceil(kernel.density * self._lengths), self.most)

    @cached_property
    def _inducing(self) -> _Inducing:
        return _inducing(self.kernel, self._lengths, self.inducing_count)

    @property
    def process(self) -> "GaussianProcess":
        return self

    @property
    def latent(self) -> int:
        return int(self._inducing.whitening.shape[1])

    def labels(self, variable: str) -> tuple[str, ...]:
        return after_one(self.intercept, ())

    def _in_lengths(self, x: Array) -> Array:
        return (x - self.domain[0]) / self.length

    def _unit_features(self, x: Array) -> Array:
        places, whitening = self._inducing
        near = np.clip(self._in_lengths(x), -_FURTHEST, places[-1] + _FURTHEST)
        return KERNELS[self.kernel].correlation(np.abs(near[:, None] - places)) @ whitening

    def features(self, x: Array) -> Array:
        return after_ones(self.sd * self._unit_features(x), self.intercept)

    def design(self, x: Array, origin: float | None = None) -> Array:
        return np.ones((len(x), int(self.intercept)))

    def unexplained(self, features: Array) -> Array:
        """sd² − φᵀφ. It also serves any basis that has this process, whose features end with those of the process."""
        own = features[..., -self.latent :]
        left = self.sd**2 - np.einsum("...i,...i->...", own, own)
        return np.where(left > _ROUNDING * self.sd**2, left, 0.0)

    def unexplained_draws(self, x: Array, seed: int, count: int) -> Array:
        """The (count, N) values of fixed draws from the part of the process that no weight accounts for.

        Each is a sum of random waves, less what the weights can give of it.
        """
        places, whitening = self._inducing
        both = np.append(places, self._in_lengths(x))[:, None] - places[-1] / 2  # they stretch about the middle
        values = np.empty((count, len(both)))
        for number, (frequencies, phases, amplitudes) in enumerate(_waves(self.kernel, seed, count)):
            values[number] = np.cos(frequencies * both + phases) @ amplitudes
        explained = values[:, : len(places)] @ whitening @ self._unit_features(x).T
        draws: Array = self.sd * (values[:, len(places) :] - explained)
        return draws

    @property
    def local(self) -> bool:
        return True

    @property
    def shortest_wave(self) -> float:
        return 2 * self.length / KERNELS[self.kernel].least_density
