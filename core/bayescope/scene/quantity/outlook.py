"""The view of what the posterior predicts for the next few outcomes."""

import numpy as np

from bayescope.arrays import padded, union
from bayescope.data.points import Y
from bayescope.inference.distribution import Distribution
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis, Mark, Panel, Role, note
from bayescope.scene.quantity.outcomes import sizes_of
from bayescope.scene.quantity.outlines import bars, chances, filled, percent
from bayescope.scene.quantity.ranges import MARGIN, chance_axis, density_axis, rounded
from bayescope.scene.quantity.unknown import Unknown, is_share
from bayescope.scene.quantity.wording import amount, interval_text, precise
from bayescope.scene.shapes import Profile
from bayescope.scene.style import HEADROOM
from bayescope.study.sides import sides_of
from bayescope.ticks import count_ticks, number_ticks
from bayescope.words import to_digits

_NEXT_TRIALS = 10
_TAIL = 0.01
_BAR_WIDTH = 0.8
_TOPS = (0.05, 0.15, 0.3, 0.5)
"""Few, so that the axis seldom changes."""
_ENOUGH_FOR_NOISE = 5
_LEAST_COUNTS = 5.0
_ALL_COUNTS = 50
"""Up to so many trials, the axis holds every count that can be."""


def _size(context: SceneContext) -> float:
    """The trials or the exposure to predict for: those of the first outcome, to two digits."""
    study = context.study
    first = float(sizes_of(study, study.points.table(0, 1))[0]) if study.points.count else 1.0
    size = max(first, _NEXT_TRIALS) if is_share(context.shared(Unknown).family) else first
    return to_digits(size, 2)


def _title_and_label(context: SceneContext, size: float) -> tuple[str, str]:
    family = context.shared(Unknown).family
    columns = context.study.columns
    if is_share(family):
        counted = sides_of(context.study).successes
        return f"Prediction: the next {amount(size)}", f"{counted} in {amount(size)} more {family.size_name}"
    if family.counts:
        return "Prediction: the next count", f"{columns.y} in an exposure of {amount(size)}"
    return "Prediction: the next value", columns.y


def _x_axis(context: SceneContext, outlook: Distribution, size: float, label: str) -> Axis:
    study = context.study
    family = context.shared(Unknown).family
    low, high = outlook.quantiles([_TAIL, 1 - _TAIL]).ravel()
    spans = [(0.0, size) if is_share(family) and size <= _ALL_COUNTS else (low, high)]
    if study.points.count and not (study.columns.outcomes and study.columns.outcomes.size_name):
        low, high = study.points.bounds[:, Y]
        spans.append((low, high))
    if not family.counts:
        return context.axis("next outcome", label, padded(*rounded(union(spans)), MARGIN), number_ticks)
    low, high = rounded(union(spans))
    high = min(max(high, _LEAST_COUNTS), family.largest_total(size))
    low = 0.0 if low < high / 2 else low
    return context.axis("next outcome", label, padded(low - 0.5, high + 0.5, MARGIN), count_ticks)


def _legend(context: SceneContext, outlook: Distribution, size: float) -> str:
    """A curve is cut off and coarse where its tails are long, so its interval is given only where they are short."""
    unknown = context.shared(Unknown)
    family = unknown.family
    mean = unknown.after.mean.item()
    if is_share(family):
        return f"{sides_of(context.study).success} next time: {percent(mean)}"
    settled = family.known_scatter(None) or context.after.tally(unknown.group).size >= _ENOUGH_FOR_NOISE
    if outlook.discrete or (settled and not family.counts):
        return interval_text(outlook, context.view.level)
    return f"expected: {precise(mean * size, outlook.sd.item())}"


def outlook_panel(context: SceneContext) -> Panel:
    """The distribution of the count in the next few trials or the next exposure, or of the next measurement."""
    unknown = context.shared(Unknown)
    size = _size(context)
    title, label = _title_and_label(context, size)
    title = unknown.titled(title)
    if not context.after.predicts_observations or unknown.vague(context.fit, unknown.group):
        x_axis = context.blank_axis("next outcome", label)
        y_axis = context.blank_axis("next density", "probability" if unknown.family.counts else "density")
        message = note(context.trouble or "a weak prior alone predicts next to nothing", centred=True)
        return Panel("outlook", title, x_axis, y_axis, (message,))
    key = ("outlook", context.after, unknown.group, size)
    outlook = context.fit.cache.for_model(key, lambda: context.after.outlook(unknown.group, size))
    x_axis = _x_axis(context, outlook, size, label)
    legend = _legend(context, outlook, size)
    marks: list[Mark]
    if outlook.discrete:
        heights = chances(outlook)
        top = next((top for top in _TOPS if top >= HEADROOM * heights.max()), HEADROOM)
        y_axis = chance_axis(context, "next chance", top)
        marks = [bars(outlook.knots, heights, _BAR_WIDTH, Role.AFTER, legend)]
    else:
        heights = np.exp(outlook.log_density(outlook.knots))
        y_axis = density_axis(context, "next density", x_axis, heights.max())
        marks = filled(Profile(outlook.knots, heights), Role.AFTER, legend)
    return Panel("outlook", title, x_axis, y_axis, tuple(marks))
