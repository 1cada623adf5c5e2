"""The automatic ranges of the parameters' axes.

They hold still while the posterior shrinks, until it is too small to read. Then they close in by one stage.
"""

import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.caching import cached_property
from bayescope.inference.posterior import Posterior
from bayescope.scene.context import SceneContext
from bayescope.scene.regression.response import on_rails
from bayescope.study.cache import Lasting
from bayescope.study.evaluation import nearest_weights, typical_weights
from bayescope.study.scheduler import FRAME

_STAGE = 4.0
"""Each stage is so many times narrower than the one before."""
_SQUARE_STAGE = 2.0
"""The same under equal scales. A square plot has little room, so its stages follow the posterior more closely."""
_SQUARE_SDS = 3.6
"""The least half-width of a square plot, in sds of the wider parameter."""
_NARROWEST = 1e-13
"""The half-width of an axis, as a share of its centre. Any less is lost in rounding."""
_PRIOR_SDS = 2.55
"""The half-width of the widest stage, which just holds the prior's 95% contour at 2.45 sds."""
_ODDS_PRIOR_SDS = 3.3
"""The same for yes or no. While a threshold parts the two, the posterior lies far out in the prior's tail."""
_FLAT_PRIOR_SIZES = 4
"""A flat prior has no width, so the widest stage holds weights of so many times the size of y."""
_LINK_SIZE = 3.0
"""What stands for the size of y, where the weights are those of log odds or of a log rate."""
_ROOM_ABOUT_TRUTH = 0.6
"""What the widest stage keeps free about the target, as a share of the prior's half-width."""
_ROOM_ABOUT_ESTIMATE = 0.9
"""The same for a target that is only an estimate, and that earlier steps stray farther from."""
_NOTCHES = 32
"""The ends of the widest stage move in steps of about one part in so many."""
_STRETCHED = 3
"""The width, in the prior's half-widths, above which the target counts as far outside the prior."""
_STRETCHED_MARGIN = 1.15
"""The prior and a far target lie at opposite ends of the axis. This keeps both off the frame."""
_WEAK_PRIOR_SDS = 4.5
"""The least half-width in posterior sds. A weak prior is not worth keeping in view, so the stages follow closely."""
_LAST_STAGE_SDS = 4.6
"""Just over the least half-width, so that under a weak prior the last posterior fills its stage."""
_CURVE_SDS = 15.0
"""The least half-width for a density curve, which is still readable when narrow."""
_CONTOUR_SDS = 7.0
"""The least half-width for contours and intervals."""
_SDS_IN_VIEW = 3.2
"""A stage holds so much of a posterior that lies off its centre."""
_CLOSER = 0.999
"""A stage must be narrower than this share of the widest to differ from it by more than rounding."""
_MOST_RANKED = 30
"""Where a typical sd takes a ranking of nodes, more weights than this go by their plain sds."""
_CENTRE_STEPS = 4
"""The centre of a stage moves in steps of its half-width over this."""


class _Ranges(NamedTuple):
    """A range for each parameter."""

    centre: Array
    half_width: Array

    @property
    def low(self) -> Array:
        return np.asarray(self.centre - self.half_width)

    @property
    def high(self) -> Array:
        return np.asarray(self.centre + self.half_width)


class _Stages(NamedTuple):
    """The stages of every parameter. None of this depends on the step, so the axes hold still within a stage.

    Attributes
    ----------
    widest : _Ranges
    target : array
        The point that later stages close in on.
    base : array
        The half-width of one stage, from which the others follow.
    least_sds : float
        The least half-width, in sds of the posterior.
    prior_widths : array
        The half-widths that hold the prior alone.
    """

    widest: _Ranges
    target: Array
    base: Array
    least_sds: float
    prior_widths: Array


def _widened(prior: _Ranges, target: Array, room: Array) -> _Ranges:
    """Ranges that hold the prior and the target. They are rounded outwards, so that small edits leave them be."""
    low = np.minimum(prior.low, target - room)
    high = np.maximum(prior.high, target + room)
    stretched_width = _STRETCHED * prior.half_width
    notch = np.exp2(np.ceil(np.log2((high - low) / _NOTCHES))) * np.where(high - low > stretched_width, 2, 1)
    low = np.floor(low / notch) * notch
    high = np.ceil(high / notch) * notch
    margin = np.where(high - low > stretched_width, _STRETCHED_MARGIN, 1.0)
    return _Ranges((low + high) / 2, (high - low) / 2 * margin)


