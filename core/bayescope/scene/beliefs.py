"""The views of the belief about the weights, before a step and after it."""

from dataclasses import replace

import numpy as np

from bayescope.inference.posterior import Posterior
from bayescope.scene.context import SceneContext
from bayescope.scene.contours import Contours, contour_levels, contours, density_field
from bayescope.scene.marks import Curve, Dots, Field, Intervals, Mark, Panel, Role
from bayescope.scene.regression.pointing import hovered_sample, previewed
from bayescope.scene.shapes import density_curve
from bayescope.scene.style import BOLD, MEDIUM, THIN, area_under, level_label
from bayescope.scene.weight_axes import interval_dot_size, panel_coordinates, weight_axes, weight_panel
from bayescope.scene.weight_space import WeightSpace
from bayescope.study.cache import Lasting
from bayescope.words import counted

_BESIDE = 0.22
"""How far another belief's intervals stand from the main ones, which are 1 apart."""
_FIELD_OPACITY = 0.75
"""At the peak, where samples and the truth must still show."""
_HOVERED_SAMPLE_SIZE = 1.9


def _label(space: WeightSpace, name: str) -> str:
    """Of a belief that is drawn as intervals or as one ring, with how sure it is of what they hold."""
    return name if len(space.chosen) == 1 else f"{name} ({level_label(space.context.view.level)} sure)"


def _intervals(
    space: WeightSpace, posterior: Posterior, role: Role, label: str, size: float = 1.0, offset: float = 0.0
) -> list[Mark]:
    marginals = posterior.marginals(space.weights.rows)
    index = np.arange(len(marginals.mean)) + offset
    level = space.context.view.level
    low, high = marginals.rough_interval(level=level)
    return [
        Intervals(index, low, index, high, role=role, label=_label(space, label), brief=label, size=BOLD * size),
        Dots(index, marginals.mean, role=role, size=size * interval_dot_size(len(index))),
    ]


def _contours(space: WeightSpace, posterior: Posterior) -> Contours:
    joint = space.joint(posterior)
    level = space.context.view.level
    return space.context.fit.cache.for_model(Lasting("contours", (joint, level)), lambda: contours(joint, level))


def _filled(space: WeightSpace, posterior: Posterior, role: Role, label: str) -> list[Mark]:
    """A panel's main belief: intervals, a density curve or a heat map."""
    if not space.chosen:
        return _intervals(space, posterior, role, label)
    if len(space.chosen) == 1:
        density = density_curve(posterior.marginals(space.rows), space.axes[0].span)
        return [area_under(*density, role), Curve(*density, role=role, label=label)]
    outlines = _contours(space, posterior)
    levels = [level_label(level) for level in contour_levels(space.context.view.level)]
    rings = f"rings ({' and '.join(levels)} sure)"
    return [
        Field(*density_field(space.joint(posterior), outlines), role=role, label=label, opacity=_FIELD_OPACITY),
        Curve(outlines.x, outlines.y, role=role, label=rings, brief=", ".join(levels), size=THIN),
    ]


def _outlined(space: WeightSpace, posterior: Posterior, role: Role, label: str, offset: float) -> list[Mark]:
    """A belief to compare with the main one: intervals that are `offset` from it, or one dashed line."""
    if not space.chosen:
        return _intervals(space, posterior, role, label, THIN, offset)
    if len(space.chosen) == 1:
        density = density_curve(posterior.marginals(space.rows), space.axes[0].span)
        return [Curve(*density, dashed=True, role=role, label=label, size=THIN)]
    outlines = _contours(space, posterior)
    outer = np.s_[-outlines.outer :]
    ring = Curve(outlines.x[outer], outlines.y[outer], dashed=True, role=role, size=THIN)
    return [replace(ring, label=_label(space, label), brief=label)]


def backdrop(space: WeightSpace, before: Posterior) -> list[Mark]:
    """The belief before a step, for that step's likelihood to be laid over."""
    if not space.chosen:
        return _outlined(space, before, Role.BEFORE, "belief before", -_BESIDE)
    area, line = _filled(space, before, Role.BEFORE, "belief before")
    return [area, replace(line, label="") if area.label else line]


def _sample_marks(space: WeightSpace) -> list[Mark]:
    context = space.context
    if not (space.chosen and context.view.samples):
        return []
    x, y = panel_coordinates(space, space.weights.of(context.samples), context.shared(weight_axes).y)
    marks: list[Mark] = [Dots(x, y, role=Role.SERIES, label="samples", size=MEDIUM)]
    hovered = context.shared(hovered_sample)
    if hovered is not None:
        marks.append(Dots(x[[hovered]], y[[hovered]], role=Role.SERIES, series=hovered, size=_HOVERED_SAMPLE_SIZE))
    return marks


def _nothing_yet(belief: Posterior) -> str:
    return f"no belief to draw yet: {belief.shortfall}"


def posterior_panel(context: SceneContext) -> Panel:
    """The posterior of the weights, with samples from it and the outline of the belief before."""
    space = context.shared(WeightSpace)
    after = context.after
    title = f"Posterior after {counted(after.count, 'point')}" if after.count else "Prior"
    if link := context.engine.family.link:
        title += f" ({link})"
    if not context.determined:
        return weight_panel(context, "posterior", title, [], _nothing_yet(after))
    marks = _filled(space, after, Role.AFTER, "belief") if after.usable else []
    if context.shows_before and context.before.usable:
        marks += _outlined(space, context.before, Role.BEFORE, "before", -_BESIDE)
    for number, (simpler, label, role) in enumerate(context.overlays, 1):
        marks += _outlined(space, simpler, role, label, number * _BESIDE)
    preview = context.shared(previewed)
    if preview and preview.usable:
        marks += [replace(mark, label="") for mark in _outlined(space, preview, Role.POINTER, "", _BESIDE)]
    marks += _sample_marks(space)
    panel = weight_panel(context, "posterior", title, marks, None if after.usable else context.trouble)
    return replace(panel, later=(Mark(role=Role.BEFORE, label=_label(space, "before"), brief="before"),))


def before_panel(context: SceneContext) -> Panel:
    """The belief about the weights that this step's points met."""
    before = context.before
    title = f"Before: {counted(before.count, 'point')}" if before.count else "Before: the prior"
    if not before.usable:
        return weight_panel(context, "before", title, [], _nothing_yet(before))
    return weight_panel(context, "before", title, _filled(context.shared(WeightSpace), before, Role.BEFORE, "belief"))
