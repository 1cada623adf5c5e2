"""The answers to questions about x, on the prediction: each level, its interval, and the density of its x."""

import math

import numpy as np

from bayescope.arrays import Array
from bayescope.models.questions.answer import Problem
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Band, Curve, Dots, Intervals, Mark, Role
from bayescope.scene.regression.levels import height_of, places_of
from bayescope.scene.style import HAIRLINE, MEDIUM, THIN, horizontal_line, vertical_line
from bayescope.study.answers import Answered
from bayescope.study.asking import answers_at

_DENSITY_HEIGHT = 0.17
"""That of the peak, as a share of the plot's."""
_DENSITY_OPACITY = 0.35
_CELLS = 60
_TAIL = 0.001
_GAP_CELLS = 120
"""Of even width across the plot, so that the gap between two peaks is drawn empty."""
_FAINTEST = 0.004
_BAR_SIZE = 1.8
_MOST_IN_WORDS = 2


def _edges(context: SceneContext, one: Answered) -> Array:
    """Values of x's own in sight, between which the density is drawn: narrow cells where there is most of it."""
    table = one.answer.table
    ends = np.sort(context.study.columns.own_x(np.array(context.x_axis.span)))
    low, high = table.cdf(ends)
    if not high - low > _TAIL:
        return np.empty(0)
    shares = low + (high - low) * (np.sin(np.linspace(-math.pi / 2, math.pi / 2, _CELLS)) * (0.5 - _TAIL / 4) + 0.5)
    edges = table.quantiles(shares.tolist()).ravel()
    even = context.study.columns.own_x(np.linspace(*context.x_axis.span, _GAP_CELLS))
    # The table's own cells are the finest that have a density of their own.
    wanted = np.append(edges, even[(even > edges[0]) & (even < edges[-1])])
    rows = np.unique(np.searchsorted(table.places, wanted).clip(max=len(table.places) - 1))
    return np.asarray(table.places[np.union1d(rows, max(rows[0] - 1, 0))])


def _density_marks(context: SceneContext, one: Answered, role: Role) -> list[Mark]:
    """It stands on the x axis."""
    own = _edges(context, one)
    edges = context.study.columns.model_x(own)
    if len(own) < 2 or not np.diff(edges).all():
        return []
    density = np.diff(one.answer.table.cdf(own)) / np.abs(np.diff(edges))
    x = np.concatenate([edges[:1], (edges[1:] + edges[:-1]) / 2, edges[-1:]])
    shares = np.pad(density / density.max(), 1, "edge")
    order = np.argsort(x)
    bottom, top = context.y_axis.span
    x = x[order]
    y = bottom + (top - bottom) * _DENSITY_HEIGHT * shares[order]
    return [
        Band(x, np.full(len(x), bottom), y, role=role, opacity=_DENSITY_OPACITY),
        Curve(x, np.where(shares[order] > _FAINTEST, y, np.nan), role=role, size=THIN),
    ]


def _interval_marks(context: SceneContext, one: Answered, height: float, role: Role) -> list[Mark]:
    """A bar along the level, and a line from its median down to the axis. An open end runs off the plot."""
    low, median, high = one.places
    if math.isnan(median) or (low == high == median and math.isinf(median)) or one.answer.problem is Problem.TWICE:
        return []
    study = context.study
    first, last = np.sort(study.columns.own_x(np.array(context.x_axis.span)))
    ends = np.array(list(places_of(study, np.clip([low, high], first, last).tolist())))
    marks: list[Mark] = [Curve(ends, np.full(len(ends), height), role=role, size=_BAR_SIZE)]
    bottom, _ = context.y_axis.span
    x = np.array(list(places_of(study, [median])))
    if x.size:
        y = np.array([height])
        marks += [Intervals(x, y, x, np.array([bottom]), role=role, size=HAIRLINE), Dots(x, y, role=role)]
    return marks


def _marks_of(context: SceneContext, one: Answered, labelled: bool) -> list[Mark]:
    height = height_of(context.study, one.y)
    if height is None:
        return []
    role, name = (Role.LIKELIHOOD, "limit") if one.is_limit else (Role.POINTER, "reading")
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
    deadlines = places_of(context.study, list(questions.deadlines if questions.limits else ()))
    return marks + [vertical_line(x, context.y_axis, Role.LIKELIHOOD, size=HAIRLINE) for x in deadlines]


def answer_lines(context: SceneContext) -> list[str]:
    """The answers in words. Of many, only those of the last reading and the last limit."""
    answered = answers_at(context.fit, context.step)
    if len(answered) > _MOST_IN_WORDS:
        answered = list({one.is_limit: one for one in answered}.values())
    return [" ".join(one.sentences) for one in answered]