class Zoom:
    """The automatic ranges of the parameters at one step.

    Parameters
    ----------
    context : SceneContext
    rows : (M, M) array
        Leads from the features' weights to the parameters.
    dimensions : int
        How many of the parameters have an axis of their own: 0, 1 or 2.
    """

    def __init__(self, context: SceneContext, rows: Array, dimensions: int) -> None:
        self._context = context
        self._rows = rows
        self._dimensions = dimensions

    @property
    def vague_prior(self) -> bool:
        """Whether the prior is the weak default or flat, and so is not worth keeping in view."""
        return self._context.study.model.scaled or not self._context.engine.proper

    @property
    def widest(self) -> Array:
        """The (M, 2) ranges of the widest stage."""
        widest = self._stages.widest
        return np.column_stack([widest.low, widest.high])

    @property
    def prior_widths(self) -> Array:
        """The (M,) half-widths that hold the prior."""
        return self._stages.prior_widths

    def spans(self, indices: tuple[int, ...], equal: bool = False) -> list[Span]:
        """The ranges of these parameters: the widest stage, until the posterior is too small to read there.

        They all have one width if they are to be `equal`.
        """
        context = self._context
        key = ("zoom", self._plan_depends_on, context.view.quiz, context.previous, context.step, indices, equal)
        return context.fit.cache.for_model(key, lambda: self._spans(list(indices), equal))

    def _spans(self, picked: list[int], equal: bool) -> list[Span]:
        ranges = _Ranges(*(part[picked] for part in self._stages.widest))
        if equal:
            ranges = ranges._replace(half_width=np.full(len(picked), ranges.half_width.max()))
        if self._context.after.usable:
            ranges = self._closed_in(picked, ranges, equal)
        return list(zip(ranges.low.tolist(), ranges.high.tolist(), strict=True))

    def _bulk(self, posterior: Posterior, rows: Array) -> _Ranges:
        """Means, and sds at a typical noise level, which exist even where the tails are heavy."""
        marginals = posterior.marginals(rows)
        slow = self._context.engine.keeps_points and len(self._rows) > _MOST_RANKED
        return _Ranges(marginals.mean, marginals.sd if slow else marginals.typical_sd)

    def _needed(self, picked: list[int], bulk: _Ranges, least_sds: float) -> Array:
        """The least half-widths about the target for a belief with these means and sds."""
        mean, sd = bulk
        to_hold = np.maximum(np.abs(mean - self._stages.target[picked]) + _SDS_IN_VIEW * sd, _NARROWEST * np.abs(mean))
        return np.asarray(np.maximum(least_sds * sd, to_hold))

    def _own_half_widths(self, picked: list[int], bulk: _Ranges) -> Array:
        base = self._stages.base[picked]
        stages = np.ceil(np.log(self._needed(picked, bulk, self._stages.least_sds) / base) / math.log(_STAGE))
        if len(picked) == 2 and abs(stages[0] - stages[1]) <= 1:
            stages[:] = stages.max()  # both axes zoom at once, so that the contours keep their shape
        return np.asarray(base * _STAGE**stages)

    def _equal_half_widths(self, picked: list[int], bulk: _Ranges) -> Array:
        context = self._context
        needed = self._needed(picked, bulk, _SQUARE_SDS).max()
        if context.step - context.previous == 1 and context.before.usable:
            # A zoom comes one point late, so that it does not hide the shrinking that calls for it.
            earlier = self._needed(picked, self._bulk(context.before, self._rows[picked]), _SQUARE_SDS).max()
            needed = min(max(earlier, needed), _SQUARE_STAGE * needed)
        base = self._stages.base[picked].max()
        return np.full(len(picked), base * _SQUARE_STAGE ** np.ceil(np.log(needed / base) / math.log(_SQUARE_STAGE)))

    def _closed_in(self, picked: list[int], widest: _Ranges, equal: bool) -> _Ranges:
        bulk = self._bulk(self._context.after, self._rows[picked])
        half_width = (self._equal_half_widths if equal else self._own_half_widths)(picked, bulk)
        centre = np.round(self._stages.target[picked] / half_width * _CENTRE_STEPS) * half_width / _CENTRE_STEPS
        outside = np.abs(bulk.centre - widest.centre) + bulk.half_width > widest.half_width
        moved = (half_width < widest.half_width * _CLOSER) | (outside.any() if equal else outside)
        return _Ranges(np.where(moved, centre, widest.centre), np.where(moved, half_width, widest.half_width))

    @cached_property
    def _stages(self) -> _Stages:
        if self._context.view.quiz:
            return self._plan()
        key = ("zoom stages", self._plan_depends_on)
        # Where even an inexact truth gives the target, the points play no part.
        return self._context.fit.cache.for_model(Lasting(*key) if self._has_typical_weights else key, self._plan)

    @property
    def _plan_depends_on(self) -> Hashable:
        """Besides the points and the model."""
        return self._context.study.generator, self._context.study.source, self._dimensions

    @property
    def _has_typical_weights(self) -> bool:
        return self._context.study.endless and self._context.fit.solving(1) < FRAME

    def _plan(self) -> _Stages:
        context = self._context
        study = context.study
        prior = self._prior_ranges()
        last = context.after if study.endless else context.last
        target, sd = self._bulk(last, self._rows) if last.usable else prior
        room = _ROOM_ABOUT_ESTIMATE
        if study.generator and not study.view.quiz:
            nearest = nearest_weights(study.generator, context.basis)
            if nearest.exact:
                target = self._rows @ nearest.weights
                room = _ROOM_ABOUT_TRUTH
            elif self._has_typical_weights:
                target = self._rows @ typical_weights(study.generator, context.engine)
        widest = _widened(prior, target, prior.half_width * room)
        base = widest.half_width
        least_sds = _WEAK_PRIOR_SDS
        if not (self.vague_prior or study.start):
            least_sds = _CURVE_SDS if self._dimensions == 1 else _CONTOUR_SDS
        elif not study.endless:
            half_octaves = np.ceil(2 * np.log2(_LAST_STAGE_SDS * sd))
            base = 2 ** (half_octaves / 2)
        return _Stages(widest, target, base, least_sds, prior.half_width)

    def _prior_ranges(self) -> _Ranges:
        context = self._context
        prior = context.fit.posterior(0)
        if prior.determined:
            mean, sd = self._bulk(prior, self._rows)
            sds = _ODDS_PRIOR_SDS if on_rails(context.study) else _PRIOR_SDS
            return _Ranges(mean, np.maximum(sds * sd, _NARROWEST * np.abs(mean)))
        scales = context.study.scales
        linked = context.engine.family.link
        centre = self._rows @ context.basis.constant * (0.0 if linked else scales.y_centre)
        y_size = _LINK_SIZE if linked else scales.y_size(context.basis.intercept)
        return _Ranges(centre, np.abs(self._rows).sum(axis=1) * _FLAT_PRIOR_SIZES * y_size)
