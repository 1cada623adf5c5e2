"""The answers to questions about x, on the prediction: each level, its interval, and the density of its x."""

import math

import numpy as np

from bayescope.arrays import Span, padded
from bayescope.models.columns import Columns
from bayescope.models.questions.answer import CdfTable, Problem
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Band, Curve, Dots, Intervals, Mark, Role
from bayescope.scene.regression.levels import height_of, plotted_x
from bayescope.scene.shapes import Profile
from bayescope.scene.style import HAIRLINE, LEAST_PEAK, MEDIUM, THIN, horizontal_line, vertical_line
from bayescope.study.answers import Answered
from bayescope.study.asking import answers_at, plotted_columns

_DENSITY_HEIGHT = 0.17
"""That of the peak, as a share of the plot's."""
_DENSITY_OPACITY = 0.35
_CELLS = 60
_TAIL = 0.001
_EVEN_CELLS = 120
"""Of even width across the plot, so that the gap between two peaks is drawn empty."""
_KERNELS = 200
_BANDWIDTH = 0.18
"""As a share of the range between the quartiles."""
_OVERHANG = 0.15
"""Draws from so far beyond the plot are smoothed too, or their density would sag at its edge."""
_FAINTEST = 0.004
_BAR_SIZE = 1.8
_MOST_IN_WORDS = 2


def _tabulated(table: CdfTable, columns: Columns, span: Span, low: float, high: float) -> Profile:
    """The density on the plots' axis, between two shares of the mass. Its cells are narrow where there is most."""
    shares = low + (high - low) * (np.sin(np.linspace(-math.pi / 2, math.pi / 2, _CELLS)) * (0.5 - _TAIL / 4) + 0.5)
    wanted = table.quantiles(shares.tolist()).ravel()
    even = columns.own_x(np.linspace(*span, _EVEN_CELLS))
    wanted = np.append(wanted, even[(even > wanted[0]) & (even < wanted[-1])])
    # The table's own cells are the finest that have a density of their own.
    rows = np.searchsorted(table.places, wanted).clip(1, len(table.places) - 1)
    own = table.places[np.union1d(rows, rows.min() - 1)]
    edges, kept = np.unique(columns.model_x(own), return_index=True)
    density = np.abs(np.diff(table.cdf(own[kept]))) / np.diff(edges)
    x = np.concatenate([edges[:1], (edges[1:] + edges[:-1]) / 2, edges[-1:]])
    return Profile(x, np.pad(density, 1, "edge") if density.size else np.zeros(2))


def _smoothed(table: CdfTable, columns: Columns, span: Span, low: float, high: float) -> Profile:
    """The same for a table of draws, as a sum of normal kernels."""
    shares = low + (high - low) * (np.arange(_KERNELS) + 0.5) / _KERNELS
    centres = columns.model_x(table.quantiles(shares.tolist()).ravel())
    width = _BANDWIDTH * float(np.ptp(np.quantile(centres, [0.25, 0.75]))) + _TAIL * (span[1] - span[0])
    x = np.linspace(centres.min() - 2 * width, centres.max() + 2 * width, _EVEN_CELLS)
    return Profile(x, np.exp(-(((x[:, None] - centres) / width) ** 2) / 2).sum(axis=1))


def _density_marks(context: SceneContext, one: Answered, role: Role) -> list[Mark]:
    """The part that is in sight. It stands on the x axis."""
    table = one.answer.table
    columns = plotted_columns(context.study)
    span = padded(*context.x_axis.span, _OVERHANG) if table.drawn else context.x_axis.span
    low, high = table.cdf(np.sort(columns.own_x(np.array(span))))
    if not high - low > _TAIL:
        return []
    x, density = (_smoothed if table.drawn else _tabulated)(table, columns, span, low, high)
    shares = density / max(density.max(), LEAST_PEAK)
    bottom, top = context.y_axis.span
    y = bottom + (top - bottom) * _DENSITY_HEIGHT * shares
    return [
        Band(x, np.full(len(x), bottom), y, role=role, opacity=_DENSITY_OPACITY),
        Curve(x, np.where(shares > _FAINTEST, y, np.nan), role=role, size=THIN),
    ]


def _interval_marks(context: SceneContext, one: Answered, height: float, role: Role) -> list[Mark]:
    """A bar along the level, and a line from its median down to the axis. An open end runs off the plot."""
    low, median, high = one.places
    if math.isnan(median) or (low == high == median and math.isinf(median)) or one.answer.problem is Problem.TWICE:
        return []
    study = context.study
    first, last = np.sort(plotted_columns(study).own_x(np.array(context.x_axis.span)))
    ends = np.array(list(plotted_x(study, np.clip([low, high], first, last).tolist())))
    marks: list[Mark] = [Curve(ends, np.full(len(ends), height), role=role, size=_BAR_SIZE)]
    bottom, _ = context.y_axis.span
    x = np.array(list(plotted_x(study, [median])))
    if x.size:
        y = np.array([height])
        marks += [Intervals(x, y, x, np.array([bottom]), role=role, size=HAIRLINE), Dots(x, y, role=role)]
    return marks


def _marks_of(context: SceneContext, one: Answered, labelled: bool) -> list[Mark]:
    height = height_of(context.study, one.y)
    if height is None:
        return []
    role = Role.LIKELIHOOD if one.is_limit else Role.POINTER
    name = "limit" if one.is_limit else "reading"
    return [
        horizontal_line(height, context.x_axis, role, name if labelled else "", MEDIUM),
        *_density_marks(context, one, role),
        *_interval_marks(context, one, height, role),
    ]


def answer_marks(context: SceneContext) -> list[Mark]:
    """Those of every reading, limit and deadline."""
    questions = context.view.questions
    marks: list[Mark] = []
    for number, one in enumerate(answers_at(context.fit, context.step)):
        marks += _marks_of(context, one, labelled=number in (0, len(questions.readings)))
    deadlines = plotted_x(context.study, list(questions.deadlines if questions.limits else ()))
    return marks + [vertical_line(x, context.y_axis, Role.LIKELIHOOD, size=HAIRLINE) for x in deadlines]


def answer_lines(context: SceneContext) -> list[str]:
    """The answers in words. Of many, only those of the last reading and the last limit."""
    answered = answers_at(context.fit, context.step)
    if len(answered) > _MOST_IN_WORDS:
        answered = list({one.is_limit: one for one in answered}.values())
    return [" ".join(one.sentences(with_held=False)) for one in answered]
