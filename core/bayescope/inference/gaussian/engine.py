"""The engine for a Gaussian prior and Gaussian noise."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import Basis
from bayescope.inference.engine import Capability, Consistency, Costs, Engine, Statistics, Tuning
from bayescope.inference.families.gaussian import GaussianFamily, KnownNoise, LearnedNoise
from bayescope.inference.families.noise import Noise, NoisePrior, Tabulated
from bayescope.inference.gaussian import consistency, replay, tuning
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.gaussian.posterior import GaussianPosterior
from bayescope.inference.gaussian.series import GaussianSeries
from bayescope.inference.gaussian.statistics import GaussianStatistics, fill_rows, merge, running, summarise
from bayescope.inference.observations import Observations
from bayescope.inference.posterior import Posterior
from bayescope.inference.prediction import Prediction
from bayescope.inference.prior import Prior
from bayescope.inference.tracker import Tracker
from bayescope.progress import Progress, unwatched

_LEARNED_NOISE_COST = 5  # times that of known noise, in a series of posteriors
_BLOCK_NUMBERS = 16384


def _own(statistics: Statistics) -> GaussianStatistics:
    """An engine is only ever handed statistics of its own making, or ones that passed its `check`."""
    return cast(GaussianStatistics, statistics)


@dataclass(frozen=True, eq=False)
class GaussianEngine(Engine):
    """Exact inference from a triangular factor of the data, with a learned noise integrated out on a grid."""

    basis: Basis
    prior: Prior
    family: GaussianFamily
    forgetting: float = 1.0
    half_life: float | None = None

    capabilities = frozenset({Capability.FUNCTION, Capability.WEIGHT_SPACE, Capability.EQUATIONS, Capability.TUNING})
    tracks = True

    @property
    def noise(self) -> Noise:
        """The noise precision, or its prior."""
        return self.family.noise

    @cached_property
    def noise_variance(self) -> float | None:
        """Set where a posterior follows from the last by a rank-one step: known noise and no fading."""
        return None if isinstance(self.noise, NoisePrior) or self.fading else 1 / self.noise

    @property
    def proper(self) -> bool:
        return not self.prior.flat

    @cached_property
    def costs(self) -> Costs:
        size = self.basis.size
        nodes = _LEARNED_NOISE_COST if isinstance(self.noise, NoisePrior) else 1
        return Costs(
            summarising=(25 + size) * 1.5e-8, tracing=(1e-5 + 2e-7 * size**2) * nodes, scoring=2e-5 + 2e-7 * size**2
        )

    @property
    def statistics_key(self) -> Hashable:
        return self.basis, self.fading, self.family.extra

    @property
    def block_size(self) -> int:
        return max(_BLOCK_NUMBERS // self.basis.size, self.basis.size**2 // 4)

    def rows(self, points: Observations) -> Array:
        """√weight · [Φ y]."""
        return fill_rows(np.empty((len(points.y), self.basis.size + 1)), self.basis, *points)

    def empty(self) -> GaussianStatistics:
        return GaussianStatistics.empty(self.basis.size)

    def summarise(self, points: Observations) -> GaussianStatistics:
        return summarise(self.basis, *points, self.fading)

    def merge(self, parts: Sequence[Statistics]) -> GaussianStatistics:
        return merge(cast(Sequence[GaussianStatistics], parts), self.fading)

    def faded(self, statistics: Statistics, later: Statistics) -> GaussianStatistics:
        return _own(statistics).faded(self.fading.left(statistics, later))

    def check(self, statistics: Statistics) -> None:
        size = self.basis.size
        self.prior.check(size)
        if not (isinstance(statistics, GaussianStatistics) and statistics.sound_for(size)):
            raise ValueError("its data does not match its basis")
        self.fading.check(statistics)

    def grid(self, statistics: Statistics, coarse: bool = False) -> NoiseGrid:
        """The Gaussians that make up the posterior, for one set of statistics or a stack."""
        return NoiseGrid(Conditional(_own(statistics), self.prior, self.noise), coarse, self.basis.unexplained)

    def posterior(self, statistics: Statistics, coarse: bool = False) -> GaussianPosterior:
        return GaussianPosterior(self.grid(statistics, coarse), shared_noise=not self.family.needs_sd)

    def series(
        self, statistics: Sequence[Statistics], coarse: bool = False, progress: Progress = unwatched
    ) -> GaussianSeries:
        stack = GaussianStatistics.stack(cast(Sequence[GaussianStatistics], statistics))
        return GaussianSeries(self.basis, self.grid(stack, coarse))

    def running(
        self, start: Statistics, points: Observations, coarse: bool = False, progress: Progress = unwatched
    ) -> GaussianSeries:
        stack = running(_own(start), self.rows(points), points, self.fading)
        return GaussianSeries(self.basis, self.grid(stack, coarse))

    def log_scores(self, start: Statistics, points: Observations, progress: Progress = unwatched) -> Array:
        return replay.log_scores(self, _own(start), points, progress)

    def replay(self, start: Statistics, points: Observations) -> Prediction:
        return replay.replay(self, _own(start), points)

    def consistency(self, statistics: Statistics, batch: Observations) -> Consistency | None:
        return consistency.consistency(self, _own(statistics), batch)

    def handed_over(self, posterior: Posterior) -> "GaussianEngine | None":
        if self.basis.latent:
            return None
        grid = cast(GaussianPosterior, posterior).grid
        weights = posterior.marginals(self.conversion)
        family = self.family
        try:
            if grid.noise_prior:
                log_precisions, density, _ = grid.noise_table
                family = LearnedNoise(Tabulated(log_precisions[::2], np.log(density[::2] + 1e-300)))
            return replace(self, prior=Prior.of(weights.sd**-2, weights.mean, self.conversion), family=family)
        except ValueError:
            return None  # the posterior lies beyond the range in which a prior can be stated

    def tune(self, statistics: Statistics, points: Callable[[], Observations], progress: Progress) -> Tuning:
        return tuning.tune(self, _own(statistics), points, progress)

    def tuned(self, statistics: Statistics) -> "GaussianEngine":
        """This engine where the evidence is greatest, with a noise that the points share taken as known."""
        return self.rescaled(*tuning.best_scales(self, _own(statistics)))

    def rescaled(self, prior_factor: float, noise_precision: float | None = None) -> "GaussianEngine":
        """With the prior precision multiplied by a factor, and with a known noise if one is given."""
        family = self.family if noise_precision is None else KnownNoise(noise_precision)
        return replace(self, prior=self.prior.scaled(prior_factor), family=family)

    def tracker(self, posterior: Posterior) -> Tracker | None:
        from bayescope.inference.gaussian.tracking.choice import tracker_for

        return tracker_for(self.basis, cast(GaussianPosterior, posterior).grid, self.fading, self.sums_scores)
