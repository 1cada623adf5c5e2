"""Distributions of single numbers, from their values at weighted nodes."""

import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, every
from bayescope.caching import cached_property
from bayescope.inference.distribution import EXACT, LEVEL, Distribution
from bayescope.inference.quadrature import log_sum_exp
from bayescope.inference.weighted.importance import effective_count

_SCORES = np.linspace(-6, 6, 241)
"""The standard normal scores at which a smooth distribution is tabulated."""
_GAP = 0.2
"""Between the scores whose quantiles are smoothed."""
_NODES_IN_TAIL = 4
_BANDWIDTH = 1.5
"""In scores, for one node. It falls with the fifth root of their number."""
_LOG_2PI = math.log(2 * math.pi)
_TINY = 1e-150
_ONE_SD = (0.1587, 0.8413)
_HEAVIEST = 1.5
"""The typical sd is at most so many times the half-width of the central 68%."""


@lru_cache(maxsize=16)
def normal_steps(reach: float, count: int) -> tuple[Array, Array]:
    """For evenly spaced scores from −reach to reach: the standard normal's share below each, and the mass about it."""
    scores = np.linspace(-reach, reach, count)
    masses = np.exp(-scores * scores / 2)
    return np.array([NormalDist().cdf(score) for score in scores.tolist()]), masses / masses.sum()


def _ranked(values: Array, masses: Array) -> tuple[Array, Array]:
    """Each row in rising order, and the share of the mass below the middle of each node."""
    ordered = masses[values.argsort(axis=-1)]
    below = np.cumsum(ordered, axis=-1)
    ordered /= 2
    below -= ordered
    return np.sort(values, axis=-1), below


