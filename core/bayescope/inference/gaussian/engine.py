"""Everything that a belief holds besides its data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis
from bayescope.inference.families.noise import Noise, NoisePrior
from bayescope.inference.gaussian.conditional import Conditional
from bayescope.inference.gaussian.posterior import Posterior
from bayescope.inference.gaussian.statistics import GaussianStatistics, fill_rows, merge, summarise
from bayescope.inference.prior import Prior


@dataclass(frozen=True, eq=False)
class GaussianEngine:
    basis: Basis
    prior: Prior
    noise: Noise
    forgetting: float = 1.0

    def __post_init__(self) -> None:
        if not 0 < self.forgetting <= 1:
            raise ValueError(f"forgetting must be above 0 and at most 1, not {self.forgetting}")

    @cached_property
    def conversion(self) -> Array:
        """From the weights of the features to the user's."""
        return self.basis.conversion()

    @cached_property
    def noise_variance(self) -> float | None:
        """Set where a posterior follows from the last by a rank-one step: known noise and no forgetting."""
        return None if isinstance(self.noise, NoisePrior) or self.forgetting < 1 else 1 / self.noise

    def posterior(self, statistics: GaussianStatistics, coarse: bool = False) -> Posterior:
        return Posterior(Conditional(statistics, self.prior, self.noise), coarse)

    def rows(self, x: Array, y: Array, weight: Array | None) -> Array:
        return fill_rows(np.empty((len(y), self.basis.size + 1)), self.basis, x, y, weight)

    def extend(self, statistics: GaussianStatistics, x: Array, y: Array, weight: Array | None) -> GaussianStatistics:
        newer = summarise(self.basis, x, y, weight, self.forgetting)
        return merge([statistics, newer], self.forgetting) if statistics.count else newer
