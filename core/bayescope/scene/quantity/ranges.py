"""The ranges of the quantity's axes. They hold still from step to step, and close in only by large stages."""

import math
from collections.abc import Sequence

import numpy as np

from bayescope.arrays import Span, padded, union
from bayescope.inference.distribution import Distribution
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis
from bayescope.scene.quantity.unknown import Unknown
from bayescope.scene.style import HEADROOM, LEAST_PEAK, ticks_within
from bayescope.study.fit import Fit
from bayescope.study.view import QUANTITY_LINK
from bayescope.ticks import Ticks, number_ticks, round_up
from bayescope.words import short

MARGIN = 0.025
"""Beyond each end of an axis, so that a peak or a bar at the end is seen whole."""
MOST_NUMBERED = 8
"""More bars than these have no room for a number each."""
BAR_MARGIN = 0.1
_TICK_DIGITS = 6
_TAIL = 0.002
"""The share of the mass at each end that an axis need not hold."""
_ROUND_PARTS = 10
"""The ends of a range are multiples of about this part of its width."""
_ROUNDING = 1e-9
_LEAST_OF_SUPPORT = 0.5
"""Beliefs that cover this share of all that the quantity can be are shown against the whole of it."""
_DATA_SPREADS = 2.5
_STAGE = 5
"""Each stage of the zoom is so many times narrower than the last."""
_MOST_STAGES = 16
_LEAST_FILL = 0.5
"""The axis closes in once the beliefs would fill no more than this share of the next stage."""
_HEIGHT_STAGE = 3
_ROUND_HEIGHTS = (1.5, 2.0, 3.0, 5.0, 7.5, 10.0)
_LEAST_HEIGHT = 4
"""The top of a density's axis is at least so many times the height of a level density."""
_ABOVE_CERTAINTY = 1.15
"""Leaves room for the number over a full bar."""


def mass_span(distribution: Distribution) -> Span:
    """The range that holds nearly all of a single distribution, or every one of its hypotheses."""
    if distribution.discrete:
        return distribution.support
    low, high = distribution.quantiles([_TAIL, 1 - _TAIL]).ravel().tolist()
    mean = distribution.mean.item()  # at a steep pole, both quantiles may be 0 to a float
    return min(low, mean), max(high, mean)


def rounded(span: Span) -> Span:
    """A range with its ends moved out to round numbers, so that it seldom changes as they do."""
    low, high = padded(*span, 0)
    step = round_up((high - low) / _ROUND_PARTS)
    return math.floor(low / step + _ROUNDING) * step, math.ceil(high / step - _ROUNDING) * step


def _places_of(unknown: Unknown, fit: Fit) -> list[Span]:
    """Where one model's beliefs begin and end, and where the data points."""
    study = fit.study
    last = fit.posterior(study.points.count)
    prior = unknown.marginal(fit.posterior(0))
    if study.model.scaled and not study.start:
        # A weak prior is far wider than the data, and is to look as level as it is meant to be.
        if unknown.family.counts:
            centre = study.scales.y_centre or 1.0
            reach = _DATA_SPREADS * centre
        else:
            centre = study.scales.y_centre
            reach = _DATA_SPREADS * study.scales.y_spread
        spans = [(centre - reach, centre + reach)]
    else:
        spans = [prior.support if prior.knots.size and not study.start else mass_span(prior)]
    for group in unknown.groups:
        tally = last.tally(group)
        if tally.size and last.usable and not prior.discrete:
            spans += [mass_span(unknown.marginal(last, group)), (float(tally.mean), float(tally.mean))]
    return spans


def whole_span(unknown: Unknown, fits: Sequence[Fit]) -> Span:
    """A range that holds the priors, the last posteriors and the truth. It is the same at every step."""
    spans = [span for fit in fits for span in _places_of(unknown, fit)]
    if unknown.truths is not None:
        spans.append((unknown.truths.min(), unknown.truths.max()))
    least, most = unknown.family.support
    low, high = np.clip(union(spans), least, most).tolist()
    if math.isfinite(most) and (low == high or high - low >= _LEAST_OF_SUPPORT * (most - least)):
        return least, most
    low, high = rounded((low, high))
    return max(low, least), min(high, most)