class Smooth:
    """A smooth density with one hump.

    What is smoothed is the slope of the quantiles against their normal scores. That slope is constant for a normal
    distribution and nearly straight for a skewed one, so neither is blurred. `ranks` saves sorting the values again.
    """

    def __init__(self, values: Array, masses: Array, ranks: tuple[Array, Array] | None = None) -> None:
        effective = effective_count(masses)
        steps = round(np.clip(-NormalDist().inv_cdf(min(_NODES_IN_TAIL / effective, 0.4)), 1.6, 3.6) / _GAP)
        shares, _ = normal_steps(steps * _GAP, 2 * steps + 1)
        ordered, below = ranks or _ranked(values, masses / masses.sum())
        quantiles = np.interp(shares, below, ordered)
        middles = _GAP * (np.arange(-steps, steps) + 0.5)
        distances = (_SCORES.clip(middles[0], middles[-1])[:, None] - middles) / (_BANDWIDTH * effective**-0.2)
        kernel = np.exp(-distances * distances / 2)
        slopes = kernel @ np.diff(quantiles) / kernel.sum(axis=1) / _GAP + _TINY
        rises = (np.cumsum(slopes) - slopes / 2) * (_SCORES[1] - _SCORES[0])
        self._values = rises - rises[len(rises) // 2] + quantiles[steps - 1 : steps + 2].mean()
        self._logs = -(_SCORES * _SCORES + _LOG_2PI) / 2 - np.log(slopes)

    def score(self, values: Array) -> Array:
        """The standard normal score with as much mass below it."""
        return np.asarray(np.interp(values, self._values, _SCORES))

    def log_density(self, values: Array) -> Array:
        """It goes on falling beyond the table."""
        beyond = np.abs(values - values.clip(self._values[0], self._values[-1])) / (np.ptp(self._values) + _TINY)
        return np.asarray(np.interp(values, self._values, self._logs) - np.ptp(_SCORES) * _SCORES[-1] * beyond)

    @property
    def mode(self) -> float:
        """The vertex of a parabola through the three highest rows."""
        best = int(self._logs[1:-1].argmax()) + 1
        before, at, after = self._logs[best - 1 : best + 2]
        shift = (before - after) / (2 * (before - 2 * at + after) - _TINY)
        return float(np.interp(best + shift, np.arange(len(_SCORES)), self._values))


def humps_of(masses: Array, peaks: Sequence[slice]) -> list[tuple[slice, float]]:
    """The peaks that have any mass, each with the logarithm of that."""
    return [(peak, math.log(total)) for peak in peaks if (total := float(masses[peak].sum())) > 1e-9]


class Sampled(Distribution):
    """P distributions.

    Attributes
    ----------
    centres : (P,) array
    offsets : (P, K) array
        The value at each node, less the centre.
    node_masses : (K,) array
    """

    def __init__(self, centres: Array, offsets: Array, masses: Array, peaks: Sequence[slice]) -> None:
        self.centres = centres
        self.offsets = offsets
        self.node_masses = masses
        self._peaks = peaks
        self._strided: dict[int, Sampled] = {}

    @property
    def values(self) -> Array:
        """(P, K)."""
        return np.asarray(self.centres[:, None] + self.offsets)

    @cached_property
    def _mean_offsets(self) -> Array:
        return np.asarray(self.offsets @ self.node_masses)

    @property
    def mean(self) -> Array:
        return np.asarray(self.centres + self._mean_offsets)

    @cached_property
    def sd(self) -> Array:
        return np.asarray(np.sqrt((self.offsets - self._mean_offsets[:, None]) ** 2 @ self.node_masses))

    @cached_property
    def typical_sd(self) -> Array:
        low, high = self._offset_quantiles(_ONE_SD)
        return np.asarray(np.minimum(self.sd, _HEAVIEST * (high - low) / 2) + _TINY)

    @cached_property
    def _ranks(self) -> tuple[Array, Array]:
        return _ranked(self.offsets, self.node_masses)

    def _offset_quantiles(self, shares: Sequence[float]) -> Array:
        wanted = np.asarray(shares)
        rows = [np.interp(wanted, below, ordered) for ordered, below in zip(*self._ranks, strict=True)]
        return np.reshape(rows, (len(self.centres), len(wanted))).T

    def quantiles(self, shares: Sequence[float], tolerance: float = EXACT) -> Array:
        return np.asarray(self.centres + self._offset_quantiles(shares))

    def strided(self, stride: int) -> "Sampled":
        """The same, where the shape changes slowly along the row, so that only every `stride`-th needs ranking."""
        if stride == 1:
            return self
        if stride not in self._strided:
            self._strided[stride] = _Strided(self, stride)
        return self._strided[stride]

    def rough_interval(self, stride: int = 1, level: float = LEVEL) -> tuple[Array, Array]:
        return self.strided(stride).interval(level)

    def _columns(self, values: ArrayLike) -> Array:
        """Values less the centres, with a first axis over the distributions. A single one takes them all."""
        offsets: Array = np.asarray(values) - self.centres
        return offsets[None] if len(self.centres) == 1 else np.moveaxis(offsets, -1, 0)

    def _joined(self, results: list[Array]) -> Array:
        """The inverse of `_columns`."""
        return results[0] if len(self.centres) == 1 else np.moveaxis(np.array(results), 0, -1)

    def cdf(self, values: ArrayLike) -> Array:
        rows = zip(self._columns(values), *self._ranks, strict=True)
        return self._joined([np.interp(at, ordered, below, 0.0, 1.0) for at, ordered, below in rows])

    @cached_property
    def _humps(self) -> list[list[tuple[Smooth, float]]]:
        if len(self._peaks) == 1:
            return [
                [(Smooth(ordered, self.node_masses, (ordered, below)), 0.0)]
                for ordered, below in zip(*self._ranks, strict=True)
            ]
        humps = humps_of(self.node_masses, self._peaks)
        return [[(Smooth(row[peak], self.node_masses[peak]), log) for peak, log in humps] for row in self.offsets]

    @staticmethod
    def _log_density(humps: list[tuple[Smooth, float]], offsets: Array) -> Array:
        return log_sum_exp(np.array([hump.log_density(np.asarray(offsets)) + log for hump, log in humps]), axis=0)

    def log_density(self, values: ArrayLike) -> Array:
        return self._joined(list(map(self._log_density, self._humps, self._columns(values))))

    def mode(self) -> Array:
        def highest(humps: list[tuple[Smooth, float]]) -> float:
            modes = np.array([hump.mode for hump, _ in humps])
            return float(modes[self._log_density(humps, modes).argmax()])

        return np.asarray(self.centres + list(map(highest, self._humps)))


def spread_out(offsets: Array, solved: Array, sds: Array) -> Array:
    """Rows of offsets at the `solved` indices, interpolated to all of them as multiples of the `sds`."""
    indices = np.arange(len(sds))
    return np.asarray(np.array([np.interp(indices, solved, row) for row in offsets / sds[solved]]) * sds)


class _Strided(Sampled):
    def __init__(self, whole: Sampled, stride: int) -> None:
        super().__init__(whole.centres, whole.offsets, whole.node_masses, ())
        self._mean_offsets = whole._mean_offsets
        self._sds = whole.sd + _TINY
        self._solved = every(stride, len(whole.centres))
        self._some = Sampled(-self._mean_offsets[self._solved], whole.offsets[self._solved], whole.node_masses, ())

    def _offset_quantiles(self, shares: Sequence[float]) -> Array:
        return np.asarray(self._mean_offsets + spread_out(self._some.quantiles(shares), self._solved, self._sds))
