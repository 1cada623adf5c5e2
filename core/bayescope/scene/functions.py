"""The panels over x and y: sampled functions and the prediction."""

from functools import lru_cache

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.data.generator import Generator
from bayescope.data.points import X, Y
from bayescope.data.units import format_x
from bayescope.inference.consistency import MOST_POINTS, consistency
from bayescope.scene.marks import Band, Curve, Dots, Intervals, Mark, Panel, Role, Text, note
from bayescope.scene.moment import CROWD, Moment
from bayescope.scene.observations import dots, point_marks
from bayescope.scene.ticks import short
from bayescope.scene.weight_space import WeightSpace
from bayescope.study.handover import handed_over
from bayescope.words import counted


@lru_cache(maxsize=4)
def _truth(generator: Generator, span: Span) -> Curve:
    x = np.linspace(*span, 160)
    y = generator.function(x)
    return Curve(x, np.where(np.abs(y) < 1e100, y, np.nan), dashed=True, role=Role.TRUTH, label="truth")


def truth_marks(moment: Moment) -> list[Mark]:
    generator = moment.study.generator
    return [_truth(generator, moment.x_axis.span)] if generator and moment.shows_truth else []


def _tried_marks(moment: Moment) -> list[Mark]:
    """The function whose weights are under the pointer and, while they are dragged, how it misses the points."""
    pointer = moment.passing.pointer
    weights = moment.shared(WeightSpace).pointed_weights() if pointer and "x" not in pointer.at else None
    if weights is None or pointer is None:
        return []
    marks: list[Mark] = [Curve(moment.grid, moment.features @ weights, role=Role.POINTER, size=1.3)]
    if pointer.pressed and moment.step:
        table = moment.study.points.spread(0, moment.step, 200)
        summary, fitted = moment.fit.summary(moment.step), moment.basis.features(table[X]) @ weights
        miss = np.linalg.norm(summary.triangle @ np.append(weights, -1)) / np.sqrt(summary.mass)
        unit = " sd" * moment.study.columns.known_sd
        marks.append(Intervals(table[X], table[Y], table[X], fitted, role=Role.POINTER, size=0.5))
        marks.append(note(f"these weights miss the points by {short(miss)}{unit} (rms)"))
    return marks


def preview_marks(moment: Moment) -> list[Mark]:
    place = moment.pointing("x", "y")
    if not (place and moment.previewed):
        return []
    function = moment.previewed.project(moment.features)
    curves = np.array([function.mean, *function.rough_95()])
    return [
        Curve(moment.grid, curves, dashed=True, role=Role.POINTER, size=0.5, opacity=0.9),
        Dots(np.array(place[:1]), np.array(place[1:]), "ring", role=Role.POINTER, size=1.2),
    ]


def _panel(moment: Moment, name: str, title: str, marks: list[Mark], last: list[Mark]) -> Panel:
    if moment.trouble and (moment.step or not moment.determined) and not any(isinstance(m, Text) for m in last):
        last = [*last, note(moment.trouble, centred=not moment.determined)]
    points = moment.shared(point_marks)
    # A crowd would hide the curves, so it goes beneath them.
    crowd, points = (points[:1], points[1:]) if moment.step > CROWD else ([], points)
    marks = [
        *crowd,
        *marks,
        *truth_marks(moment),
        *points,
        *moment.shared(preview_marks),
        *moment.shared(_tried_marks),
        *last,
    ]
    return Panel(name, title, moment.x_axis, moment.y_axis, tuple(marks))


def samples_panel(moment: Moment) -> Panel:
    marks: list[Mark] = []
    if moment.determined and moment.view.samples:
        curves = moment.samples @ moment.features.T
        label = counted(moment.view.samples, "sample")
        marks.append(Curve(moment.grid, curves, role=Role.SERIES, label=label, size=0.7))
        if (lit := moment.hovered_sample) is not None:
            marks.append(Curve(moment.grid, curves[lit], role=Role.SERIES, series=lit, size=1.8))
    return _panel(moment, "samples", "Sampled functions", marks, [])


def band_marks(moment: Moment, shift: Array | float = 0.0) -> list[Mark]:
    """One band for a new observation and one for the function, both less `shift`."""
    marks: list[Mark] = []
    # Where the data outweighs the prior in every direction, the shape is the same Student's t at every x.
    stride = 8 if moment.after.noise_learned and moment.after.conditional.from_prior.max() < 0.5 else 2
    if moment.after.noise_learned and not moment.study.columns.known_sd:
        low, high = moment.after.with_noise(moment.function).rough_95(stride)
        marks.append(Band(moment.grid, low - shift, high - shift, role=Role.AFTER, label="95% new point", opacity=0.14))
    low, high = moment.function.rough_95(stride)
    return [*marks, Band(moment.grid, low - shift, high - shift, role=Role.AFTER, label="95% function", opacity=0.32)]


