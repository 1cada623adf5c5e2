"""The fit that the points give by themselves, and what it leaves over.

It ignores the prior, but for that of a Gaussian process. Its residuals so have the same distribution whatever the true
weights are, and a prior at odds with the data does not pass for another fault.
"""

from dataclasses import dataclass, replace

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.families.counts import CountFamily
from bayescope.inference.families.family import Family
from bayescope.inference.families.student import Student
from bayescope.progress import checkpoint

_RANK = 1e-9
_MOST_STEPS = 30
_SETTLED = 1e-3
_HALVINGS = 12
_CLIP = 2.0
"""In scales. Under Student-t noise, a point that lies farther out counts as though it lay here."""
_GOLDEN = (5**0.5 - 1) / 2
_MEDIAN_SQUARE = 0.455  # of a standard normal
_WITHIN_ROUNDING = 0.6
"""In steps of the last digit. Rounding moves a point by at most a half."""


@dataclass(frozen=True, eq=False)
class Sample:
    """N points under a model with M weights.

    Attributes
    ----------
    inputs : (N, inputs) array
    weight : (N,) array
        1 / sd² of each point, as stated or learned; for counts, its size.
    steps : (N,) array
        Of the last digit of each y.
    features : (N, M) array
    start : (M,) array
        Weights near the best.
    penalty : (L, M + 1) array
        Rows of a prior, as in `Prior`.
    """

    family: Family
    inputs: Array
    y: Array
    weight: Array
    steps: Array
    features: Array
    start: Array
    penalty: Array

    def pick(self, rows: Array) -> "Sample":
        """Some of the points."""
        names = ("inputs", "y", "weight", "steps", "features")
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    def extended(self, columns: Array) -> "Sample":
        """With more features, whose weights are free."""
        size = len(self.start)
        more = columns.shape[1]
        penalty = np.insert(self.penalty, [size] * more, 0.0, axis=1)
        features = np.hstack([self.features, columns])
        return replace(self, features=features, start=np.append(self.start, np.zeros(more)), penalty=penalty)


def span_of(matrix: Array, lengths: Array | None = None) -> tuple[Array, Array]:
    """Orthonormal columns Q that span the matrix, and T with Q = matrix @ T.

    A direction is dropped if it is tiny beside the `lengths` of the columns, which by default are their own.
    """
    lengths = np.maximum(np.linalg.norm(matrix, axis=0) if lengths is None else lengths, 1e-300)
    _, values, directions = np.linalg.svd(np.linalg.qr(matrix / lengths, mode="r"), full_matrices=False)
    kept = values > _RANK
    back = directions[kept].T / values[kept] / lengths[:, None]
    return matrix @ back, back


@dataclass(frozen=True, eq=False)
class Residuals:
    """A fit as least squares. `span` and `leftover` have a row for each point, then one for each of the penalty's.

    Attributes
    ----------
    root : (N,) array
        What turns a change of the function into one of the residuals.
    leftover : (N + L,) array
        The residuals, in sds.
    scale : float
        Of Student-t noise, over that in the sample's `weight`; otherwise 1.
    """

    sample: Sample
    weights: Array
    root: Array
    span: Array
    leftover: Array
    scale: float = 1.0

    @property
    def count(self) -> int:
        """The number of points."""
        return len(self.root)

    @property
    def values(self) -> Array:
        """The points' residuals."""
        return self.leftover[: self.count]

    @property
    def free(self) -> int:
        """The degrees of freedom."""
        return int(self.span.shape[0] - self.span.shape[1])

    @cached_property
    def squares(self) -> float:
        """The sum of the squared residuals."""
        return float(self.leftover @ self.leftover) + 1e-300

    @property
    def variance(self) -> float:
        """That of a residual, as the points show it."""
        return self.squares / max(self.free, 1)

    @cached_property
    def function(self) -> Array:
        """The weighted sum of each point's features."""
        return np.asarray(self.sample.features @ self.weights)

    @cached_property
    def by_x(self) -> Array:
        """The points' rows by rising x. Ties are scattered, since a table is often sorted by y within them."""
        return np.lexsort(((np.arange(self.count) ** 2 * _GOLDEN) % 1, self.sample.inputs[:, 0]))

    @cached_property
    def room(self) -> Array:
        """1 − leverage: the share of each point's variance that is left in its residual."""
        return np.asarray(np.maximum(1 - (self.span[: self.count] ** 2).sum(axis=1), 1e-9))

    @cached_property
    def rounding(self) -> float:
        """A sum of squares that rounding alone cannot reach."""
        return float(((_WITHIN_ROUNDING * self.sample.steps * self.root) ** 2).sum())

    @property
    def least_variance(self) -> float:
        """That which the rounding of y gives a residual."""
        return self.rounding / self.count / 4

    @property
    def exact(self) -> bool:
        """Whether the points lie on the function, to within their rounding."""
        return float(self.values @ self.values) <= self.rounding

    @cached_property
    def deviance(self) -> float:
        """−2 ln likelihood with the penalty, up to a constant. Student-t noise is taken as Gaussian."""
        return _count_deviance(self.sample, self.weights) if self.sample.family.whole else self.squares


