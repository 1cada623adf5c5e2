"""The view of the evidence over the length of a Gaussian process and the noise."""

import math
from typing import cast

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.bases.process import GaussianProcess
from bayescope.models.model import Model
from bayescope.models.process_spec import first_guess
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Dots, Field, Gesture, Mark, Panel, Role, note
from bayescope.scene.timelines import BUSY
from bayescope.study.landscape import Landscape, landscape_of, shares_noise
from bayescope.ticks import log_ticks

LINKS = ("log length", "log height")
# Powers of ten about the range of x, and about the first guess at the sd.
_LENGTH_POWERS = (-2.0, 0.4)
_NOISE_POWERS = (-1.8, 0.4)
_SD_POWERS = (-1.3, 1.3)
_ROOM = 0.1
_GROWTH = 0.5
"""A range grows by such steps, to hold the present value with so much room."""
_HALF_DEPTH = 3.0
"""How far below its peak the log evidence is half as strongly coloured."""
_FIELD_OPACITY = 0.75
_NOW_SIZE = 1.3


def _span(unit: float, powers: Span, held: float) -> Span:
    low, high = (math.log10(unit) + power for power in powers)
    place = math.log10(held)
    below, above = (_GROWTH * math.ceil(max(gap + _ROOM, 0.0) / _GROWTH) for gap in (low - place, place - high))
    return low - below, high + above


def _height(context: SceneContext, process: GaussianProcess) -> float:
    """The noise sd as it is known or as all the points show it, or else the sd of the process."""
    if not shares_noise(context.study):
        return process.sd
    stated = cast(Model, context.study.model).noise_sd
    if stated:
        return stated
    noise = context.last.noise if context.last.determined else None
    return noise.typical_sd if noise else context.study.scales.y_spread


def _strengths(log_evidence: Array) -> Array:
    """From 1 at the peak towards 0, slowly, so that lower hills show too."""
    depths = log_evidence.max() - log_evidence
    return np.asarray(1 / (1 + depths / _HALF_DEPTH))


def _landscape_marks(landscape: Landscape) -> list[Mark]:
    (left, right), (bottom, top), log_evidence = landscape
    if not np.isfinite(log_evidence.max()):
        return [note("there are too few points for a flat prior", centred=True)]
    frame = np.array([[left, bottom], [right - left, 0.0], [0.0, top - bottom]])
    x, y = np.array(landscape.peak)[:, None]
    return [
        Field(_strengths(log_evidence).T, frame, role=Role.LIKELIHOOD, label="evidence", opacity=_FIELD_OPACITY),
        Dots(x, y, "cross", role=Role.DATA, label="best"),
    ]


def _now_marks(context: SceneContext, process: GaussianProcess, height: float) -> list[Mark]:
    if shares_noise(context.study) and not cast(Model, context.study.model).noise_sd:
        if context.trouble or not context.after.noise:
            return []
        height = context.after.noise.typical_sd
    x, y = np.log10([[process.length], [height]])
    return [Dots(x, y, "ring", role=Role.AFTER, label="now", size=_NOW_SIZE)]


def landscape_panel(context: SceneContext) -> Panel:
    """The evidence of the points so far. Without one noise for all of them, the sd of the process takes its place."""
    study = context.study
    process = cast(GaussianProcess, context.basis.process)
    noisy = shares_noise(study)
    title = f"Evidence over length and {'noise' if noisy else 'sd'}"
    length_label = f"length, {study.columns.time_unit}s" if study.columns.time_unit else "length"
    height_label = f"noise {'scale' if context.engine.keeps_points else 'sd'}" if noisy else "curve's sd"
    if study.start:
        x_axis, y_axis = map(context.blank_axis, LINKS, (length_label, height_label))
        message = note("the belief that this study starts from fixes the length and the sd", centred=True)
        return Panel("landscape", title, x_axis, y_axis, (message,))
    height = _height(context, process)
    _, unit = first_guess(study.scales, cast(Model, study.model).kind.quantity)
    shortest, longest = _span(study.scales.x_high - study.scales.x_low, _LENGTH_POWERS, process.length)
    lengths = max(shortest, math.log10(process.shortest_length)), longest
    heights = _span(unit, _NOISE_POWERS if noisy else _SD_POWERS, height)
    marks: list[Mark] = [note("it takes two points to say anything of the length")]
    if context.step > 1:
        landscape = landscape_of(context.fit, lengths, heights)
        marks = _landscape_marks(landscape) if landscape else [note(BUSY)]
    marks += _now_marks(context, process, height)
    x_axis, y_axis = (
        context.axis(link, label, span, log_ticks)
        for link, label, span in zip(LINKS, (length_label, height_label), (lengths, heights), strict=True)
    )
    return Panel("landscape", title, x_axis, y_axis, tuple(marks), gesture=Gesture.SET_PROCESS)
