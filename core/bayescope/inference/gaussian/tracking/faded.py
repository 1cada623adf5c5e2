"""Forgetting or a half-life. The points fade and the prior does not, so each point needs a new factorisation."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.blas import dgemm, dtrsv
from scipy.linalg.lapack import dpotrf

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis
from bayescope.inference.fading import Fading
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.tracking.base import GaussianTracker, WhitenedFrame
from bayescope.inference.single_prediction import Shape, SinglePrediction, normal_log_density
from bayescope.inference.tracker import Exact

_MOST_MISMATCH = 1e-9  # between the identity and the precision in the frame, where rounding has gone into both
_MOST_SPREAD = 1e5  # of the precision's eigenvalues. Its bound here is a loose one
_MOST_SQUARES = 1e100
_CORNER = 1e100  # of the Cholesky factor: so large that no squares in the precision's corner can change it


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


class FadingFrame(WhitenedFrame):
    """A frame with the prior and the `first` points in it. `scores` is whether the engine sums scores."""

    def __init__(self, basis: Basis, conditional: Conditional, precision: float, fading: Fading, scores: bool) -> None:
        super().__init__(basis, conditional, precision)
        statistics = conditional.statistics
        self.fading = fading
        self.scores = scores
        self.prior = np.asfortranarray(self.gram(conditional.prior.rows))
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

    @classmethod
    def start(
        cls, basis: Basis, conditional: Conditional, precision: float, fading: Fading, scores: bool
    ) -> "CholeskyTracker | None":
        """From an exact posterior, if the frame holds it."""
        frame = FadingFrame(basis, conditional, precision, fading, scores)
        return cls(frame, frame.first) if frame.sound else None

    def _work_out(self, x: Any) -> tuple[Array, float, float, float]:
        features, centre, rest = self._frame.features(x)
        root, _ = dpotrf(self._points.gram + self._frame.cornered_prior, 0, 0, 1)  # upper, uncleaned, in place
        whitened = dtrsv(root, features, 1, 0, 0, 1)  # from the start of `features`, with U transposed
        shift = -_CORNER * whitened.item(-1)
        variance = float(whitened.dot(whitened))
        return features, centre, shift, variance + rest

    def predict(self, x: Any, shape: Shape, weight: float, exact: Exact) -> SinglePrediction:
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

    def mean(self, rows: Array) -> Array | None:
        total = self._points.gram + self._frame.prior
        return self._frame.mean(rows, np.linalg.solve(total[:-1, :-1], total[:-1, -1]))

    def covariance(self, rows: Array) -> Array:
        total = self._points.gram + self._frame.prior
        return self._frame.covariance(rows, np.linalg.inv(total[:-1, :-1]))
