"""What every panel over x and y shows, and the views of sampled functions and of rival models."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from bayescope.arrays import Span
from bayescope.data.generator import Generator
from bayescope.data.points import X, Y
from bayescope.models.reach import predictable_span
from bayescope.scene.comparison import Comparison
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Band, Curve, Dots, Gesture, Intervals, Mark, Panel, Role, Text, note
from bayescope.scene.regression.grid import sample_x
from bayescope.scene.regression.guess import guess_marks
from bayescope.scene.regression.held import held_title, saying_how_placed
from bayescope.scene.regression.keys import POINT_KEYS
from bayescope.scene.regression.pointing import hovered_sample, previewed, usual_extra
from bayescope.scene.regression.points import coming_marks, crowd_marks, point_marks
from bayescope.scene.regression.sampled import sampled_functions
from bayescope.scene.regression.vague import VAGUE_OPACITY, fills, is_barcode, possible_span
from bayescope.scene.style import BOLD, HAIRLINE, THIN, level_label
from bayescope.scene.timelines import BUSY
from bayescope.scene.weight_space import WeightSpace
from bayescope.study.adjusted import placed
from bayescope.study.evaluation import centre_name, centre_of, expected_y
from bayescope.words import counted, short

_TRUTH_POINTS = 160
_LARGEST_TRUTH = 1e100
"""The curve breaks at larger values, which would overflow as pixels."""
_MOST_MISSES = 200
"""So many points get a line to the function that is being tried."""
_PREVIEW_OPACITY = 0.9
_PREVIEW_RING_SIZE = 1.2
_HOVERED_SAMPLE_SIZE = 1.8
_RIVAL_OPACITY = 0.06
"""Of each model's band. Up to eight of them overlap."""
_EDGE_OPACITY = 0.75
_UNPREDICTED_OPACITY = 0.32


@lru_cache(maxsize=4)
def _truth(generator: Generator, span: Span) -> Curve:
    x = np.linspace(*span, _TRUTH_POINTS)
    y = generator.function(x)
    return Curve(x, np.where(np.abs(y) < _LARGEST_TRUTH, y, np.nan), dashed=True, role=Role.TRUTH, label="truth")


def _truth_marks(context: SceneContext) -> list[Mark]:
    generator = context.study.generator
    return [_truth(generator, context.x_axis.span)] if generator and context.shows_truth else []


def _tried_marks(context: SceneContext) -> list[Mark]:
    """The function whose weights are under the pointer and, while they are dragged, how it misses the points."""
    pointer = context.view_state.pointer
    if pointer is None or "x" in pointer.at:
        return []
    weights = context.shared(WeightSpace).pointed_weights()
    if weights is None:
        return []
    curve = expected_y(context.engine, weights, context.features)
    marks: list[Mark] = [Curve(context.grid, curve, role=Role.POINTER, size=BOLD)]
    if pointer.pressed and context.step:
        table = placed(context.fit, context.study.points.spread(0, context.step, _MOST_MISSES))
        fitted = expected_y(context.engine, weights, context.basis.features(table[X]))
        miss = context.after.rms_residual(weights)
        unit = " sd" if context.engine.family.needs_sd else ""
        marks.append(Intervals(table[X], table[Y], table[X], fitted, role=Role.POINTER, size=HAIRLINE))
        marks.append(note(f"these weights miss the points by {short(miss)}{unit} (rms)"))
    return marks


def _preview_marks(context: SceneContext) -> list[Mark]:
    """The point that a click would add, with the mean and the band that would follow."""
    place = context.pointing("x", "y")
    posterior = context.shared(previewed)
    if not (place and posterior):
        return []
    x, y = place
    family = context.engine.family
    y = family.nearest(y, usual_extra(context) or 1.0)
    function = posterior.function(context.features)
    stride = posterior.band_stride
    curves = np.array([centre_of(function, family, stride), *function.rough_interval(stride, context.view.level)])
    return [
        Curve(context.grid, curves, dashed=True, role=Role.POINTER, size=HAIRLINE, opacity=_PREVIEW_OPACITY),
        Dots(np.array([x]), np.array([y]), "ring", role=Role.POINTER, size=_PREVIEW_RING_SIZE),
    ]


def veils_beyond(context: SceneContext, span: Span, label: str, opacity: float) -> list[Mark]:
    """A veil over each side of the plot that lies beyond this range of x."""
    low, high = span
    left, right = context.x_axis.span
    veils: list[Mark] = []
    for start, stop in ((left, min(low, right)), (max(high, left), right)):
        if start < stop:
            bottom, top = (np.full(2, edge) for edge in context.y_axis.span)
            veil = Band(np.array([start, stop]), bottom, top, role=Role.GUIDE, opacity=opacity)
            veils.append(veil if veils else replace(veil, label=label))
    return veils