def own_span(context: SceneContext) -> Span:
    """The `whole_span` of the study's own model. Views get it by `context.shared(own_span)`."""
    return whole_span(context.shared(Unknown), [context.fit])


def closed_in(whole: Span, needed: Span, anchor: float) -> Span:
    """The stage of the zoom at which the `needed` range can be read.

    Parameters
    ----------
    whole, needed : (float, float)
    anchor : float
        Where the beliefs end up. A stage lies about it for as long as they stay in sight there.
    """
    least, most = whole
    low, high = needed
    width = most - least
    if not least <= (low + high) / 2 <= most:
        return rounded(union([whole, needed]))
    stages = math.floor(math.log(_LEAST_FILL * width / max(high - low, width / _STAGE**_MOST_STAGES), _STAGE))
    if stages < 1:
        return whole
    width /= _STAGE**stages
    step = width / _STAGE

    def about(centre: float) -> Span:
        start = least + step * round((centre - width / 2 - least) / step)
        start = min(max(start, least), most - width)
        return start, start + width

    start, stop = about(anchor)
    return (start, stop) if start <= max(low, least) and min(high, most) <= stop else about((low + high) / 2)


def value_axis(context: SceneContext, link: str, span: Span, beliefs: Sequence[Distribution]) -> Axis:
    """An axis for these beliefs, over `span` and a margin.

    It has no ticks where the quantity cannot be. If it holds only a few hypotheses, they are its ticks.
    """
    unknown = context.shared(Unknown)
    hypotheses = sorted({value for belief in beliefs if belief.discrete for value in belief.knots.tolist()})
    named = all(belief.discrete for belief in beliefs) and 1 < len(hypotheses) <= MOST_NUMBERED

    def named_tick(value: float) -> str:
        number = short(value, _TICK_DIGITS)
        return f"{unknown.named_values[value]}: {number}" if value in unknown.named_values else number

    def ticks(shown: Span) -> Ticks:
        low, high = shown
        if named:
            return tuple((value, named_tick(value)) for value in hypotheses if low <= value <= high)
        return ticks_within(unknown.family.support, shown)

    return context.axis(link, unknown.label, padded(*span, BAR_MARGIN if hypotheses else MARGIN), ticks)


def quantity_axis(
    context: SceneContext, whole: Span, shown: Sequence[Distribution], last: Sequence[Distribution]
) -> Axis:
    """The axis on which the `shown` beliefs can be read, on their way to the `last` ones."""
    needed = union(map(mass_span, shown)) if shown else whole
    anchor = float(np.mean([each.mean for each in last]))
    span = whole if all(each.discrete for each in shown) else closed_in(whole, needed, anchor)
    return value_axis(context, QUANTITY_LINK, span, last)


def _round_height(height: float) -> float:
    power = 10.0 ** math.floor(math.log10(height))
    return power * next((step for step in _ROUND_HEIGHTS if step * power >= height), _ROUND_HEIGHTS[-1])


def density_axis(context: SceneContext, link: str, x_axis: Axis, peak: float, last_peak: float = 0.0) -> Axis:
    """An axis that holds a density's `peak`. It is that for the `last_peak`, or one of a few stages below it."""
    low, high = x_axis.span
    needed = max(HEADROOM * peak, _LEAST_HEIGHT / (high - low), LEAST_PEAK)
    if HEADROOM * last_peak < needed:
        top = _round_height(needed)
    else:
        top = _round_height(HEADROOM * last_peak)
        top /= _HEIGHT_STAGE ** max(math.floor(math.log(top / needed, _HEIGHT_STAGE)), 0)
    return context.axis(link, "density", (0, top))


def _percent_ticks(span: Span) -> Ticks:
    return tuple((value / 100, f"{text}%") for value, text in number_ticks((100 * span[0], 100 * min(span[1], 1))))


def chance_axis(context: SceneContext, link: str, top: float = _ABOVE_CERTAINTY) -> Axis:
    """An axis of probability from 0, in percent."""
    return context.axis(link, "probability", (0, top), _percent_ticks)
