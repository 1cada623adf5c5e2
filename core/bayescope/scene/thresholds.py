"""A threshold on the axis of a distribution, with the probability on each side of it."""

import math

import numpy as np

from bayescope.inference.distribution import Distribution
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis, Curve, Intervals, Mark, Role, Text
from bayescope.scene.shapes import Profile
from bayescope.scene.style import MEDIUM, area_under
from bayescope.study.view import Threshold, View
from bayescope.words import short

HINT = "Click or drag for a probability"
_MOST_KEPT = 40
"""Thresholds on axes that are no longer shown wait for them to return. Beyond so many, the oldest go."""
_SHADE_OPACITY = 0.45
_SHADED_BAR_SIZE = 2.8
_LEAST_SHARE = 1e-6
"""A smaller probability is written only as being below this."""
_AXIS_DECADES = 4
"""No axis is wider than ten to this power, in pixels."""
_ALL_DIGITS = 15
_TEXT_TOP = 0.985
_TEXT_INSET = 0.015
_TEXT_SIZE = 0.95


def threshold_on(view: View, link: str) -> float | None:
    """The value of the threshold on the axis with this link, if it has one."""
    return next((threshold.value for threshold in view.thresholds if threshold.link == link), None)


def with_threshold(view: View, link: str, value: float | None) -> tuple[Threshold, ...]:
    """The view's thresholds, with that on one axis set, or with None removed."""
    others = tuple(threshold for threshold in view.thresholds if threshold.link != link)
    return others if value is None else (*others, Threshold(link, value))[-_MOST_KEPT:]


def rounded_to_pixel(value: float, pixel: float) -> float:
    """The number with the fewest digits within a pixel of `value`, so that 0 and 0.5 are easy to hit."""
    finest = -math.floor(math.log10(pixel))
    candidates = (round(value, digits) for digits in range(finest - _AXIS_DECADES, finest + 1))
    return next((near + 0.0 for near in candidates if abs(near - value) <= pixel), value)


def percentage(share: float, rest: float, certain: bool = False) -> str:
    """A probability with its sign, as "= 83%" or "< 0.0001%". It is 0% or 100% only if that is `certain`.

    Parameters
    ----------
    share, rest : float
        The probability, and that of the opposite, which keeps its digits where `share` is all but 1.
    certain : bool
        Whether one of the two is exactly 0, and not merely too small for a float.
    """
    if certain:
        return "= 100%" if share > rest else "= 0%"
    lesser = min(share, rest)
    sign = "="
    if lesser < _LEAST_SHARE:
        lesser = _LEAST_SHARE
        sign = ">" if share > rest else "<"
    # Two digits of the lesser side, and as many decimals on the other, so that they add up to 100%.
    digits = f"{100 * lesser:.2g}"
    percent = 100 - float(digits) if share > rest else float(digits)
    return f"{sign} {percent:.8g}%"


def _is_certain(distribution: Distribution, value: float) -> bool:
    """Whether no mass can lie on one side. Inside the support, a 0 may be a tail that is too thin for a float."""
    low, high = distribution.support
    return value >= high or value < low or (value == low and not distribution.discrete)


def statements(distribution: Distribution, name: str, value: float) -> tuple[str, str]:
    """The probabilities below and above a value, as "P(slope < 0.5) = 17%" and "P(slope > 0.5) = 83%"."""
    below = float(distribution.cdf(value).item())
    above = float(distribution.above(value).item())
    certain = _is_certain(distribution, value)
    number = short(value, _ALL_DIGITS)
    less = "≤" if distribution.discrete else "<"
    return (
        f"P({name} {less} {number}) {percentage(below, above, certain)}",
        f"P({name} > {number}) {percentage(above, below, certain)}",
    )


def part_between(curve: Profile, low: float, high: float) -> Profile:
    """The part of a curve between two values. It has as many points as the whole, so that it eases with it."""
    x = np.clip(np.clip(curve.x, low, high), curve.x[0], curve.x[-1])
    return Profile(x, np.where(x == curve.x, curve.y, np.interp(x, *curve)))


def _shade(distribution: Distribution, curve: Profile, value: float) -> Mark:
    if not distribution.discrete:
        return area_under(*part_between(curve, value, math.inf), Role.AFTER, _SHADE_OPACITY)
    bars = (curve.x > value) & (curve.y > 0)
    x = curve.x[bars]
    return Intervals(x, np.zeros_like(x), x, curve.y[bars], role=Role.POINTER, size=_SHADED_BAR_SIZE)


def threshold_line(value: float, y_axis: Axis) -> Curve:
    """A solid line across the whole of the y axis."""
    return Curve(np.full(2, value), np.array(y_axis.span), role=Role.POINTER, size=MEDIUM)


def _corner_text(text: str, curve: Profile, x_axis: Axis, role: Role) -> Text:
    """Words in the upper corner that is farther from the curve's peak."""
    on_left = curve.x[curve.y.argmax()] >= np.mean(x_axis.span)
    if on_left:
        return Text(_TEXT_INSET, _TEXT_TOP, text, (0.0, 1.0), role=role, size=_TEXT_SIZE)
    return Text(1 - _TEXT_INSET, _TEXT_TOP, text, (1.0, 1.0), role=role, size=_TEXT_SIZE)


def threshold_marks(
    context: SceneContext,
    distribution: Distribution,
    curve: Profile,
    name: str,
    x_axis: Axis,
    y_axis: Axis,
    hint: bool = True,
) -> list[Mark]:
    """The threshold on an axis: its line, the shaded side above it, and the probability of each side.

    The panel needs `Gesture.SET_THRESHOLD`.

    Parameters
    ----------
    context : SceneContext
        Its view holds the threshold, under the link of `x_axis`.
    distribution : Distribution
        A single one. Where there is a threshold, take it from `Fit.exact_posterior`.
    curve : Profile
        Its `density_curve` as the panel draws it, at any scale.
    name : str
        What the variable is called in "P(name > 0.5)".
    x_axis, y_axis : Axis
    hint : bool
        Whether to say how to set a threshold while there is none. Only the window does, where there is a mouse.
    """
    value = threshold_on(context.view, x_axis.link)
    if value is None:
        return [_corner_text(HINT, curve, x_axis, Role.GUIDE)] if hint and context.view_state.live else []
    below, above = statements(distribution, name, value)
    return [
        _shade(distribution, curve, value),
        threshold_line(value, y_axis),
        _corner_text(f"{above}\n{below}", curve, x_axis, Role.POINTER),
    ]
