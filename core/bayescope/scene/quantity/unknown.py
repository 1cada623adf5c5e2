"""The unknown quantity of one scene: its beliefs, its tallies and its truth, group by group."""

from typing import cast

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.distribution import Distribution
from bayescope.inference.families.outcomes import OutcomeFamily, Tally
from bayescope.inference.posterior import Posterior
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Gesture
from bayescope.scene.thresholds import threshold_on
from bayescope.study.fit import Fit
from bayescope.study.prior_pen import editable_prior
from bayescope.study.sides import sides_of
from bayescope.study.study import Study
from bayescope.study.view import QUANTITY_LINK

_ROUNDING = 1e-12
_DECIMALS = 6
"""A step's count is a difference of faded tallies, and is whole to so many places."""


def family_of(study: Study) -> OutcomeFamily:
    """How the outcomes of a study of one quantity depend on it."""
    return cast(OutcomeFamily, study.engine.family)


def is_share(family: OutcomeFamily) -> bool:
    """Whether outcomes are successes out of trials."""
    return bool(np.isfinite(family.largest_total(1.0)))


class Unknown:
    """Views get it by `context.shared(Unknown)`.

    Attributes
    ----------
    family : OutcomeFamily
    names : tuple of str
        Of the groups. Without any, there is the one name of the quantity.
    group : int
        The one that single views show.
    """

    def __init__(self, context: SceneContext) -> None:
        self._context = context
        self.family = family_of(context.study)
        self.names = context.basis.names
        self.group = context.study.group

    @property
    def groups(self) -> range:
        """The number of every group."""
        return range(len(self.names))

    @property
    def several(self) -> bool:
        """Whether there are groups to tell apart."""
        return len(self.names) > 1

    @property
    def label(self) -> str:
        """That of the quantity's axis."""
        columns = self._context.study.columns
        if columns.outcomes and columns.outcomes.size_name and not is_share(self.family):
            return f"θ, the rate of {columns.y} per unit of {columns.outcomes.size_name}"
        sides = sides_of(self._context.study)
        return f"θ, the {self.family.quantity} of {sides.successes if is_share(self.family) else columns.y}"

    @cached_property
    def named_values(self) -> dict[float, str]:
        """The hypotheses that have names, such as "ill"."""
        prior = editable_prior(self._context.study)
        return prior.named_values if prior else {}

    def titled(self, title: str) -> str:
        """The title of a single view, with its group if there are several."""
        return f"{self.names[self.group]}: {title[0].lower()}{title[1:]}" if self.several else title

    def marginal(self, posterior: Posterior, group: int | None = None) -> Distribution:
        """The distribution of one group's quantity, or by default that of `group`."""
        return posterior.marginals(self._context.engine.conversion[[self.group if group is None else group]])

    def for_threshold(self, fit: Fit, group: int | None = None) -> Distribution:
        """The `marginal` at this step, with its far tails if there is a threshold to read them at."""
        context = self._context
        exact = None if threshold_on(context.view, QUANTITY_LINK) is None else fit.exact_posterior(context.step)
        return self.marginal(exact or fit.posterior(context.step), group)

    @cached_property
    def prior(self) -> Distribution:
        """The belief before the study's first outcome."""
        return self.marginal(self._context.fit.posterior(0))

    @cached_property
    def after(self) -> Distribution:
        """The posterior at this step."""
        return self.marginal(self._context.after)

    @cached_property
    def added(self) -> Tally:
        """The size and the total of this step's outcomes in `group`."""
        before = self._context.before.tally(self.group)
        after = self._context.after.tally(self.group)
        # Forgetting leaves a little rounding in the tally of a group that the step did not touch.
        if np.isclose(after.size, before.size, rtol=_ROUNDING, atol=0):
            return Tally(0.0, 0.0, 0.0)
        total = after.total - before.total
        return Tally(after.size - before.size, round(total, _DECIMALS) if self.family.counts else total, 0.0)

    @cached_property
    def informed(self) -> bool:
        """False while `group` has outcomes, but too few to tell their noise."""
        return bool(self.family.informs(self._context.after.tally(self.group)))

    @property
    def learned(self) -> bool:
        """Whether this step has a likelihood for `group`."""
        return bool(self.added.size) and self.informed

    def vague(self, fit: Fit, group: int) -> bool:
        """Whether a group's belief at this step is still a weak prior, which is too wide for any axis."""
        tally = fit.posterior(self._context.step).tally(group)
        return fit.study.model.scaled and not (tally.size and family_of(fit.study).informs(tally))

    @cached_property
    def truths(self) -> Array | None:
        """The true value in each group, if it is to be shown."""
        generator = self._context.study.generator
        if not (generator and self._context.shows_truth):
            return None
        return np.asarray(generator.function(np.arange(float(len(self.names)))))

    @property
    def prior_gesture(self) -> Gesture:
        """That of a panel which shows the prior. A saved belief cannot be reshaped."""
        return Gesture.SHAPE_PRIOR if editable_prior(self._context.study) else Gesture.NONE

    @property
    def belief_gesture(self) -> Gesture:
        """That of a panel which shows the present belief. Before any outcome, that is the prior."""
        shapes = not self._context.step and self.prior_gesture is Gesture.SHAPE_PRIOR
        return Gesture.SHAPE_PRIOR if shapes else Gesture.SET_THRESHOLD
