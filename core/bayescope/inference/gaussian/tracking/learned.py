"""Learned noise and no fading: Kalman's update, at every node of the noise at once."""

from functools import partial
from typing import Any

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.tracking.base import MOST_GROWTH, MOST_STEPS, GaussianTracker, WhitenedFrame
from bayescope.inference.gaussian.tracking.nodes import Ends, NoiseNodes, scatter
from bayescope.inference.single_prediction import Shape, SingleMixedPrediction
from bayescope.inference.tracker import Exact

_MINUS_HALF = np.array(-0.5)  # NumPy multiplies by an array sooner than by a float
_FARTHEST = 1e50  # of y from the centre, in noise sds, so that its square cannot overflow


class _NodeFrame(WhitenedFrame):
    """The frame of the highest node, with all else that stays the same from one point to the next."""

    def __init__(self, basis: Basis, conditional: Conditional, nodes: NoiseNodes) -> None:
        super().__init__(basis, conditional, nodes.highest)
        self.nodes = nodes
        self.farthest = _FARTHEST / nodes.highest**0.5
        self.last_mass = float(conditional.statistics.mass) + MOST_STEPS
        self.flat_shape = (self.size, -1)
        self.shape = (self.size + 1, len(nodes.log_precisions))
        self.rows, self.columns = np.indices((self.size, self.size + 1))


class KalmanTracker(GaussianTracker):
    """At each of K nodes, the covariance C and the mean m of the frame's v, as an (M, M + 1, K) array [C m].

    With g = Cφ, total variance t = φᵀg + 1 / τ and e = φᵀm − y, a point takes [C m] to [C m] − g [gᵀ e] / t,
    and multiplies the node's probability by the normal density of e.
    """

    __slots__ = ("_frame", "_growth", "_mass", "_misfits", "_state", "_weights")

    def __init__(
        self, frame: _NodeFrame, state: Array, weights: Array, mass: float, misfits: Ends, growth: float
    ) -> None:
        self._frame = frame
        self._state = state
        self._weights = weights
        self._mass = mass
        self._misfits = misfits
        self._growth = growth
        self._last = None
        self.log_score = 0.0

    @classmethod
    def start(cls, basis: Basis, conditional: Conditional, nodes: NoiseNodes) -> "KalmanTracker | None":
        """From an exact posterior, if the nodes hold it."""
        u = nodes.log_precisions
        mass = float(conditional.statistics.mass)
        misfits, _ = conditional.misfit_and_volume(u)
        ends = (misfits.item(0), misfits.item(-1))
        weights = nodes.normalised(nodes.first_weights)
        if weights is None or not nodes.suffice(mass, ends):
            return None
        shifts, variances = conditional.shifts_and_variances(u)
        state = np.zeros((conditional.size, conditional.size + 1, len(u)))
        diagonal = np.arange(conditional.size)
        state[diagonal, diagonal] = (variances / variances[-1]).T
        state[:, -1] = ((shifts - shifts[-1]) / np.sqrt(variances[-1])).T
        return cls(_NodeFrame(basis, conditional, nodes), state, weights, mass, ends, 0.0)

    def _work_out(self, x: Any) -> tuple[Array, float, float, Array, Array]:
        frame = self._frame
        padded, centre, rest = frame.features(x)
        features = padded[:-1]
        image = features.dot(self._state.reshape(frame.flat_shape)).reshape(frame.shape)
        return features, centre, rest, image, features.dot(image[:-1])

    def predict(self, x: Any, shape: Shape, weight: float, exact: Exact) -> SingleMixedPrediction:
        _, centre, rest, image, variances = self._at(x)
        noise = self._frame.nodes.variances_at(weight)
        return SingleMixedPrediction(
            shape,
            centre,
            self._weights,
            image[-1],
            variances + rest if rest else variances,
            noise,
            partial(exact, x, shape, weight),
        )

    def after(self, x: Any, y: float, weight: float) -> "KalmanTracker | None":
        frame = self._frame
        nodes = frame.nodes
        features, centre, _, image, variances = self._at(x)
        growth = self._growth + float(features.dot(features)) * weight * frame.precision
        if not (growth < MOST_GROWTH and abs(y - centre) < frame.farthest):
            return None
        sds = np.sqrt(variances + nodes.variances_at(weight))
        scaled = image.copy()
        errors = scaled[-1]
        errors += centre - y
        scaled /= sds
        squares = errors * errors
        mass = self._mass + 1
        lowest, highest = self._misfits
        misfits = (lowest + squares.item(0), highest + squares.item(-1))
        weights = nodes.normalised(np.exp(squares * _MINUS_HALF) * self._weights / sds)
        if weights is None or not (mass < frame.last_mass and nodes.suffice(mass, misfits)):
            return None
        change = scaled.take(frame.rows, 0)
        change *= scaled.take(frame.columns, 0)
        return KalmanTracker(frame, np.subtract(self._state, change, change), weights, mass, misfits, growth)

    def mean(self, rows: Array) -> Array | None:
        return self._frame.mean(rows, self._state[:, -1].dot(self._weights))

    def covariance(self, rows: Array) -> Array:
        within = self._state[:, :-1] @ self._weights
        return self._frame.covariance(rows, within + scatter(self._weights, self._state[:, -1]))
