"""Many posteriors of the Gaussian engine at once, from a stack of statistics."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import Basis
from bayescope.inference.distribution import LEVEL
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.factors import triangle_of
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.gaussian.statistics import GaussianStatistics, fill_rows
from bayescope.inference.mixture import Mixture
from bayescope.inference.observations import Observations
from bayescope.inference.posterior import PosteriorSeries, Trace
from bayescope.inference.prior import Prior

_COARSE_TOLERANCE = 0.1
_FINE_TOLERANCE = 1e-9
_WIDTH_TOLERANCE = 1e-3
_FAR_SDS = 4  # at the noisiest node. A nearer point cannot gain much from more noise
_NEGLIGIBLE_SHARE = -23.0  # ln of the part of a point's density that comes from the last node


class GaussianSeries(PosteriorSeries):
    """A grid whose arrays have a leading axis over the steps."""

    def __init__(self, basis: Basis, grid: NoiseGrid) -> None:
        self._basis = basis
        self._grid = grid
        self._given = grid.conditional

    @cached_property
    def _usable(self) -> Array:
        return np.asarray(self._given.determined & (self._grid.noise_learned | (self._given.statistics.count == 0)))

    @property
    def log_evidence(self) -> Array:
        return np.where(self._given.statistics.count > 0, self._grid.log_evidence, 0.0)

    @property
    def predicts(self) -> Array:
        return np.asarray(self._given.determined & self._grid.noise_learned)

    def trace(self, rows: Array, level: float = LEVEL) -> Trace:
        usable = self._usable[:, None]
        marginals = self._grid.project(rows)
        # Mixtures that are not usable can be wild, and would keep the search for quantiles going.
        marginals = replace(
            marginals,
            means=marginals.means * usable[..., None],
            variances=np.where(usable[..., None], marginals.variances, 1.0),
        )
        sd = np.where(self._grid.unbounded(rows), np.nan, marginals.sd)
        ends = marginals.interval(level, _COARSE_TOLERANCE if self._grid.coarse else _FINE_TOLERANCE)
        mean, sd, lower, upper = (np.where(usable, values, np.nan) for values in (marginals.mean, sd, *ends))
        return Trace(mean, sd, lower, upper, self._least_squares(rows))

    def _least_squares(self, rows: Array) -> Array:
        if self._basis.latent:
            return np.full((len(self._usable), len(rows)), np.nan)  # a process is nothing without its prior
        flat = Prior(np.zeros_like(self._given.prior.rows), self._basis.size, 0.0)
        fits = Conditional(self._given.statistics, flat, 1.0)
        return np.where(fits.determined[:, None], fits.centre @ rows.T, np.nan)

    def log_scores(self, points: Observations) -> Array:
        count = len(points.y)
        if not count:
            return np.empty(0)
        x, y, weight = points.pick(np.minimum(np.arange(len(self._usable)), count - 1))
        grid = self._grid
        function = grid.function(self._basis.features(x)[:, None])
        observation = grid.with_noise(function, 1.0 if weight is None else weight[:, None])
        scores: Array = observation.log_density(y[:, None])[:count, 0]
        if grid.noise_prior and not (grid.coarse or self._basis.process):
            noisiest = Mixture(observation.weights[..., :1], observation.means[..., :1], observation.variances[..., :1])
            beyond = noisiest.log_density(y[:, None])[:count, 0] > scores + _NEGLIGIBLE_SHARE
            # A point at odds with the weights' prior can raise a second peak, with no sign of it at the last node.
            errors = y[:count] - noisiest.means[:count, 0, 0]
            beyond |= np.abs(errors) > _FAR_SDS * np.sqrt(noisiest.variances[:count, 0, 0])
            beyond &= self._given.determined[:count] & (grid.span[0][:count] > grid.noise_prior.support[0])
            if len(outliers := np.flatnonzero(beyond)):
                scores[outliers] = self._evidence_with(outliers, points.pick(outliers)) - grid.log_evidence[outliers]
        return scores

    def _evidence_with(self, steps: Array, points: Observations) -> Array:
        """ln p(y) at these steps with a point added to each, on nodes that reach the noise that an outlier implies."""
        given = self._given
        earlier = given.statistics[steps]
        rows = fill_rows(np.empty((len(steps), given.size + 1)), self._basis, *points)
        later = GaussianStatistics(
            triangle_of(np.concatenate([earlier.triangle, rows[:, None]], axis=1)),
            earlier.count + 1,
            earlier.mass + 1,
            earlier.log_weights + (0.0 if points.weight is None else np.log(points.weight)),
        )
        return NoiseGrid(Conditional(later, given.prior, given.noise)).log_evidence

    def widest_band(self, features: Array) -> Array:
        function = self._grid.function(features)
        widest = function.sd.argmax(axis=-1)[..., None, None]
        at_widest = replace(
            function,
            means=np.take_along_axis(function.means, widest, axis=-2),
            variances=np.take_along_axis(function.variances, widest, axis=-2),
        )
        low, high = at_widest.interval(0.95, _WIDTH_TOLERANCE)
        return np.where(self._usable, (high - low)[..., 0], np.nan)
