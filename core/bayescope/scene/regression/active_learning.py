"""The views of where to measure next, and of how fast the band narrows."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import NO_POINTS
from bayescope.progress import unwatched
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Curve, Dots, Gesture, Mark, Panel, Role, note
from bayescope.scene.regression.along_x import trouble_panel
from bayescope.scene.regression.pointing import usual_extra
from bayescope.scene.style import HEAVY, LEAST_PEAK, THIN, area_under, horizontal_line, vertical_line
from bayescope.scene.timelines import BUSY, TOO_FEW, Traces, last_step, log_scaled, places_so_far, step_axis, timeline
from bayescope.study.active_learning import best_next
from bayescope.study.fit import Fit
from bayescope.study.history import MOST_STEPS, band_history, cost
from bayescope.study.stepping import go_to
from bayescope.study.study import Batch, Study
from bayescope.study.view import View
from bayescope.ticks import round_up
from bayescope.words import short

_GAIN_OPACITY = 0.2
_GAIN_HEADROOM = 1.25
"""Room for the dot on the peak."""
_AS_GOOD = 0.01
"""A gain within this share of the best is as good."""
_PLATEAU = 0.25
"""The gain has no clear peak if it is as good over this share of the plot."""
_PLATEAU_SIZE = 2.0
_MOST_UNGUIDED_WEIGHTS = 50
"""With more weights, the history for the generator's own x is too slow to make within a frame."""


def _plateau_marks(x: Array, gain: Array, peak: float) -> list[Mark]:
    """Where the gain is as good as at the best x, if that is much of the plot. Its dot alone would suggest a peak."""
    level = np.abs(gain - peak) <= _AS_GOOD * peak
    if level.mean() < _PLATEAU:
        return []
    words = f"no clear peak: the thick line is within {_AS_GOOD:.0%} of the best"
    return [Curve(x, np.where(level, gain, np.nan), role=Role.NEWEST, size=_PLATEAU_SIZE), note(words)]


def information_panel(context: SceneContext) -> Panel:
    """What an observation at each x is expected to teach about the weights."""
    study = context.study
    title = "Where to measure next"
    label = "information (nats)"
    gesture = Gesture.ASK if study.endless else Gesture.NONE
    best = best_next(context.fit)
    if best is None or not context.after.noise_learned:
        return trouble_panel(context, "information", title, label, gesture)
    best_x, best_row = best
    family = context.engine.family
    # With no point to go by, the peak is in the right place for any sd, and the label says which was taken.
    extra = usual_extra(context) or (study.scales.y_spread if family.needs_sd else 1.0)
    if family.extra:
        label = f"information at {family.extra} {short(extra)} (nats)"
    own_weight = family.weight_of(np.array([extra]))
    weight = 1.0 if own_weight is None else own_weight
    gain = context.after.information(context.features, weight)
    peak_x = np.array([best_x])
    peak = context.after.information(context.basis.features(peak_x), weight)
    top = _GAIN_HEADROOM * round_up(max(float(gain.max()), LEAST_PEAK))
    y_axis = context.axis("information", label, (0, top))
    choice = "best" if best_row is None else "best unused row"
    marks = (
        area_under(context.grid, gain, Role.LIKELIHOOD, _GAIN_OPACITY),
        Curve(context.grid, gain, role=Role.LIKELIHOOD, label="information gain"),
        *_plateau_marks(context.grid, gain, float(peak[0])),
        vertical_line(best_x, y_axis, Role.GUIDE),
        Dots(peak_x, peak, role=Role.NEWEST, label=f"{choice}: {study.transform.brief(best_x)}", size=HEAVY),
    )
    return Panel("information", title, context.x_axis, y_axis, marks, gesture=gesture)


@lru_cache(maxsize=4)
def _unguided_history(empty: Study, count: int) -> tuple[Array, Array]:
    return band_history(Fit(go_to(empty, count)), unwatched)


def _unguided_curve(context: SceneContext) -> Curve | None:
    """The band's width had the generator chosen every x."""
    study = context.study
    count = last_step(study)
    if not (study.endless and count <= MOST_STEPS and context.basis.size <= _MOST_UNGUIDED_WEIGHTS):
        return None
    empty = replace(study, points=NO_POINTS, batches=(Batch("", 0),), generated=0, step=0, view=View())
    fit = context.fit
    past: tuple[Array, Array] | None
    if fit.engine.keeps_points:
        seconds = count * fit.engine.costs.tracing
        key = ("unguided", study.generator, count)
        past = fit.scheduler.result(key, seconds, lambda progress: band_history(Fit(go_to(empty, count)), progress))
    else:
        past = _unguided_history(empty, count)
    if past is None:
        return None
    steps, widths = past
    return Curve(steps.astype(float), log_scaled(widths), role=Role.BEFORE, label="x as they come")


def band_panel(context: SceneContext) -> Panel:
    """The widest point of the function's band at each step; for a generator, beside what its own x would give."""
    fit = context.fit
    seconds = cost(fit) / 2  # the band is about half the work of a whole history
    past = fit.scheduler.result(
        ("band", context.study.generator, context.study.slice), seconds, partial(band_history, fit)
    )
    steps, widths = past or (np.zeros(1), np.full(1, np.nan))
    curves = [Curve(places_so_far(context, steps), log_scaled(widths), role=Role.AFTER, label="these points")]
    if unguided := _unguided_curve(context):
        curves.insert(0, unguided)
    target = context.view.target_width
    if target > 0:
        curves.append(horizontal_line(np.log10(target), step_axis(context), Role.LIKELIHOOD, "target", THIN))
    traces = Traces(list[Mark](curves), np.concatenate([curve.y for curve in curves]))
    missing = TOO_FEW if past else BUSY
    return timeline(context, "band", "Widest part of the band", "width of the 95% band", traces, missing, log=True)
