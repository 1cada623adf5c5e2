"""Several beliefs about the quantity on one axis, each in its own colour."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.distribution import Distribution
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis, Curve, Mark, Role
from bayescope.scene.quantity.outlines import bar_room, bars, chances, filled, numbers_over, outline, within
from bayescope.scene.quantity.prior import under_pen
from bayescope.scene.quantity.ranges import chance_axis, density_axis, quantity_axis
from bayescope.scene.quantity.unknown import Unknown
from bayescope.scene.style import HAIRLINE
from bayescope.scene.thresholds import statements, threshold_line, threshold_on
from bayescope.study.view import QUANTITY_LINK

PRIORS_KEY = Curve(np.empty(0), np.empty(0), True, role=Role.GUIDE, label="their priors", size=HAIRLINE)
"""The legend's entry for all the dashed priors."""

_OPACITY = 0.16
_PRIOR_OPACITY = 0.7
_MOST_FILLED = 6
_FULL_BAR = 0.87
"""Beside densities, the share of the axis that a certain hypothesis reaches."""
_BESIDE_CURVES = 0.12
"""There, the share of their usual width that bars take."""


class Layer(NamedTuple):
    """One of the beliefs.

    Attributes
    ----------
    name : str
    prior, last : Distribution
        Where it begins and ends.
    now : Distribution or None
        None if there is nothing to show at this step.
    vague : bool
        Whether it is still a weak prior, which the axis need not hold.
    """

    name: str
    prior: Distribution
    now: Distribution | None
    last: Distribution
    vague: bool


class PanelParts(NamedTuple):
    """The axes and the marks of a panel."""

    x_axis: Axis
    y_axis: Axis
    marks: list[Mark]


def _label(context: SceneContext, layer: Layer, belief: Distribution) -> str:
    """Its name, with its probability above any threshold."""
    value = threshold_on(context.view, QUANTITY_LINK)
    if value is None:
        return layer.name
    _, above = statements(belief, "θ", value)
    return f"{layer.name}: {above}"


def _bar_marks(context: SceneContext, layers: dict[int, Layer], x_axis: Axis, y_axis: Axis, alone: bool) -> list[Mark]:
    values: Array = np.unique(np.concatenate([layer.prior.knots for layer in layers.values()]))
    width = bar_room(values, x_axis) / max(len(layers), 2) * (1.0 if alone else _BESIDE_CURVES)
    full = 1.0 if alone else _FULL_BAR * y_axis.span[1]
    as_chance = Axis(y_axis.link, "", (y_axis.span[0] / full, y_axis.span[1] / full))
    marks: list[Mark] = []
    for place, (series, layer) in enumerate(layers.items()):
        if layer.now:
            x = layer.now.knots + (place - (len(layers) - 1) / 2) * width
            heights = chances(layer.now)
            marks.append(bars(x, heights * full, width, Role.SERIES, _label(context, layer, layer.now), series))
            if not alone:
                marks += numbers_over(x, heights, x_axis, as_chance, Role.SERIES, series)
    return marks


def overlay(context: SceneContext, layers: Sequence[Layer], whole: Span, priors: bool) -> PanelParts:
    """Curves for continuous beliefs and bars for hypotheses, with any threshold.

    Parameters
    ----------
    whole : (float, float)
        The widest range of the axis.
    priors : bool
        Whether each curve's prior is drawn behind it.
    """
    unknown = context.shared(Unknown)
    shown = [layer.now for layer in layers if layer.now and not layer.vague]
    x_axis = quantity_axis(context, whole, shown, [layer.last for layer in layers])
    span = within(x_axis.span, unknown.family.support)
    marks: list[Mark] = []
    peak = 0.0
    last_peak = 0.0
    for series, layer in enumerate(layers):
        if layer.prior.discrete or not layer.now:
            continue
        curve = under_pen(context, "groups", outline(layer.now, span, layer.prior.knots))
        peak = max(peak, curve.y.max())
        last_peak = max(last_peak, outline(layer.last, span, layer.prior.knots).y.max())
        if priors and context.step:
            x, y = outline(layer.prior, span, layer.prior.knots)
            peak = max(peak, y.max())
            marks.append(Curve(x, y, True, role=Role.SERIES, series=series, size=HAIRLINE, opacity=_PRIOR_OPACITY))
        label = _label(context, layer, layer.now)
        area, line = filled(curve, Role.SERIES, label, series, _OPACITY)
        marks += [area, line] if len(layers) <= _MOST_FILLED or series == unknown.group else [line]

    discrete = {series: layer for series, layer in enumerate(layers) if layer.prior.discrete}
    alone = len(discrete) == len(layers)
    y_axis = chance_axis(context, "chance") if alone else density_axis(context, "density", x_axis, peak, last_peak)
    if priors and context.step and not alone:
        marks.append(PRIORS_KEY)
    if discrete:
        marks += _bar_marks(context, discrete, x_axis, y_axis, alone)
    if (value := threshold_on(context.view, QUANTITY_LINK)) is not None:
        marks.append(threshold_line(value, y_axis))
    return PanelParts(x_axis, y_axis, marks)
