"""What a pointer over x and y means to all the views. They get each answer by `context.shared`."""

import numpy as np

from bayescope.data.points import EXTRA
from bayescope.inference.posterior import Posterior
from bayescope.scene.context import REACH, SceneContext
from bayescope.scene.regression.sampled import sampled_functions
from bayescope.study.edits import placed_point

_PIXEL_EDGES = np.array([-0.5, 0.5])
_CURVE_REACH = REACH / 2
"""Sampled functions lie close together, so the pointer must be nearer to one than to a point."""


def hovered_sample(context: SceneContext) -> int | None:
    """The number of the sampled function under the pointer, unless a point is there too."""
    pointer = context.view_state.pointer
    place = context.pointing("x", "y")
    if not (pointer and place and pointer.panel == "samples" and context.determined and context.view.samples):
        return None
    x, y = place
    edges = x + _PIXEL_EDGES * pointer.pixel["x"]
    left, right = sampled_functions(context, edges, context.basis.features(edges)).T
    slopes = (right - left) / pointer.pixel["y"]
    distances = np.abs((left + right) / 2 - y) / pointer.pixel["y"] / np.hypot(1, slopes)
    return int(distances.argmin()) if distances.min() < _CURVE_REACH and context.hovered_point is None else None


def usual_extra(context: SceneContext) -> float | None:
    """The third number, such as the sd, that a new point would most likely have. None if nothing suggests one."""
    if not context.engine.family.extra:
        return 1.0
    study = context.study
    if study.endless and study.generator and study.generator.outcomes:
        return study.generator.size
    points = study.points
    return float(points[max(context.step - 1, 0)][EXTRA]) if points.count else None


def previewed(context: SceneContext) -> Posterior | None:
    """The posterior that a click at the pointer would give, if a preview is wanted and can keep up with it."""
    place = context.pointing("x", "y")
    if not (place and context.view_state.preview and context.hovered_point is None and not context.view.quiz):
        return None
    extra = usual_extra(context)
    if extra is None or not context.fit.scheduler.can_wait(context.fit.solving(context.step + 1)):
        return None
    x, y = place
    point = context.study.observations(placed_point(context.study, x, context.engine.family.nearest(y, extra), extra))
    statistics = context.engine.extend(context.fit.statistics(context.step), point)
    posterior = context.engine.posterior(statistics, coarse=True)
    return posterior if posterior.determined else None
