"""The axes, the truth and the pointer that the panels over the weights have in common.

Two chosen weights span a plane. One lies along x, under its density. With none chosen, all stand side by side.
"""

import math
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis, Dots, Gesture, Mark, Panel, Role, note
from bayescope.scene.shapes import density_curve
from bayescope.scene.style import BOLD, HEADROOM, HEAVY, vertical_line
from bayescope.scene.weight_space import WeightSpace
from bayescope.ticks import Ticks, round_up

# Heights of a density axis, as multiples of the density that is uniform across the plot.
_LOWEST_TOP = 2
_HIGHEST_RESERVE = 12
"""Room is kept for later peaks up to this height. More would flatten the present one."""

_MOST_TICKS = 13
_VALUE_STEPS = 10
"""The ends of the axis of values move in steps of about one part in so many."""
_VALUE_MARGIN = 0.3
"""In such steps."""
_INDEX_MARGIN = 0.6
"""Beside the first and the last interval, with room for those that are drawn next to them."""
_RUG_HEIGHT = 0.03
"""Values of a single weight lie this share of the plot above its floor."""
_MANY_WEIGHTS = 30
_SMALL_DOT = 0.6
"""The size at which the dots of many weights do not touch."""


class WeightAxes(NamedTuple):
    """The two axes of a panel over the weights."""

    x: Axis
    y: Axis


def _density_axis(space: WeightSpace) -> Axis:
    """Tall enough for the sharpest peak of this stage, so that the density is seen to grow."""
    context = space.context
    span = space.axes[0].span
    peaks = [
        float(density_curve(posterior.marginals(space.rows), span).y.max())
        for posterior in (context.after, context.last)
        if posterior.usable
    ]
    reserves = [min(peak, _HIGHEST_RESERVE / np.ptp(span)) for peak in peaks[1:]]
    top = max([_LOWEST_TOP / np.ptp(span), *peaks[:1], *reserves])
    return context.axis("density", "density", (0, HEADROOM * round_up(top)), provisional=space.provisional)


def _index_axis(space: WeightSpace) -> Axis:
    symbols = space.weights.symbols

    def ticks(span: Span) -> Ticks:
        low, high = span
        shown = [(float(i), symbol) for i, symbol in enumerate(symbols) if low <= i <= high]
        return tuple(shown[:: len(shown) // _MOST_TICKS + 1])

    return space.context.axis("index", "weight", (-_INDEX_MARGIN, len(symbols) - (1 - _INDEX_MARGIN)), ticks)


def _value_axis(space: WeightSpace) -> Axis:
    spans = np.array(space.zoom.spans(tuple(range(len(space.weights.symbols)))))
    if not space.zoom.vague_prior:
        spans = np.vstack([spans, space.zoom.widest])
    low = float(spans.min())
    high = float(spans.max())
    step = round_up((high - low) / _VALUE_STEPS)
    span = (math.floor(low / step - _VALUE_MARGIN) * step, math.ceil(high / step + _VALUE_MARGIN) * step)
    return space.context.axis("value", space.context.engine.family.link or "value", span, provisional=space.provisional)


def weight_axes(context: SceneContext) -> WeightAxes:
    """The axes for the chosen weights. Views get them by `context.shared(weight_axes)`."""
    space = context.shared(WeightSpace)
    if not space.chosen:
        return WeightAxes(_index_axis(space), _value_axis(space))
    if len(space.chosen) == 1:
        return WeightAxes(space.axes[0], _density_axis(space))
    return WeightAxes(*space.axes)


def panel_coordinates(space: WeightSpace, weights: Array, y_axis: Axis) -> tuple[Array, Array]:
    """The x and y at which (n, M) shown weights lie on a panel."""
    count, size = weights.shape
    if not space.chosen:
        return np.tile(np.arange(size, dtype=float), count), weights.ravel()
    x = weights[:, space.chosen[0]]
    if len(space.chosen) == 1:
        return x, np.full(count, y_axis.span[0] + _RUG_HEIGHT * np.ptp(y_axis.span))
    return x, weights[:, space.chosen[1]]


def interval_dot_size(count: int) -> float:
    """The size of the dots on so many intervals side by side."""
    return 1.0 if count < _MANY_WEIGHTS else _SMALL_DOT


def _truth_marks(space: WeightSpace, y_axis: Axis) -> list[Mark]:
    if space.truth is None:
        return []
    if len(space.chosen) == 1:
        return [vertical_line(space.truth[space.chosen[0]], y_axis, Role.TRUTH, "truth")]
    return [
        Dots(*panel_coordinates(space, space.truth[None], y_axis), "cross", role=Role.TRUTH, label="truth", size=BOLD)
    ]


def _pointer_marks(space: WeightSpace, y_axis: Axis) -> list[Mark]:
    pointed = space.pointed_weights()
    if pointed is None:
        return []
    x, y = panel_coordinates(space, space.weights.of(pointed)[None], y_axis)
    return [Dots(x, y, "ring", role=Role.POINTER, size=HEAVY)]


def weight_panel(
    context: SceneContext,
    name: str,
    title: str,
    marks: list[Mark],
    message: str | None = None,
    y_axis: Axis | None = None,
) -> Panel:
    """A panel over the weights, with the truth and the pointer above its `marks`.

    Parameters
    ----------
    message : str, optional
        Shown in a corner, or alone in the centre if there are no marks.
    y_axis : Axis, optional
        In place of that of `weight_axes`.
    """
    space = context.shared(WeightSpace)
    axes = context.shared(weight_axes)
    y_axis = y_axis or axes.y
    shown = [*marks, *(_truth_marks(space, y_axis) if marks else []), *_pointer_marks(space, y_axis)]
    if message:
        shown.append(note(message, centred=not marks))
    gesture = Gesture.TRY_WEIGHTS if space.chosen else Gesture.NONE
    return Panel(name, title, axes.x, y_axis, tuple(shown), gesture=gesture, square=space.equal_scales)
