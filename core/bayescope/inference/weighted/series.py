"""Many posteriors of the weighted engine, one after another."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.distribution import LEVEL
from bayescope.inference.observations import Observations
from bayescope.inference.posterior import PosteriorSeries, Trace
from bayescope.inference.prior import Prior
from bayescope.inference.quadrature import log_sum_exp
from bayescope.inference.weighted.design import Design, block_of
from bayescope.inference.weighted.importance import effective_count
from bayescope.inference.weighted.linked import LinkedPosterior
from bayescope.inference.weighted.nodes import log_likelihoods
from bayescope.inference.weighted.peaks import Problem, find_peaks
from bayescope.inference.weighted.posterior import posterior_of
from bayescope.inference.weighted.statistics import KeptPoints, merge
from bayescope.progress import Progress, checkpoint

if TYPE_CHECKING:
    from bayescope.inference.weighted.engine import WeightedEngine

_LEAST_NODES = 100
"""A point's score is an average over the nodes if so many of them count, and else a ratio of two evidences."""


class WeightedSeries(PosteriorSeries):
    """`progress` is told of the work of making the posteriors."""

    def __init__(
        self, engine: "WeightedEngine", statistics: Sequence[KeptPoints], coarse: bool, progress: Progress
    ) -> None:
        self._engine = engine
        self._coarse = coarse
        self._posteriors: list[LinkedPosterior] = []
        for points in statistics:
            progress(len(self._posteriors) / len(statistics))
            self._posteriors.append(posterior_of(engine, points, coarse))

    @property
    def log_evidence(self) -> Array:
        return np.array([posterior.log_evidence for posterior in self._posteriors])

    @property
    def predicts(self) -> Array:
        return np.array([posterior.determined and posterior.noise_learned for posterior in self._posteriors])

    def _classical(self, points: KeptPoints, rows: Array) -> Array:
        checkpoint()
        size = self._engine.basis.size
        flat = Problem(self._engine.family, Prior(np.zeros((size, size + 1)), size, 0.0))
        peaks = find_peaks(flat, Design(self._engine.basis, points.whole)) if points.kept > size else []
        return np.asarray(rows @ peaks[0].weights) if peaks else np.full(len(rows), np.nan)

    def trace(self, rows: Array, level: float = LEVEL) -> Trace:
        table = np.full((len(Trace._fields), len(self._posteriors), len(rows)), np.nan)
        for step, posterior in enumerate(self._posteriors):
            table[-1, step] = self._classical(posterior.points, rows)
            if posterior.usable:
                marginals = posterior.marginals(rows)
                sd = np.where(posterior.unbounded(rows), np.nan, marginals.sd)
                table[:-1, step] = marginals.mean, sd, *marginals.interval(level)
        return Trace(*table)

    def _log_score(self, posterior: LinkedPosterior, point: Observations) -> float:
        checkpoint()
        if not posterior.determined:
            return np.nan
        nodes = posterior.nodes
        new = KeptPoints.of(point)
        logs = log_likelihoods(self._engine.family, nodes, block_of(self._engine.basis, new.whole))
        logs += nodes.log_masses
        if effective_count(np.exp(logs - logs.max())) >= _LEAST_NODES:
            return float(log_sum_exp(logs)) + self._engine.log_constant(new)
        after = posterior_of(self._engine, merge([posterior.points, new]), self._coarse)
        return after.log_evidence - posterior.log_evidence

    def log_scores(self, points: Observations) -> Array:
        pairs = zip(self._posteriors, range(len(points.y)), strict=False)
        return np.array([self._log_score(posterior, points.pick(np.s_[k : k + 1])) for posterior, k in pairs])

    def widest_band(self, features: Array) -> Array:
        def widest(posterior: LinkedPosterior) -> float:
            checkpoint()
            return float(np.ptp(posterior.function(features).interval(), axis=0).max()) if posterior.usable else np.nan

        return np.array(list(map(widest, self._posteriors)))
