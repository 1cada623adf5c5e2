"""The posteriors of the quantity engine, one at a time and in series."""

from functools import lru_cache
from typing import cast

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.distribution import LEVEL, Distribution
from bayescope.inference.estimates import Estimate
from bayescope.inference.families.outcomes import Measurements, OutcomeFamily, Tally
from bayescope.inference.observations import Observations
from bayescope.inference.posterior import Arithmetic, NoisePosterior, Posterior, PosteriorSeries, Trace
from bayescope.inference.quantity.noise import GivenNoise, MixedNoise, UnlearnedNoise
from bayescope.inference.quantity.predictive import outlook
from bayescope.inference.quantity.statistics import Tallies, sizes_of
from bayescope.inference.quantity.updates import Update, Updated

RULED_OUT = "the prior rules these outcomes out: none of its values could have given them"
_TOO_FEW = "learning the noise needs two different values"


def _informing(family: OutcomeFamily, tally: Tally) -> Tally:
    """Without outcomes that are too few to have a likelihood."""
    return tally.times(family.informs(tally))


def _predicts(family: OutcomeFamily, tally: Tally) -> Array:
    """Whether there is enough to tell how the next outcome scatters."""
    needs_data = isinstance(family, Measurements) and family.vague
    return np.asarray(family.informs(tally) & ((tally.size > 0) | (not needs_data)))


@lru_cache(maxsize=64)
def _updated(update: Update, tallies: tuple[tuple[float, ...], ...], coarse: bool) -> Updated:
    """A step or an edit changes one group's tally, and the others keep their posteriors."""
    return update(Tally(*np.array(tallies).T), coarse)


class QuantityPosterior(Posterior):
    """Independent posteriors, one for each of the named groups."""

    def __init__(self, update: Update, names: tuple[str, ...], statistics: Tallies, coarse: bool) -> None:
        self._update = update
        self._family = update.family
        self._names = names
        self._statistics = statistics
        self._coarse = coarse
        self._whole = statistics.tally(len(names))
        self._tally = _informing(self._family, self._whole)
        self._updated: dict[tuple[int, ...], Updated] = {}

    def _of(self, *groups: int) -> Updated:
        if groups not in self._updated:
            self._updated[groups] = _updated(
                self._update, tuple(zip(*self._tally.pick(list(groups)), strict=True)), self._coarse
            )
        return self._updated[groups]

    @property
    def count(self) -> int:
        return int(self._statistics.count)

    @cached_property
    def determined(self) -> bool:
        return not self._update.prior.distribution.discrete or self.log_evidence > -np.inf

    @cached_property
    def noise_learned(self) -> bool:
        informed = self._family.informs(self._whole)
        return bool(informed.all() and _predicts(self._family, self._whole).any())

    @property
    def shortfall(self) -> str | None:
        if not self.determined:
            return RULED_OUT
        if self.noise_learned:
            return None
        lacking = [
            name for name, enough in zip(self._names, self._family.informs(self._whole), strict=True) if not enough
        ]
        where = f" in {lacking[0]}" if lacking and len(self._names) > 1 else ""
        return f"{_TOO_FEW}{where}"

    @property
    def rests_on_prior(self) -> bool:
        return False

    @property
    def predicts_observations(self) -> bool:
        return bool(self.determined and _predicts(self._family, self._whole).all())

    @cached_property
    def log_evidence(self) -> float:
        each = (self._of(group).log_evidence.item() for group in range(len(self._names)))
        return float(sum(each) + self._statistics.log_constant)

    @cached_property
    def noise(self) -> NoisePosterior | None:
        """None for counts, and where each of several groups learns its own."""
        family = self._family
        if not isinstance(family, Measurements):
            return None
        if family.known_precision:
            return GivenNoise(family.known_scatter(None))
        if len(self._names) > 1:
            return None
        if not self.noise_learned:
            return UnlearnedNoise()
        return MixedNoise(family, self._tally.pick(0), self._of(0).marginals, self._coarse)

    def marginals(self, rows: Array) -> Distribution:
        return self._of(*rows.argmax(axis=1).tolist()).marginals

    def function(self, features: Array) -> Distribution:
        return self.marginals(features)

    def covariance(self, rows: Array) -> Array:
        variances = [self._of(group).marginals.sd.item() ** 2 for group in range(len(self._names))]
        return np.asarray(rows * variances @ rows.T)

    def unbounded(self, rows: Array) -> Array:
        return np.zeros(len(rows), bool)

    def estimates(self, rows: Array, names: tuple[str, ...], level: float = LEVEL) -> list[Estimate]:
        """A group that has too few values for its noise does not hold back the others."""
        usable = self._family.informs(self._whole) & self.determined
        estimates = []
        for group, name in zip(rows.argmax(axis=1).tolist(), names, strict=True):
            if usable[group]:
                estimates += Estimate.each_of(self._of(group).marginals, (name,), np.zeros(1, bool), level)
            else:
                estimates.append(Estimate(name))
        return estimates

    def samples(self, normals: Array, uniforms: Array) -> tuple[Array, Array]:
        from scipy.special import ndtr

        columns = [self._of(group).marginals.quantiles(ndtr(z).tolist()).ravel() for group, z in enumerate(normals.T)]
        return np.column_stack(columns), self._noise_samples(columns[0], uniforms)

    def _noise_samples(self, means: Array, uniforms: Array) -> Array:
        """The sd that goes with each sample of the mean; NaN where there is no one noise."""
        from scipy.special import gammainccinv

        noise = self.noise
        if not (noise and noise.learned and self.noise_learned):
            return np.full(len(uniforms), noise.typical_sd if noise else np.nan)
        shape, rate = cast(Measurements, self._family).precision_given(means, self._tally.pick(0))
        return np.asarray(np.sqrt(rate / gammainccinv(shape, uniforms)))

    def predicts(self, group: int) -> bool:
        """Whether there is enough to tell how one group's next outcome scatters."""
        return bool(self.determined and _predicts(self._family, self._whole)[group])

    def tally(self, group: int) -> Tally:
        return Tally(*map(float, self._whole.pick(group)))

    def step_log_likelihood(self, before: Posterior, group: int, values: Array) -> Array:
        later = self._tally.pick(group)
        earlier = cast(QuantityPosterior, before)._tally.pick(group)
        inside = np.clip(values, *self._family.support)
        if self._family.counts:
            added = np.maximum(np.subtract(later, earlier), 0.0)
            added[added < 1e-12 * np.array(later)] = 0.0  # only the rounding of forgetting
            logs = self._family.log_likelihood(inside, Tally(*added))
        else:
            logs = self._family.log_likelihood(inside, later) - self._family.log_likelihood(inside, earlier)
        return np.where(inside == values, logs, -np.inf)

    def outlook(self, group: int, size: float) -> Distribution:
        if not self.predicts(group):
            raise ValueError(f"nothing can be predicted yet: {self.shortfall or _TOO_FEW}")
        return outlook(self._family, self._of(group).marginals, self._tally.pick(group), size, self._coarse)

    def arithmetic(self, before: Posterior, group: int) -> Arithmetic | None:
        return self._update.arithmetic(before.tally(group), self.tally(group))