def _density_marks(moment: Moment) -> list[Mark]:
    """The predictive density at the pointer's x, on its side."""
    place = moment.pointing("x")
    if not place or moment.hovered_point is not None or not moment.after.noise_learned:
        return []
    mixture = moment.observed(moment.after, moment.after.project(moment.basis.features(np.array(place))))
    low, high = mixture.interval(0.998, 0.25)
    y = np.linspace(low[0], high[0], 41)
    log_density = mixture.log_density(y)
    x = place[0] + np.exp(log_density - log_density.max()) * np.ptp(moment.x_axis.span) * 0.07
    return [Curve(np.concatenate([place, x, place, place]), y[[0, *range(41), 40, 0]], role=Role.AFTER, size=0.5)]


def _asked_marks(moment: Moment) -> list[Mark]:
    """Predictions at typed x, and a veil over the x that lie beyond the data."""
    at = np.array([x for x in moment.view.at if abs(x) < moment.basis.largest_input])
    if not at.size or not moment.after.noise_learned:
        return []
    mixture = moment.observed(moment.after, moment.after.project(moment.basis.features(at)))
    (low, high), mean, study = mixture.rough_95(), mixture.mean, moment.study
    marks: list[Mark] = [
        Intervals(at, low, at, high, role=Role.POINTER),
        Dots(at, mean, role=Role.POINTER, label="asked for"),
    ]
    first, last = study.points.bounds[:, X] if study.points.count and not study.start else study.scales.domain
    bottom, top = (np.full(2, edge) for edge in moment.y_axis.span)
    sides = [(moment.x_axis.span[0], first)] * bool(at.min() < first) + [(last, moment.x_axis.span[1])] * bool(
        at.max() > last
    )
    for number, side in enumerate(sides):
        marks.insert(
            0, Band(np.array(side), bottom, top, role=Role.GUIDE, label="beyond the data" * (not number), opacity=0.16)
        )
    spread = float(high[-1] - low[-1]) / 2
    value = short(mean[-1], int(np.clip(np.log10(abs(mean[-1]) / (spread or 1) + 1) + 3, 3, 15)))
    return [*marks, note(f"at {format_x(at[-1], study.columns)}: {value} ± {short(spread)}")]


def _waiting_marks(moment: Moment) -> list[Mark]:
    """The next batch, and how it sits in the present prediction."""
    study = moment.study
    if not (moment.view.by_batch and moment.step < study.points.count):
        return []
    number = study.batch_of(moment.step)
    stop = study.ends[number]
    marks = dots(moment, study.points.spread(moment.step, stop, CROWD // 2), Role.GUIDE, "next batch")
    verdict = moment.fit.memo(
        ("consistency", moment.step, stop),
        lambda: consistency(
            moment.model,
            moment.fit.summary(moment.step),
            *study.observations(study.points.spread(moment.step, stop, MOST_POINTS)),
        ),
    )
    return [*marks, note(f"next batch: {verdict}")] if verdict and moment.after.conditional.summary.count else marks


def prediction_panel(moment: Moment) -> Panel:
    """The predictive mean, with one band for the function and one for a new observation."""
    if not moment.determined:
        return _panel(moment, "prediction", "Prediction", [], _waiting_marks(moment))
    marks = band_marks(moment)
    inner, (bottom, top) = marks[-1], moment.y_axis.span
    filled = isinstance(inner, Band) and not moment.step and inner.low.max() < bottom and inner.high.min() > top
    if moment.has_ghost:
        marks.append(
            Curve(moment.grid, moment.before.project(moment.features).mean, role=Role.BEFORE, label="before", size=0.7)
        )
    marks.append(Curve(moment.grid, moment.function.mean, role=Role.AFTER, label="mean"))
    if moment.view.handover and (lossy := handed_over(moment.fit)):
        edges = np.array(lossy.project(moment.features).rough_95())
        marks.append(Curve(moment.grid, edges, dashed=True, role=Role.LIKELIHOOD, label="means and sds only", size=0.7))
    extra = _waiting_marks(moment) or _asked_marks(moment)
    if filled and not extra:
        extra = [note("the prior allows so much that its band fills the plot")]
    return _panel(moment, "prediction", "Prediction", marks, _density_marks(moment) + extra)