def _data_panel(context: SceneContext, name: str, title: str, curves: list[Mark], on_top: list[Mark]) -> Panel:
    marks = (
        *saying_how_placed(context, context.shared(crowd_marks)),
        *curves,
        *guess_marks(context),
        *_truth_marks(context),
        *saying_how_placed(context, context.shared(point_marks)),
        *context.shared(_preview_marks),
        *on_top,
    )
    gesture = Gesture.ASK_OR_GUESS if context.view.quiz else Gesture.EDIT_POINTS
    title = held_title(context, title)
    return Panel(name, title, context.x_axis, context.y_axis, marks, gesture=gesture, later=POINT_KEYS)


def function_panel(context: SceneContext, name: str, title: str, curves: list[Mark], on_top: list[Mark]) -> Panel:
    """A panel over x and y that adds the points, the truth and the pointer's marks to the study's own model.

    Parameters
    ----------
    curves : list of Mark
        Drawn beneath the points.
    on_top : list of Mark
        Drawn last. A note among them takes the place of that on the step's trouble.
    """
    span = predictable_span(context.basis, context.study.curve_scales)
    veils = veils_beyond(context, span, "beyond the basis", _UNPREDICTED_OPACITY)
    marks = [*veils, *context.shared(_tried_marks), *on_top]
    has_note = any(isinstance(mark, Text) for mark in on_top)
    if context.trouble and (context.step or not context.determined) and not has_note:
        marks.append(note(context.trouble, centred=not (context.determined or context.study.points.count)))
    return _data_panel(context, name, title, curves, marks)


def samples_panel(context: SceneContext) -> Panel:
    """Functions drawn from the posterior."""
    marks: list[Mark] = []
    if context.determined and context.view.samples:
        curves = sampled_functions(context, context.grid, context.features)
        if not context.after.count and is_barcode(curves, context.y_axis.span):
            remark = note("the prior's curves swing far beyond the plot: zoom out to see them", centred=True)
            return function_panel(context, "samples", "Sampled functions", [], [remark])
        label = counted(context.view.samples, "sample")
        marks.append(Curve(context.grid, curves, role=Role.SERIES, label=label, size=THIN))
        hovered = context.shared(hovered_sample)
        if hovered is not None:
            curve = curves[hovered]
            marks.append(Curve(context.grid, curve, role=Role.SERIES, series=hovered, size=_HOVERED_SAMPLE_SIZE))
    return function_panel(context, "samples", "Sampled functions", marks, [])


def _edges(band: Band) -> list[Mark]:
    """Lines in the band's colour along its edges, which tell it from the others where their tints mix."""
    return [
        Curve(band.x, edge, role=band.role, series=band.series, size=HAIRLINE, opacity=_EDGE_OPACITY)
        for edge in (band.low, band.high)
    ]


def models_panel(context: SceneContext) -> Panel:
    """The mean and the band of the function under each of the compared models."""
    comparison = context.shared(Comparison)
    fits = comparison.fits if comparison.prepare() else []
    bands: list[Mark] = []
    means: list[Mark] = []
    for number, fit in enumerate(fits):
        posterior = fit.posterior(context.step)
        if not posterior.usable:
            continue
        # A rival's fit outlasts a change of the held values.
        held = fit.study if fit.study.slice == context.study.slice else replace(fit.study, view=context.view)
        x, features = sample_x(held.curve_basis, context.x_axis.span, held.curve_scales)
        function = posterior.function(features)
        low, high = function.rough_interval(posterior.band_stride, context.view.level)
        centre = centre_of(function, fit.engine.family, posterior.band_stride)
        band = Band(x, low, high, role=Role.SERIES, series=number, opacity=_RIVAL_OPACITY)
        if not fills(band, possible_span(context)):
            bands += [band, *_edges(band)]
        means.append(Curve(x, centre, role=Role.SERIES, series=number, label=comparison.names[number]))
    notes: list[Mark] = [] if means else [note(context.trouble or BUSY, centred=True)]
    if means and not bands:
        notes = [note("every band is wider than the plot")]
        bands = coming_marks(context)
        means = [replace(mean, opacity=VAGUE_OPACITY) for mean in means]
    title = f"Each model's {centre_name(context.engine.family)} and {level_label(context.view.level)} band"
    return _data_panel(context, "models", title, bands + means, notes)
