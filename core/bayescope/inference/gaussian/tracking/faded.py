"""Forgetting or a half-life. The points fade and the prior does not, so each point needs a new factorisation."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.blas import dgemm, dtrsv
from scipy.linalg.lapack import dpotrf, dsygv

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis
from bayescope.inference.fading import Fading
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.tracking.base import Frame, GaussianTracker
from bayescope.inference.gaussian.tracking.nodes import NoiseNodes, scatter
from bayescope.inference.single_prediction import (
    LOG_ROOT_TAU,
    Shape,
    SingleMixedPrediction,
    SinglePrediction,
    normal_log_density,
    scaled_densities,
)

_MOST_MISMATCH = 1e-9  # between the identity and the precision in the frame, where rounding has gone into both
_MOST_SPREAD = 1e5  # of the precision's eigenvalues. Its bound here is a loose one
_MOST_SQUARES = 1e100
_CORNER = 1e100  # of the Cholesky factor: so large that no squares in the precision's corner can change it
_MOST_DRIFT = 100  # of the squared residuals about the frame's centre, for each point. The misfit loses as much


class Faded(NamedTuple):
    """The points so far, in a frame.

    Attributes
    ----------
    gram : (M + 1, M + 1) array
        τ₀ ZᵀZ for their rows Z, at the frame's noise precision τ₀.
    mass, latest
        As in their statistics.
    left : float
        What the points from before the frame have faded to. No direction's precision is less.
    growth : float
        No direction's precision is more.
    """

    gram: Array
    mass: float
    latest: float | None
    left: float = 1.0
    growth: float = 1.0


class FadingFrame(Frame):
    """A frame with the prior and the `first` points in it. `scores` is whether the engine sums scores."""

    def __init__(self, basis: Basis, given: Conditional, precision: float, fading: Fading, scores: bool) -> None:
        super().__init__(basis, given, precision)
        statistics = given.statistics
        self.fading = fading
        self.scores = scores
        self.prior = np.asfortranarray(self.gram(given.prior.rows))
        gram = self.gram(statistics.triangle * math.sqrt(precision))
        self.first = Faded(gram, float(statistics.mass), statistics.latest)
        self.cornered_prior = self.prior.copy("F")
        self.cornered_prior[-1, -1] = _CORNER**2

    @property
    def sound(self) -> bool:
        """Whether the points and the prior keep their digits in the frame."""
        total = self.first.gram + self.prior
        mismatch = np.abs(total[:-1, :-1] - np.eye(self.size)).max()
        return bool(mismatch < _MOST_MISMATCH and total[-1, -1] < _MOST_SQUARES)

    def extended(self, old: Faded, x: Any, features: Array, residual: float, weight: float) -> Faded | None:
        """With one more point; None if that takes the precision too far from the frame's."""
        kept, share, latest = self.fading.one_more(x[0] if type(x) is list else x, old.latest)
        scale = self.precision * weight * share
        left = old.left * kept
        growth = 1 + (old.growth - 1) * kept + float(features.dot(features)) * scale
        if not (growth < _MOST_SPREAD * left and residual * residual * scale < _MOST_SQUARES):
            return None
        row = features.copy()
        row[-1] = residual
        gram = dgemm(scale, row, row, kept, old.gram, 0, 1)  # scale · row rowᵀ + kept · gram
        return Faded(gram, old.mass * kept + share, latest, left, growth)


class CholeskyTracker(GaussianTracker):
    """For known noise. The precision Λ is bordered by the pull Λm of the points and the prior, and factored as UᵀU.

    Then z = U⁻ᵀ[φ 0] has the function's variance φᵀΛ⁻¹φ as its square, and ends in −φᵀm over the corner of U.
    """

    __slots__ = ("_frame", "_points")

    def __init__(self, frame: FadingFrame, points: Faded, log_score: float = 0.0) -> None:
        self._frame = frame
        self._points = points
        self._last = None
        self.log_score = log_score

    def _work_out(self, x: Any) -> tuple[Array, float, float, float]:
        features, centre, rest = self._frame.features(x)
        root, _ = dpotrf(self._points.gram + self._frame.cornered_prior, 0, 0, 1)  # upper, uncleaned, in place
        whitened = dtrsv(root, features, 1, 0, 0, 1)  # from the start of `features`, with U transposed
        shift = -_CORNER * whitened.item(-1)
        variance = float(whitened.dot(whitened))
        return features, centre, shift, variance + rest

    def predict(self, x: Any, shape: Shape, weight: float) -> SinglePrediction:
        _, centre, shift, variance = self._at(x)
        return SinglePrediction(shape, centre + shift, variance, 1 / (self._frame.precision * weight))

    def after(self, x: Any, y: float, weight: float) -> "CholeskyTracker | None":
        frame = self._frame
        features, centre, shift, variance = self._at(x)
        points = frame.extended(self._points, x, features, y - centre, weight)
        if points is None:
            return None
        total = variance + 1 / (frame.precision * weight)
        return CholeskyTracker(frame, points, normal_log_density(y - centre - shift, total) if frame.scores else 0.0)

    def mean(self, rows: Array) -> Array:
        total = self._points.gram + self._frame.prior
        return self._frame.mean(rows, np.linalg.solve(total[:-1, :-1], total[:-1, -1]))

    def covariance(self, rows: Array) -> Array:
        total = self._points.gram + self._frame.prior
        return self._frame.covariance(rows, np.linalg.inv(total[:-1, :-1]))


