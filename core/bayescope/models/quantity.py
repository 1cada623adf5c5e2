"""Beliefs about one unknown: a proportion, a rate or a mean."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, finite
from bayescope.inference.contrasts import chances_of_highest, difference
from bayescope.inference.families.noise import Gamma, Noise, checked_noise, checked_sd
from bayescope.inference.families.outcomes import Measurements, Trials
from bayescope.inference.fields import checked_number
from bayescope.inference.observations import Observations
from bayescope.inference.quantity_priors import GammaPrior, QuantityPrior
from bayescope.models.belief import Belief
from bayescope.models.columns import Columns, Outcomes
from bayescope.models.fitting import prior_belief
from bayescope.models.labels import key_of
from bayescope.models.marginal import Marginal
from bayescope.models.outcome_arrays import are_words, numbered_groups, numbered_words, numbers_of
from bayescope.models.quantity_model import GROUP_SCALES, QuantityModel, parse_prior
from bayescope.words import counted

StatedPrior = QuantityPrior | Gamma | str
"""A prior as an object, or as on the command line."""


def as_prior(prior: StatedPrior | None) -> QuantityPrior | None:
    """The prior on a quantity that this states. A `Gamma` serves here as it does for a noise precision."""
    if isinstance(prior, Gamma):
        return GammaPrior(prior.shape, prior.rate)
    if isinstance(prior, str):
        return parse_prior(prior)
    if not isinstance(prior, QuantityPrior | None):
        raise ValueError(f"{prior!r} is not a prior on a quantity: use one such as Beta(1, 1) or Normal(0, 10)")
    return prior


def _noise_of(noise_sd: float | None, noise_precision: Noise | None) -> Noise | None:
    if noise_sd is None:
        return None if noise_precision is None else checked_noise(noise_precision)
    if noise_precision is not None:
        raise ValueError("give noise_sd or noise_precision, not both")
    return float(checked_sd(checked_number(noise_sd, "noise_sd"))) ** -2


class Quantity(Belief):
    """What is believed about one unknown, or about one in each of some groups. It never changes.

    It has the `marginal`, `summary`, `count`, `log_evidence`, `sample` and `save` of any `Belief`.
    """

    def __init__(self, model: QuantityModel, groups: Sequence[object] = ()) -> None:
        columns = Columns(x="", outcomes=Outcomes(model.quantity, groups=tuple(map(str, groups))))
        vars(self).update(vars(prior_belief(model, GROUP_SCALES, columns)))

    def _grouped(self, by: Any, count: int) -> tuple[Self, Array]:
        """This belief with room for the groups of some outcomes, and the number of each one's group."""
        outcomes = self._outcomes
        if by is None:
            if outcomes.groups:
                raise ValueError(f"this belief has groups, so give by=, such as by={outcomes.groups[0]!r}")
            return self, np.zeros(count)
        if self.count and not outcomes.groups:
            raise ValueError("the earlier outcomes had no groups, so these cannot have any")
        numbers, outcomes = numbered_groups(by, outcomes, count)
        return self._with_outcomes(outcomes), numbers

    @property
    def _outcomes(self) -> Outcomes:
        return cast(Outcomes, self.record.columns.outcomes)

    def _with_outcomes(self, outcomes: Outcomes) -> Self:
        return cast(Self, self.in_columns(replace(self.record.columns, outcomes=outcomes)))

    def marginal(self, which: Any = None) -> Marginal:
        """The distribution of the quantity, or of one group's. Where groups are numbers, a number is no index."""
        by_key = {key_of(name): name for name in self._outcomes.groups}
        is_label = isinstance(which, str | bool | float) or any(key.lstrip("-").isdecimal() for key in by_key)
        if which is None or not is_label:
            return super().marginal(which)
        return super().marginal(by_key.get(key_of(str(which)), str(which)))

    def _checked(self, y: ArrayLike, size: ArrayLike | None, size_name: str, by: Any) -> tuple[Self, Observations]:
        values = numbers_of(y, "y")
        belief, numbers = self._grouped(by, len(values))
        points = Observations(numbers, values, None if size is None else numbers_of(size, size_name, len(values)))
        if points.weight is not None and points.weight.min(initial=1.0) <= 0:
            if points.weight.min() < 0:
                raise ValueError(f"{size_name} must not be negative")
            if values[points.weight == 0].any():
                raise ValueError(f"a count above 0 is impossible where {size_name} is 0")
            points = points.pick(points.weight > 0)
        if size is not None and not belief._outcomes.size_name:
            # So that a table which goes on from this belief must say its sizes too.
            belief = belief._with_outcomes(replace(belief._outcomes, size_name=size_name))
        return belief, points

    def _absorb(self, y: ArrayLike, size: ArrayLike | None, size_name: str, by: Any) -> Self:
        if self.count and (point := self._single.outcome(y, size, by)):
            return self._after_point(point)
        belief, points = self._checked(y, size, size_name, by)
        model = self.record.model
        if model and len(points.y) and not self.count and not isinstance(self.engine.family, Trials):
            belief.engine.check_points(points)  # before they set the scales, of which a proportion has none
            belief = cast(Self, belief.on_scales(model.scales_of(points)))
        return cast(Self, belief.after(points))

    def _outlook(self, group: Any, size: float) -> Marginal:
        marginal = self.marginal(group)
        if finite(size, "the size") <= 0:
            raise ValueError(f"there is nothing to predict in {size:g} trials or exposure")
        self.engine.family.check(Observations(np.zeros(1), np.zeros(1), np.array([size])))
        return Marginal("the next outcome", self.posterior.outlook(self.names.index(marginal.name), size))

    def highest(self) -> dict[str, float]:
        """For each group, the probability that its quantity is the highest."""
        marginals = [self.marginal(name).distribution for name in self.names]
        return dict(zip(self.names, chances_of_highest(marginals).tolist(), strict=True))

    def difference(self, first: Any, second: Any) -> Marginal:
        """The distribution of one group's quantity less another's. Its quantiles are good to about 1% of its sd."""
        ours = self.marginal(first)
        theirs = self.marginal(second)
        if ours.name == theirs.name:
            raise ValueError("a difference needs two different groups")
        return Marginal(f"{ours.name} − {theirs.name}", difference(ours.distribution, theirs.distribution))

    def __repr__(self) -> str:
        posterior = self.posterior
        if not posterior.usable:
            return f"<{type(self).__name__}: {posterior.shortfall}>"
        marginals = map(self.marginal, self.names)
        numbers = ", ".join(f"{each.name} {each.mean:.6g} ± {each.sd:.3g}" for each in marginals)
        return f"<{type(self).__name__} after {counted(self.count, 'point')}: {numbers}>"