class QuantitySeries(PosteriorSeries):
    """The posteriors for an (S, G) tally, with the sum of the `log_constants` at each step."""

    def __init__(self, update: Update, tally: Tally, log_constants: Array, coarse: bool) -> None:
        self._update = update
        self._family = update.family
        self._tally = tally
        self._log_constants = log_constants
        self._coarse = coarse

    @cached_property
    def _runs(self) -> list[list[Updated]]:
        """For each group, its posteriors along the series."""
        tally = _informing(self._family, self._tally)
        groups = range(tally.size.shape[1])
        return [list(self._update.in_runs(tally.pick(np.s_[:, group]), self._coarse)) for group in groups]

    @cached_property
    def _each_log_evidence(self) -> Array:
        return np.column_stack([np.concatenate([run.log_evidence for run in runs]) for runs in self._runs])

    @property
    def log_evidence(self) -> Array:
        whole = self._each_log_evidence.sum(axis=1) + self._log_constants
        return np.where(self._family.informs(self._tally).all(axis=1), whole, np.nan)

    @property
    def predicts(self) -> Array:
        return np.asarray(_predicts(self._family, self._tally).all(axis=1))

    def trace(self, rows: Array, level: float = LEVEL) -> Trace:
        groups = rows.argmax(axis=1)
        numbers = [
            np.hstack(
                [[run.marginals.mean, run.marginals.sd, *run.marginals.interval(level)] for run in self._runs[group]]
            )
            for group in groups
        ]
        usable = self._family.informs(self._tally) & np.isfinite(self._each_log_evidence)
        mean, sd, lower, upper = np.where(usable[:, groups], np.stack(numbers, axis=-1), np.nan)
        classical = np.where(self._tally.size > 0, self._tally.mean, np.nan)
        return Trace(mean, sd, lower, upper, classical[:, groups])

    def log_scores(self, points: Observations) -> Array:
        """While only the data can tell the noise, the first two values of a group share the score of the second."""
        count = len(points.y)
        if not count:
            return np.empty(0)
        sizes = sizes_of(points)
        before = self._tally.pick((np.arange(count), points.x.astype(int)))
        after = before.joined(Tally(sizes, points.y, 0.0))
        both = Tally(*np.stack([before, after], axis=-1).reshape(3, -1))
        earlier, later = self._update.log_evidence(_informing(self._family, both), self._coarse).reshape(count, 2).T
        gained = later - np.where(np.isfinite(earlier), earlier, 0.0)
        return np.asarray(gained + self._family.log_constants(points.y, sizes))
