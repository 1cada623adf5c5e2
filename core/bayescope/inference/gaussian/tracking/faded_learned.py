"""Learned noise under forgetting or a half-life: one eigenproblem for each point serves every node."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.blas import dgemm
from scipy.linalg.lapack import dsygv

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis
from bayescope.inference.fading import Fading
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.tracking.base import GaussianTracker
from bayescope.inference.gaussian.tracking.faded import Faded, FadingFrame
from bayescope.inference.gaussian.tracking.nodes import NoiseNodes, scatter
from bayescope.inference.single_prediction import LOG_ROOT_TAU, Shape, SingleMixedPrediction, scaled_densities
from bayescope.inference.tracker import Exact

_MOST_DRIFT = 100  # of the squared residuals about the frame's centre, for each point. The misfit loses as much


class _Solution(NamedTuple):
    """At node k, v is `directions @ (means[:, k] + √variances[:, k] · z)` for standard normal z."""

    directions: Array
    means: Array
    variances: Array
    weights: Array


class _NodeFrame(FadingFrame):
    """The frame of the highest node. Where τ is t times that node's, the precision is t · points + prior."""

    def __init__(self, basis: Basis, conditional: Conditional, nodes: NoiseNodes, fading: Fading, scores: bool) -> None:
        super().__init__(basis, conditional, nodes.highest, fading, scores)
        log_ratios = nodes.log_precisions - nodes.log_precisions[-1]
        ratios = np.exp(log_ratios)
        ones = np.ones(len(ratios))
        self.nodes = nodes
        self._lowest_ratio = ratios.item(0)
        self._prior_precision = np.asfortranarray(self.prior[:-1, :-1])
        self._prior_squares = self.prior.item(-1, -1)
        self._ratio_rows = np.asfortranarray(np.tile(ratios, (self.size, 1)))
        self._complements = 1 - ratios
        self._mixing = np.array([ratios, ones])
        self._halves = np.full(self.size, 0.5)
        self._terms = np.array([log_ratios / 2, -ratios / 2, nodes.log_prior])

    def solved(self, points: Faded) -> _Solution | None:
        """The posterior after these points, if the nodes hold it."""
        gram = points.gram
        squares = gram.item(-1, -1)
        if not squares * self._lowest_ratio + self._prior_squares < _MOST_DRIFT * (points.mass + 1):
            return None
        from_prior, directions, failed = dsygv(self._prior_precision, (gram + self.prior)[:-1, :-1])
        # In a direction where the prior has the share s of the precision, that at t is s (1 − t) + t.
        variances = np.reciprocal(dgemm(1.0, from_prior, self._complements, 1.0, self._ratio_rows, 0, 1).T)
        both_pulls = np.array([gram[:-1, -1], self.prior[:-1, -1]]).dot(directions)
        pulls = self._mixing.T.dot(both_pulls)
        means = variances * pulls
        explained = (means * pulls).dot(self._halves)
        logs = np.array([points.mass, squares, 1.0]).dot(self._terms) + explained + np.log(variances).dot(self._halves)
        weights = self.nodes.normalised(np.exp(logs - logs[logs.argmax()]))
        lowest = squares * self._lowest_ratio + self._prior_squares - 2 * explained.item(0)
        highest = squares + self._prior_squares - 2 * explained.item(-1)
        if failed or weights is None or not self.nodes.suffice(points.mass, (lowest, highest), points.left):
            return None
        return _Solution(directions, means.T, variances.T, weights)


class EigenTracker(GaussianTracker):
    """In the directions where the points and the prior are both diagonal, each node costs O(M)."""

    __slots__ = ("_frame", "_points", "_solution")

    def __init__(self, frame: _NodeFrame, points: Faded, solution: _Solution, log_score: float = 0.0) -> None:
        self._frame = frame
        self._points = points
        self._solution = solution
        self._last = None
        self.log_score = log_score

    @classmethod
    def start(
        cls, basis: Basis, conditional: Conditional, nodes: NoiseNodes, fading: Fading, scores: bool
    ) -> "EigenTracker | None":
        """From an exact posterior, if the frame and the nodes hold it."""
        frame = _NodeFrame(basis, conditional, nodes, fading, scores)
        solution = frame.solved(frame.first) if frame.sound else None
        return cls(frame, frame.first, solution) if solution else None

    def _work_out(self, x: Any) -> tuple[Array, float, Array, Array]:
        features, centre, rest = self._frame.features(x)
        directions, means, variances, _ = self._solution
        along = features[:-1].dot(directions)
        explained = (along * along).dot(variances)
        return features, centre, along.dot(means), explained + rest if rest else explained

    def predict(self, x: Any, shape: Shape, weight: float, exact: Exact) -> SingleMixedPrediction:
        _, centre, means, variances = self._at(x)
        noise = self._frame.nodes.variances_at(weight)
        return SingleMixedPrediction(
            shape, centre, self._solution.weights, means, variances, noise, partial(exact, x, shape, weight)
        )

    def after(self, x: Any, y: float, weight: float) -> "EigenTracker | None":
        frame = self._frame
        features, centre, means, variances = self._at(x)
        points = frame.extended(self._points, x, features, y - centre, weight)
        if not (points and (solution := frame.solved(points))):
            return None
        if not frame.scores:
            return EigenTracker(frame, points, solution)
        totals = variances + frame.nodes.variances_at(weight)
        density = frame.nodes.total(scaled_densities(means - (y - centre), totals) * self._solution.weights)
        return EigenTracker(frame, points, solution, math.log(density) - LOG_ROOT_TAU) if density else None

    def mean(self, rows: Array) -> Array | None:
        directions, means, _, weights = self._solution
        return self._frame.mean(rows, directions.dot(means.dot(weights)))

    def covariance(self, rows: Array) -> Array:
        directions, means, variances, weights = self._solution
        separate = np.diag(variances.dot(weights)) + scatter(weights, means)
        return self._frame.covariance(rows, directions.dot(separate).dot(directions.T))
