"""The engine for a Gaussian prior and a family without sufficient statistics.

Its numerics are imported on first use, since every saved file's reader imports this module.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import TYPE_CHECKING, cast

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import Basis
from bayescope.inference.engine import Capability, Consistency, Costs, Engine, Statistics, Tuning
from bayescope.inference.families.counts import CountFamily
from bayescope.inference.families.gaussian import LearnedNoise
from bayescope.inference.families.noise import Noise, Tabulated
from bayescope.inference.families.smooth import SmoothFamily
from bayescope.inference.families.student import Student
from bayescope.inference.observations import Observations
from bayescope.inference.posterior import Posterior, PosteriorSeries
from bayescope.inference.prior import Prior
from bayescope.inference.weighted.statistics import KeptPoints, filled, merge
from bayescope.progress import Progress, portion, unwatched

if TYPE_CHECKING:
    from bayescope.inference.weighted.linked import LinkedPosterior

_BLOCK_SIZE = 16384
_SCORED_AT_ONCE = 64
_EASY_WEIGHTS = 12
"""With more, a posterior is likely to need chains."""


def _own(statistics: Statistics) -> KeptPoints:
    """An engine is only ever handed statistics of its own making, or ones that passed its `check`."""
    return cast(KeptPoints, statistics)


@dataclass(frozen=True, eq=False)
class WeightedEngine(Engine):
    """Inference from the points themselves, by weighted nodes about the posterior's peaks."""

    basis: Basis
    prior: Prior
    family: SmoothFamily
    forgetting: float = 1.0
    half_life: float | None = None

    capabilities = frozenset(
        {Capability.FUNCTION, Capability.WEIGHT_SPACE, Capability.TUNING, Capability.APPROXIMATION}
    )

    @property
    def noise(self) -> Noise:
        """The noise precision or its prior; 1 for a family without noise."""
        return self.family.noise_precision

    @property
    def proper(self) -> bool:
        return not self.prior.flat

    @property
    def no_evidence(self) -> str | None:
        if self.proper and self.forgetting < 1:
            return "with forgetting the evidence would need a whole fit for each point, so this family has none"
        return super().no_evidence

    @property
    def sums_scores(self) -> bool:
        return False

    @cached_property
    def costs(self) -> Costs:
        size = self.basis.size
        passes = 1 if self.family.concave else 3
        solving = 2e-3 if size <= _EASY_WEIGHTS else passes**2 * (1e-2 + 4e-5 * size**2)
        reading = passes * (1e-7 + 1e-8 * size + 4e-10 * size**2)
        return Costs(2e-9, tracing=2 * solving, scoring=2 * solving, solving=solving, reading=reading)

    @property
    def statistics_key(self) -> Hashable:
        return "points", self.fading, self.family.extra

    @property
    def block_size(self) -> int:
        return _BLOCK_SIZE

    def empty(self) -> KeptPoints:
        return KeptPoints()

    def summarise(self, points: Observations) -> KeptPoints:
        return KeptPoints.of(points, self.fading)

    def merge(self, parts: Sequence[Statistics]) -> KeptPoints:
        return merge(cast(Sequence[KeptPoints], parts), self.fading)

    def faded(self, statistics: Statistics, later: Statistics) -> KeptPoints:
        return _own(statistics).faded(self.fading.left(statistics, later))

    def check(self, statistics: Statistics) -> None:
        self.prior.check(self.basis.size)
        if not (isinstance(statistics, KeptPoints) and statistics.sound_for(self.basis.input_shape)):
            raise ValueError("its data does not match its basis")
        self.fading.check(statistics)
        for run in statistics.runs:
            self.family.check(Observations(run.x, run.y, run.weight))

    def log_constant(self, points: KeptPoints) -> float:
        """The part of the points' log likelihood that depends on no parameter."""
        constants = (self.family.log_constants(run.y, filled(run.weight, run)) for run in points.runs)
        return sum(float(logs @ filled(run.share, run)) for logs, run in zip(constants, points.runs, strict=True))

    def posterior(self, statistics: Statistics, coarse: bool = False) -> "LinkedPosterior":
        from bayescope.inference.weighted.posterior import posterior_of

        return posterior_of(self, _own(statistics), coarse)

    def series(
        self, statistics: Sequence[Statistics], coarse: bool = False, progress: Progress = unwatched
    ) -> PosteriorSeries:
        from bayescope.inference.weighted.series import WeightedSeries

        return WeightedSeries(self, cast(Sequence[KeptPoints], statistics), coarse, progress)

    def running(
        self, start: Statistics, points: Observations, coarse: bool = False, progress: Progress = unwatched
    ) -> PosteriorSeries:
        singles = (points.pick(np.s_[k : k + 1]) for k in range(len(points.y)))
        return self.series(list(accumulate(singles, self.extend, initial=start)), coarse, progress)

    def log_scores(self, start: Statistics, points: Observations, progress: Progress = unwatched) -> Array:
        count = len(points.y)
        scores = [np.empty(0)]
        for first in range(0, count, _SCORED_AT_ONCE):
            part = points.pick(np.s_[first : first + _SCORED_AT_ONCE])
            own_progress = portion(progress, first / count, (first + len(part.y)) / count)
            scores.append(self.running(start, part, progress=own_progress).log_scores(part))
            start = self.extend(start, part)
        return np.concatenate(scores)

    def consistency(self, statistics: Statistics, batch: Observations) -> Consistency | None:
        from bayescope.inference.weighted.consistency import consistency

        return consistency(self, self.posterior(statistics, coarse=True), batch)

    def handed_over(self, posterior: Posterior) -> "WeightedEngine | None":
        if self.basis.latent:
            return None
        weights = posterior.marginals(self.conversion)
        family = self.family
        try:
            if isinstance(family, Student) and posterior.noise and posterior.noise.learned:
                scales, densities = (column[::-1] for column in posterior.noise.curve())
                prior = Tabulated(-2 * np.log(scales), np.log(densities * scales + 1e-300))
                family = replace(family, noise=LearnedNoise(prior))
            return replace(self, prior=Prior.of(weights.sd**-2, weights.mean, self.conversion), family=family)
        except ValueError:
            return None  # the posterior lies beyond the range in which a prior can be stated

    def rough_log_evidence(self, statistics: Statistics) -> float:
        from bayescope.inference.weighted.design import Design
        from bayescope.inference.weighted.peaks import Problem, find_peaks

        points = _own(statistics)
        if not points.runs:
            return 0.0
        peaks = find_peaks(Problem(self.family, self.prior), Design(self.basis, points.whole))
        return float(peaks[0].log_mass) + self.log_constant(points) if peaks else -math.inf

    def tune(self, statistics: Statistics, points: Callable[[], Observations], progress: Progress) -> Tuning:
        from bayescope.inference.weighted.tuning import best_prior_factor

        return Tuning(best_prior_factor(self, statistics, progress))

    def tuned(self, statistics: Statistics) -> "WeightedEngine":
        """This engine, with the prior scale at which the evidence is greatest."""
        from bayescope.inference.weighted.tuning import best_prior_factor

        return self.rescaled(best_prior_factor(self, statistics, unwatched))

    def sized(self) -> "WeightedEngine":
        """For counts that each carry their trials or their exposure."""
        return replace(self, family=replace(cast(CountFamily, self.family), sized=True))

    def rescaled(self, prior_factor: float) -> "WeightedEngine":
        """With the prior precision multiplied by a factor."""
        return replace(self, prior=self.prior.scaled(prior_factor))
