"""All that a linear model needs to know about any number of points, in (M + 1)² numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayescope.arrays import Array, check_magnitude, fading_sums
from bayescope.inference.bases.basis import Basis
from bayescope.inference.engine import Statistics
from bayescope.inference.fading import LASTING, Fading
from bayescope.inference.gaussian.factors import in_lanes, order_for, triangle_of, with_rows
from bayescope.inference.observations import Observations

_CACHED = 2**17  # numbers factored at once: they stay in the processor's cache


@dataclass(frozen=True, eq=False)
class GaussianStatistics(Statistics):
    """The sufficient statistics of a linear model. Every field may have a leading axis, to hold a whole series.

    Attributes
    ----------
    triangle : (M + 1, M + 1) array
        The triangular factor of √weight · [Φ y].
    count : int
    mass : float
        The count after fading.
    log_weights : float
        The sum of the logarithms of the points' weights, after fading.
    latest : float or None
        The largest x, under a half-life.
    """

    triangle: Array
    count: Any = 0
    mass: Any = 0.0
    log_weights: Any = 0.0
    latest: Any | None = None

    @classmethod
    def empty(cls, size: int) -> "GaussianStatistics":
        """Those of no points, under a basis of `size` weights."""
        return cls(np.zeros((size + 1, size + 1)))

    @classmethod
    def stack(cls, parts: Sequence["GaussianStatistics"]) -> "GaussianStatistics":
        """A series, from its members."""
        triangles, counts, masses, log_weights, latest = zip(*(vars(part).values() for part in parts), strict=True)
        along_x = None if set(latest) == {None} else np.array([-np.inf if x is None else x for x in latest])
        return cls(np.array(triangles), np.array(counts), np.array(masses), np.array(log_weights), along_x)

    def __getitem__(self, index: Any) -> "GaussianStatistics":
        return GaussianStatistics(*(field[index] for field in vars(self).values() if field is not None))

    def sound_for(self, size: int) -> bool:
        """Whether these could be the statistics of some points under a basis of `size` weights."""
        check_magnitude(self.triangle)
        counted = isinstance(self.count, int) and 0 <= self.mass <= self.count * (1 + 1e-9) < 2**62
        return counted and self.triangle.shape == (size + 1, size + 1) and not np.tril(self.triangle, -1).any()

    def unit_columns(self) -> Array:
        """The features' part of the factor, with columns of length 1, so that its rank does not depend on units."""
        features = self.triangle[:, :-1]
        return np.asarray(features / np.maximum(np.linalg.norm(features, axis=0), 1e-300))

    def transformed(self, matrix: Array) -> "GaussianStatistics":
        """The statistics of the same points, had their features been `features @ matrix`."""
        rows = np.column_stack([self.triangle[:, :-1] @ matrix, self.triangle[:, -1]])
        lacking = max(rows.shape[1] - len(rows), 0)
        return replace(self, triangle=triangle_of(np.pad(rows, ((0, lacking), (0, 0)))))

    def faded(self, share: float) -> "GaussianStatistics":
        """The same points, each counting `share` times as much."""
        if share == 1:
            return self
        return GaussianStatistics(
            self.triangle * math.sqrt(share), self.count, self.mass * share, self.log_weights * share, self.latest
        )


def merge(parts: Sequence[GaussianStatistics], fading: Fading = LASTING) -> GaussianStatistics:
    """The statistics of consecutive runs of points, oldest first."""
    if len(parts) == 1:
        return parts[0]
    shares, latest = fading.joined(parts)
    faded = [part.faded(share) for part, share in zip(parts, shares, strict=True)]
    return GaussianStatistics(
        triangle_of(np.concatenate([part.triangle for part in faded])),
        sum(part.count for part in faded),
        sum(part.mass for part in faded),
        sum(part.log_weights for part in faded),
        latest,
    )


def summarise(
    basis: Basis, x: Array, y: Array, weight: Array | None = None, fading: Fading = LASTING
) -> GaussianStatistics:
    """The statistics of points in order, in memory that does not grow with their number."""
    width = basis.size + 1
    triangle = np.zeros((width, width))
    mass = 0.0
    log_weights = 0.0
    latest = None
    length = min(max(_CACHED // width, 8 * width), 8192)
    for start in range(0, len(y), length):
        block = slice(start, start + length)
        rows = np.empty((len(y[block]), width), order=order_for(width))
        fill_rows(rows, basis, x[block], y[block], None if weight is None else weight[block])
        kept, shares, latest = fading.together(x[block], latest)
        if fading:
            rows *= np.sqrt(shares)[:, None]
        mass = mass * kept + float(shares.sum())
        log_weights *= kept
        if weight is not None:
            log_weights += float(shares @ np.log(weight[block]))
        triangle = with_rows(triangle * math.sqrt(kept), rows)
    check_magnitude(triangle)
    return GaussianStatistics(triangle, len(y), mass, log_weights, latest)


def fill_rows(rows: Array, basis: Basis, x: Array, y: Array, weight: Array | None) -> Array:
    """Write √weight · [Φ y] into `rows`."""
    with np.errstate(over="ignore", invalid="ignore"):
        rows[:, :-1] = basis.features(x)
        rows[:, -1] = y
        if weight is not None:
            rows *= np.sqrt(weight)[:, None]
    return rows


def running(start: GaussianStatistics, rows: Array, points: Observations, fading: Fading) -> GaussianStatistics:
    """The series of N + 1 statistics: `start`, then those after each of N points, whose rows are from `fill_rows`."""
    count, width = rows.shape
    length = math.isqrt(count) + 1
    kept, shares, latest = fading.in_turn(points.x, start.latest)
    triangles = np.empty((count // length + 1, length, width, width))
    for place, factors in enumerate(in_lanes(start.triangle, rows * np.sqrt(shares)[:, None], kept, length)):
        triangles[:, place] = factors

    log_weights = np.zeros(count) if points.weight is None else shares * np.log(points.weight)
    return GaussianStatistics(
        triangles.reshape(-1, width, width)[: count + 1],
        start.count + np.arange(count + 1),
        fading_sums(start.mass, shares, kept),
        fading_sums(start.log_weights, log_weights, kept),
        latest,
    )