class Proportion(Quantity):
    """The chance of a success, such as heads.

    Parameters
    ----------
    prior : Beta, Normal, Uniform, Hypotheses, DensityTable or str, optional
        Flat by default.
    forgetting : float
        A point k before the newest counts this to the power k.
    groups : sequence of labels, optional
        Groups to begin with. `update` adds any others as they come.
    """

    def __init__(
        self, prior: StatedPrior | None = None, *, forgetting: float = 1.0, groups: Sequence[object] = ()
    ) -> None:
        super().__init__(QuantityModel("proportion", as_prior(prior), None, forgetting), groups)

    def update(self, y: ArrayLike, trials: ArrayLike | None = None, *, by: Any = None, success: object = None) -> Self:  # type: ignore[override]
        """The belief after more outcomes.

        Parameters
        ----------
        y : int or (N,) array_like
            1 for a success and 0 for a failure, or one of two words or, with `trials`, the number of successes.
        trials : int or (N,) array_like, optional
        by : label or (N,) array_like, optional
            The group of each outcome.
        success : str or number, optional
            Which of two words or numbers counts, here and later. By default it is yes, true, pass and the like.
        """
        labelled = trials is None and self._single.labelled
        if success is None and not labelled and not are_words(y):
            return self._absorb(y, trials, "trials", by)
        if trials is not None:
            raise ValueError("with trials, y must be the numbers of successes")
        ones, outcomes = numbered_words(y, self._outcomes, success)
        return self._with_outcomes(outcomes)._absorb(ones, None, "trials", by)

    def predict(self, trials: int = 1, *, group: Any = None) -> Marginal:  # type: ignore[override]
        """The distribution of the successes in so many more trials, in one of the groups if there are any."""
        return self._outlook(group, trials)


class Rate(Quantity):
    """The number of events to expect in a unit of exposure, such as faults in a year.

    Parameters
    ----------
    prior : Gamma, Normal, Uniform, Hypotheses, DensityTable or str, optional
        By default it is worth half an event, in next to no exposure on the scale of the first data.
    forgetting : float
        A point k before the newest counts this to the power k.
    groups : sequence of labels, optional
        Groups to begin with. `update` adds any others as they come.
    """

    def __init__(
        self, prior: StatedPrior | None = None, *, forgetting: float = 1.0, groups: Sequence[object] = ()
    ) -> None:
        super().__init__(QuantityModel("rate", as_prior(prior), None, forgetting), groups)

    def update(self, y: ArrayLike, exposure: ArrayLike | None = None, *, by: Any = None) -> Self:  # type: ignore[override]
        """The belief after more counts.

        Parameters
        ----------
        y : int or (N,) array_like
            The numbers of events.
        exposure : float or (N,) array_like, optional
            The time, length or population in which each was counted; 1 by default.
        by : label or (N,) array_like, optional
            The group of each count.
        """
        return self._absorb(y, exposure, "exposure", by)

    def predict(self, exposure: float = 1.0, *, group: Any = None) -> Marginal:  # type: ignore[override]
        """The distribution of the events in so much more exposure, in one of the groups if there are any."""
        return self._outlook(group, exposure)


class Mean(Quantity):
    """The true value behind measurements that have normal noise.

    Parameters
    ----------
    prior : Normal, Uniform, Hypotheses, DensityTable or str, optional
        By default it is weak on the scale of the data.
    noise_sd : float, optional
        The known sd of one measurement. Without it or `noise_precision`, the noise is learned from the data alone.
    noise_precision : float or Gamma, optional
        1 / sd², or a prior on it.
    forgetting : float
        A point k before the newest counts this to the power k.
    groups : sequence of labels, optional
        Groups to begin with. `update` adds any others as they come.
    """

    def __init__(
        self,
        prior: StatedPrior | None = None,
        *,
        noise_sd: float | None = None,
        noise_precision: Noise | None = None,
        forgetting: float = 1.0,
        groups: Sequence[object] = (),
    ) -> None:
        noise = _noise_of(noise_sd, noise_precision)
        super().__init__(QuantityModel("mean", as_prior(prior), noise, forgetting), groups)

    @property
    def noise_precision(self) -> Noise:
        """The noise precision, or its prior."""
        return cast(Measurements, self.engine.family).noise

    def update(self, y: ArrayLike, *, by: Any = None) -> Self:  # type: ignore[override]
        """The belief after more measurements.

        Parameters
        ----------
        y : float or (N,) array_like
        by : label or (N,) array_like, optional
            The group of each measurement.
        """
        return self._absorb(y, None, "", by)

    def predict(self, *, group: Any = None) -> Marginal:  # type: ignore[override]
        """The distribution of one more measurement, in one of the groups if there are any."""
        return self._outlook(group, 1.0)
