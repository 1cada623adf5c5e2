"""The posterior about one peak, as a density over that peak's frame."""

import math
from collections.abc import Sequence

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.families.noise import NoisePrior
from bayescope.inference.quadrature import log_sum_exp
from bayescope.inference.weighted.design import Design
from bayescope.inference.weighted.frame import Frame, Parameters
from bayescope.inference.weighted.lattice import student_log_density
from bayescope.inference.weighted.peaks import Problem
from bayescope.inference.weighted.thinning import Expansion, thinned
from bayescope.progress import checkpoint

_CACHED = 15_000
"""Likelihoods that are worked out at once: they stay in the processor's cache."""
_LEAST_NODES = 1024
_HIGH_LEVERAGE = 0.45
_MOST_AXES = 12
_FEW_SPARE_POINTS = 10
_NOISE_STEP = 1e-4
_LOWEST = -1e300


class Target:
    """prior × likelihood, less the family's constants.

    Where there are several peaks, each takes the share of that which its frame best explains. The shares add up
    to 1 everywhere, so no mass is lost or counted twice, even where the peaks overlap.

    Parameters
    ----------
    frames : sequence of Frame
        Those of all the peaks, with `frame` among them.
    most_points : int
        More points are thinned to about so many.
    """

    def __init__(
        self, problem: Problem, design: Design, frame: Frame, frames: Sequence[Frame], most_points: int
    ) -> None:
        self.frame = frame
        self._frames = frames
        self._family = problem.family
        self._noise = problem.noise
        self._rest: Expansion | None = None
        if design.count > most_points:
            self._block, self._rest = thinned(self._family, design, frame, most_points)
        else:
            (self._block,) = design.blocks()
        self._eta, self._y = self._family.recentred(self._block.features @ frame.peak.weights, self._block.y)
        self._columns = np.vstack([self._block.features.T, self._eta])
        self._constant = frame.prior.log_det - design.basis.size * math.log(2 * math.pi) / 2

    @property
    def count(self) -> int:
        """The number of points that each evaluation reads."""
        return len(self._y)

    @cached_property
    def heavy_axes(self) -> Array:
        """(J, D) directions in which one or two points alone hold the function, and can let it go.

        With few points, that of the noise is among them.
        """
        frame = self.frame
        block = self._block
        if self._family.concave:
            return np.empty((0, frame.dimensions))
        spreads = frame.place(np.zeros((1, frame.dimensions))).spreads
        along = (block.features @ frame.directions * spreads) @ frame.rotation
        curvatures = self._family.expected_curvature(self._eta, block.weight, frame.peak.u)
        leverages = curvatures * np.minimum(block.share, 1.0) * (along * along).sum(axis=1)
        highest = np.argsort(-leverages)[:_MOST_AXES]
        axes = np.pad(along[highest[leverages[highest] > _HIGH_LEVERAGE]], ((0, 0), (0, int(frame.learned))))
        few = frame.learned and block.share.sum() < frame.dimensions + _FEW_SPARE_POINTS
        return np.vstack([axes, np.eye(frame.dimensions)[-1]]) if few else axes

    def _in_runs(self, placed: Parameters) -> list[tuple[Array, Array]]:
        """Each run of nodes' offsets with a 1 beside them, and their u as a column."""
        checkpoint()
        offsets = np.vstack([placed.offsets.T, np.ones(len(placed.u))]).T
        length = max(_CACHED // self.count, 16)
        runs = (slice(start, start + length) for start in range(0, len(offsets), length))
        return [(offsets[run], placed.u[run, None]) for run in runs]

    def _moves(self, placed: Parameters) -> Array:
        return np.column_stack([placed.offsets @ self.frame.inverse.T, placed.u - self.frame.peak.u])

    def _prior_misfits(self, placed: Parameters) -> Array:
        rows = self.frame.prior.rows
        return np.asarray((rows[:, :-1] @ placed.offsets.T - rows[:, -1:]).T)

    def _log_share(self, placed: Parameters) -> Array:
        claims = []
        for frame in self._frames:
            points, log_volume = frame.locate(placed.offsets + (self.frame.peak.weights - frame.peak.weights), placed.u)
            claims.append(frame.peak.log_mass + student_log_density(points) - log_volume)
        return np.asarray(claims[self._frames.index(self.frame)] - log_sum_exp(np.array(claims), axis=0))

    def log_density(self, points: Array, shared: bool = True) -> Array:
        """At (K, D) points of the frame. Unless it is `shared`, it leaves out the peak's share."""
        length = max(_CACHED // points.shape[1], _LEAST_NODES)
        return np.concatenate(
            [self._log_density(points[k : k + length], shared) for k in range(0, len(points), length)]
        )

    def _log_density(self, points: Array, shared: bool) -> Array:
        block = self._block
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            placed = self.frame.place(points)
            logs = np.concatenate(
                [
                    self._family.log_likelihood(offsets @ self._columns, self._y, block.weight, u) @ block.share
                    for offsets, u in self._in_runs(placed)
                ]
            )
            misfits = self._prior_misfits(placed)
            logs += self._constant + placed.log_volume - np.einsum("km,km->k", misfits, misfits) / 2
            if self._rest:
                logs += self._rest.at(self._moves(placed))
            if isinstance(self._noise, NoisePrior):
                logs += self._noise.log_density(placed.u)
            if shared and len(self._frames) > 1:
                logs += self._log_share(placed)
        return np.where(np.isfinite(logs), logs, _LOWEST)

    def slope(self, points: Array) -> Array:
        """Nearly the gradient of `log_density`: it leaves out the peak's share."""
        block = self._block
        frame = self.frame
        shared_features = block.features * block.share[:, None]
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            placed = frame.place(points)
            slopes = np.concatenate(
                [
                    self._family.derivatives(offsets @ self._columns, self._y, block.weight, u).slope @ shared_features
                    for offsets, u in self._in_runs(placed)
                ]
            )
            slopes = (slopes - self._prior_misfits(placed) @ frame.prior.rows[:, :-1]) @ frame.directions
            if self._rest:
                slopes += self._rest.slope(self._moves(placed))[:, :-1]
            slopes = (slopes * placed.spreads) @ frame.rotation
            if frame.learned:
                step = np.eye(frame.dimensions)[-1] * _NOISE_STEP
                rise = self.log_density(points + step, shared=False) - self.log_density(points - step, shared=False)
                slopes = np.column_stack([slopes, rise / (2 * _NOISE_STEP)])
        return np.asarray(np.nan_to_num(slopes, nan=0.0, posinf=0.0, neginf=0.0).clip(-1e50, 1e50))
