"""Many posteriors of the Gaussian engine at once, from a stack of statistics."""

from dataclasses import replace
from functools import partial

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import Basis
from bayescope.inference.distribution import LEVEL
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.observations import Observations
from bayescope.inference.posterior import PosteriorSeries, Trace
from bayescope.inference.prior import Prior

_COARSE_TOLERANCE = 0.1
_FINE_TOLERANCE = 1e-9
_WIDTH_TOLERANCE = 1e-3


class GaussianSeries(PosteriorSeries):
    """A grid whose arrays have a leading axis over the steps."""

    def __init__(self, basis: Basis, grid: NoiseGrid) -> None:
        self._basis = basis
        self._grid = grid
        self._conditional = grid.conditional

    @cached_property
    def _usable(self) -> Array:
        return np.asarray(
            self._conditional.determined & (self._grid.noise_learned | (self._conditional.statistics.count == 0))
        )

    @property
    def log_evidence(self) -> Array:
        return np.where(self._conditional.statistics.count > 0, self._grid.log_evidence, 0.0)

    @property
    def predicts(self) -> Array:
        return np.asarray(self._conditional.determined & self._grid.noise_learned)

    def trace(self, rows: Array, level: float = LEVEL) -> Trace:
        usable = self._usable[:, None]
        marginals = self._grid.project(rows)
        # Mixtures that are not usable can be wild, and would keep the search for quantiles going.
        marginals = replace(
            marginals,
            means=np.where(usable[..., None], marginals.means, 0.0),
            variances=np.where(usable[..., None], marginals.variances, 1.0),
        )
        sd = np.where(self._grid.unbounded(rows), np.nan, marginals.sd)
        ends = marginals.interval(level, _COARSE_TOLERANCE if self._grid.coarse else _FINE_TOLERANCE)
        mean, sd, lower, upper = (np.where(usable, values, np.nan) for values in (marginals.mean, sd, *ends))
        return Trace(mean, sd, lower, upper, self._least_squares(rows))

    def _least_squares(self, rows: Array) -> Array:
        if self._basis.latent:
            return np.full((len(self._usable), len(rows)), np.nan)  # a process is nothing without its prior
        flat = Prior(np.zeros_like(self._conditional.prior.rows), self._basis.size, 0.0)
        fits = Conditional(self._conditional.statistics, flat, 1.0)
        return np.where(fits.determined[:, None], fits.centre @ rows.T, np.nan)

    def log_scores(self, points: Observations) -> Array:
        count = len(points.y)
        if not count:
            return np.empty(0)
        x, y, weight = points.pick(np.minimum(np.arange(len(self._usable)), count - 1))
        from bayescope.inference.gaussian.outliers import observation_of, pick

        grid = self._grid
        features = self._basis.features(x)
        function = grid.function(features[:, None])
        weights = 1.0 if weight is None else weight[:, None]
        observation = observation_of(grid, function, weights, partial(pick, grid, features))
        return observation.log_density(y[:, None])[:count, 0]

    def widest_band(self, features: Array) -> Array:
        function = self._grid.function(features)
        widest = function.sd.argmax(axis=-1)[..., None, None]
        at_widest = replace(
            function,
            means=np.take_along_axis(function.means, widest, axis=-2),
            variances=np.take_along_axis(function.variances, widest, axis=-2),
        )
        low, high = at_widest.interval(LEVEL, _WIDTH_TOLERANCE)
        return np.where(self._usable, (high - low)[..., 0], np.nan)