def _step(sample: Sample, weights: Array, root: Array, residuals: Array) -> Residuals:
    """Least squares on residuals about these weights."""
    checkpoint()
    penalty = sample.penalty
    span, back = span_of(np.vstack([sample.features * root[:, None], penalty[:, :-1]]))
    target = np.append(residuals, penalty[:, -1] - penalty[:, :-1] @ weights)
    along = span.T @ target
    return Residuals(sample, weights + back @ along, root, span, target - span @ along)


def _count_deviance(sample: Sample, weights: Array) -> float:
    assert isinstance(sample.family, CountFamily)
    logs = sample.family.log_likelihood(sample.features @ weights, sample.y, sample.weight, 0.0)
    return float(((sample.penalty @ np.append(weights, -1)) ** 2).sum() - 2 * logs.sum())


def _fit_counts(sample: Sample, family: CountFamily) -> Residuals:
    """Newton's method. The residuals are Pearson's."""
    weights = sample.start
    deviance = _count_deviance(sample, weights)
    for _ in range(_MOST_STEPS):
        derivatives = family.derivatives(sample.features @ weights, sample.y, sample.weight, 0.0)
        root = np.sqrt(np.maximum(derivatives.curvature, 1e-12))
        fit = _step(sample, weights, root, derivatives.slope / root)
        trials = (weights + (fit.weights - weights) / 2**halvings for halvings in range(_HALVINGS))
        better = next((trial for trial in trials if _count_deviance(sample, trial) < deviance - _SETTLED), None)
        if better is None:
            break
        weights = better
        deviance = _count_deviance(sample, weights)
    return replace(fit, weights=weights)


def reweighted(fit: Residuals, degrees: float, robust_scale: bool = False) -> tuple[Array, float]:
    """The move along a least-squares fit's span that suits Student-t noise, and the scale of that noise."""
    count = fit.count
    move: Array = np.zeros(fit.span.shape[1])
    holds = np.ones(len(fit.leftover))
    least = max(fit.least_variance, 1e-12 * fit.variance)
    variance = fit.variance
    for _ in range(_MOST_STEPS):
        checkpoint()
        squares = (fit.values - fit.span[:count] @ move) ** 2
        if robust_scale:
            middle = min((count + len(move)) // 2, count - 1)
            variance = max(float(np.partition(squares, middle)[middle]) / _MEDIAN_SQUARE, least)
        else:
            variance = max(float(holds[:count] @ squares) / max(float(fit.room.sum()), 1.0), least)
        earlier = holds[:count].copy()
        holds[:count] = (degrees + 1) / (degrees + squares / variance)
        held = fit.span.T * holds
        move = np.linalg.solve(held @ fit.span + 1e-14 * np.eye(len(move)), held @ fit.leftover)
        if np.abs(holds[:count] - earlier).max() < 10 * _SETTLED:
            break
    return move, variance**0.5


def _fit_student(fit: Residuals, family: Student) -> Residuals:
    move, scale = reweighted(fit, family.degrees)
    leftover = fit.leftover - fit.span @ move
    leftover[: fit.count] = np.clip(leftover[: fit.count], -_CLIP * scale, _CLIP * scale)
    leftover -= fit.span @ (fit.span.T @ leftover)
    shift = _step(fit.sample, fit.weights, fit.root, fit.span[: fit.count] @ move).weights
    return replace(fit, weights=shift, leftover=leftover, scale=scale)


def fitted(sample: Sample) -> Residuals:
    """The sample's own fit."""
    family = sample.family
    if isinstance(family, CountFamily):
        return _fit_counts(sample, family)
    root = np.sqrt(sample.weight)
    fit = _step(sample, sample.start, root, root * (sample.y - sample.features @ sample.start))
    return _fit_student(fit, family) if isinstance(family, Student) else fit