class _Solution(NamedTuple):
    """At node k, v is `directions @ (means[:, k] + √variances[:, k] · z)` for standard normal z."""

    directions: Array
    means: Array
    variances: Array
    weights: Array


class EigenTracker(GaussianTracker):
    """For learned noise. In directions where the points and the prior are both diagonal, each node costs O(M)."""

    __slots__ = ("_frame", "_nodes", "_points", "_solution")

    def __init__(self, frame: FadingFrame, nodes: NoiseNodes, points: Faded, solution: _Solution, score: float) -> None:
        self._frame = frame
        self._nodes = nodes
        self._points = points
        self._solution = solution
        self._last = None
        self.log_score = score

    @classmethod
    def of(cls, frame: FadingFrame, nodes: NoiseNodes, points: Faded, log_score: float = 0.0) -> "EigenTracker | None":
        """The tracker for these points, if the nodes hold their posterior. The frame is that of the highest node."""
        data = points.gram
        prior = frame.prior
        squares = data.item(-1, -1)
        if not squares * nodes.ratios.item(0) + prior.item(-1, -1) < _MOST_DRIFT * (points.mass + 1):
            return None
        from_prior, directions, failed = dsygv(prior[:-1, :-1], (data + prior)[:-1, :-1])
        variances = 1 / (from_prior[:, None].dot(nodes.complements[None]) + nodes.ratios)
        pulls = data[-1:, :-1].dot(directions).T.dot(nodes.ratios[None]) + prior[-1:, :-1].dot(directions).T
        means = variances * pulls
        ones = np.ones(len(means))
        misfits = nodes.ratios * squares - ones.dot(means * pulls)
        logs = (nodes.log_ratios * points.mass + ones.dot(np.log(variances)) - misfits) / 2 + nodes.log_prior
        weights = nodes.normalised(np.exp(logs - max(logs.tolist())))
        ends = (misfits.item(0) + prior.item(-1, -1), misfits.item(-1) + prior.item(-1, -1))
        if failed or weights is None or not nodes.suffice(points.mass, ends, points.left):
            return None
        return cls(frame, nodes, points, _Solution(directions, means, variances, weights), log_score)

    def _work_out(self, x: Any) -> tuple[Array, float, Array, Array]:
        features, centre, rest = self._frame.features(x)
        directions, means, variances, _ = self._solution
        along = features[:-1].dot(directions)
        return features, centre, along.dot(means), (along * along).dot(variances) + rest

    def predict(self, x: Any, shape: Shape, weight: float) -> SingleMixedPrediction:
        _, centre, means, variances = self._at(x)
        noise = self._nodes.variances_at(weight)
        return SingleMixedPrediction(shape, centre, self._solution.weights, means, variances, noise)

    def after(self, x: Any, y: float, weight: float) -> "EigenTracker | None":
        frame = self._frame
        features, centre, means, variances = self._at(x)
        points = frame.extended(self._points, x, features, y - centre, weight)
        if points is None:
            return None
        if not frame.scores:
            return self.of(frame, self._nodes, points)
        totals = variances + self._nodes.variances_at(weight)
        joint = scaled_densities(means - (y - centre), totals) * self._solution.weights
        if self._nodes.normalised(joint) is None:
            return None
        return self.of(frame, self._nodes, points, math.log(sum(joint.tolist())) - LOG_ROOT_TAU)

    def mean(self, rows: Array) -> Array:
        directions, means, _, weights = self._solution
        return self._frame.mean(rows, directions.dot(means.dot(weights)))

    def covariance(self, rows: Array) -> Array:
        directions, means, variances, weights = self._solution
        separate = np.diag(variances.dot(weights)) + scatter(weights, means)
        return self._frame.covariance(rows, directions.dot(separate).dot(directions.T))


def faded_tracker(
    basis: Basis, given: Conditional, noise: float | NoiseNodes, fading: Fading, scores: bool
) -> GaussianTracker | None:
    """From an exact posterior, with its known noise precision or its nodes; None if it would not be exact."""
    frame = FadingFrame(basis, given, noise.highest if isinstance(noise, NoiseNodes) else noise, fading, scores)
    if not frame.sound:
        return None
    if isinstance(noise, NoiseNodes):
        return EigenTracker.of(frame, noise, frame.first)
    return CholeskyTracker(frame, frame.first)
