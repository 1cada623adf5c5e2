"""Marks for the points themselves."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import EXTRA, X, Y
from bayescope.scene.context import CROWD, SceneContext
from bayescope.scene.marks import Curve, Dots, Intervals, Mark, Role, Shape
from bayescope.scene.regression.crowd import crowd
from bayescope.scene.regression.faded import shades_of
from bayescope.scene.regression.response import on_rails
from bayescope.scene.style import BOLD, HAIRLINE
from bayescope.study.adjusted import placed
from bayescope.study.provenance import ADDED_WORD, EXCLUDED_WORD, MOVED_WORD, edited_points

MOST_NEWEST = CROWD // 4
"""More of a step's points than this would hide the crowd beneath them."""
MOST_WAITING = CROWD // 2
"""So many points of the next batch are shown."""

# Dots shrink as a study's points grow in number, so that they stay apart.
_FEW_POINTS = 60
_MANY_POINTS = 300
_SMALLER_DOT = 0.75
_SMALLEST_DOT = 0.55

# Each of these surrounds the one before.
_NEWEST_SIZE = 1.35
_EDITED_SIZE = 1.8
_HOVERED_SIZE = 2.2

_AREA_STEPS = 4
"""Dots that differ in area are sorted into so many sizes for each doubling of the diameter."""
_SIZED_RANGE = (0.5, 2.0)
"""The diameters of counts with the least and the most trials or exposure, over that of a usual one."""
_HELD_RANGE = (0.25, 1.0)
"""The same for points that count for little and in full."""
_USUAL_HOLD = 0.75
"""A point that counts for as much as this is drawn like any other."""
_RELEASED = 0.8
"""A dot that is smaller than this share of the usual keeps a ring of the usual size, so that it can still be seen."""
_RAIL_OPACITY = 0.45


def _dot_size(context: SceneContext) -> float:
    """A zoom leaves fewer points in sight, and so more room for each."""
    low, high = context.x_axis.span
    first, last = context.data_spans.x
    count = context.study.points.count * min(1.0, (high - low) / (last - first))
    if count <= _FEW_POINTS:
        return 1.0
    return _SMALLER_DOT if count <= _MANY_POINTS else _SMALLEST_DOT


def _usual_size(context: SceneContext) -> float:
    """The median of the points' trials or exposures."""
    points = context.study.points
    return float(np.median(points.spread(0, points.count, CROWD)[EXTRA]))


def _diameters(context: SceneContext, table: Array, absorbed: bool) -> tuple[Array, str] | None:
    """For dots whose area says something: their relative diameters, and the words for that."""
    study = context.study
    if study.columns.size_name:
        diameters = np.sqrt(table[EXTRA] / context.shared(_usual_size)).clip(*_SIZED_RANGE)
        return diameters, f"area: {study.columns.size_name}"
    holds = context.after.holds(study.observations(table)) if absorbed else None
    return None if holds is None else (np.sqrt(holds / _USUAL_HOLD).clip(*_HELD_RANGE), "area: how much each counts")


def _graded(plain: Dots, diameters: Array, ringed: bool) -> list[Mark]:
    """The dots at these relative diameters, the smallest on top. Those nearest to the usual size have the label."""
    grades = np.round(_AREA_STEPS * np.log2(diameters))
    labelled = grades[np.abs(grades).argmin()]
    marks: list[Mark] = []
    if ringed and (small := diameters < _RELEASED).any():
        marks.append(replace(plain, x=plain.x[small], y=plain.y[small], shape="ring", label=""))
    for grade in np.unique(grades)[::-1].tolist():
        own = grades == grade
        label = plain.label if grade == labelled else ""
        size = plain.size * 2 ** (grade / _AREA_STEPS)
        marks.append(replace(plain, x=plain.x[own], y=plain.y[own], size=size, label=label))
    return marks


def dots(
    context: SceneContext, table: Array, role: Role, label: str, size: float = 1.0, y: Array | None = None
) -> list[Mark]:
    """A table of points as dots, with error bars if they have their own sd. Those of `Role.GUIDE` are hollow.

    Their areas show their trials or exposure, or how much they count. `y` takes the place of their own.
    """
    if not table.size:
        return []
    shown = placed(context.fit, table)
    x = shown[X]
    y = shown[Y] if y is None else y
    if len(x) > 1:
        size *= _dot_size(context)
    family = context.engine.family
    marks: list[Mark] = []
    shades = shades_of(context, table, role)
    sd = family.error_bars(table[EXTRA])
    if sd is not None:
        marks += [shade.bars(Intervals(x, y - sd, x, y + sd, role=role, size=HAIRLINE)) for shade in shades]
        label += " ± sd"
    plain = Dots(x, y, "ring" if role is Role.GUIDE else "disc", role=role, label=label, size=size)
    if (graded := _diameters(context, table, absorbed=role is not Role.GUIDE)) is None:
        return [*marks, *(shade.dots(plain) for shade in shades)]
    diameters, meaning = graded
    if role is Role.DATA and (np.ptp(diameters) or not family.whole):
        plain = replace(plain, label=f"{label}, {meaning}", brief=meaning)
    for shade in shades:
        marks += _graded(shade.dots(plain), diameters[shade.rows], ringed=not family.whole)
    return marks


def waiting_points(context: SceneContext) -> range:
    """The indices of the rest of the next batch, while the user steps batch by batch."""
    study = context.study
    if not (context.view.by_batch and context.step < study.points.count):
        return range(context.step, context.step)
    return range(context.step, study.ends[study.batch_of(context.step)])


def coming_marks(context: SceneContext) -> list[Mark]:
    """Before the first step, the user's own points as rings, for a plot on which the prior has nothing to show."""
    study = context.study
    if context.step or study.endless or study.columns.others or waiting_points(context):
        return []
    rings = dots(context, study.points.spread(0, study.points.count, MOST_WAITING), Role.GUIDE, "points to come")
    return [replace(mark, role=Role.DATA) for mark in rings]  # in ink, since they are all that there is to see


def edit_marks(context: SceneContext, in_panel: Callable[[Array], Array] | None = None) -> list[Mark]:
    """A sign on each point that is not as its file gave it. `in_panel` turns a table of points into this panel's."""
    in_panel = in_panel or partial(placed, context.fit)
    study = context.study
    edited = edited_points(study)
    marks: list[Mark] = []
    if edited.excluded:
        table = in_panel(study.excluded.spread(0, edited.excluded, CROWD))
        label = f"{edited.excluded:,} {EXCLUDED_WORD}"
        marks.append(Dots(table[X], table[Y], "cross", role=Role.GUIDE, label=label, size=BOLD))
    signs: list[tuple[Array, str, Shape]] = [(edited.added, ADDED_WORD, "square"), (edited.moved, MOVED_WORD, "ring")]
    for indices, word, shape in signs:
        if indices.size:
            table = in_panel(study.points.pick(indices[-CROWD:]))
            label = f"{indices.size:,} {word}"
            marks.append(Dots(table[X], table[Y], shape, role=Role.POINTER, label=label, size=_EDITED_SIZE))
    return marks


def crowd_marks(context: SceneContext) -> list[Mark]:
    """What goes beneath the curves: the rails of yes and no, and the density of the points if they are a crowd."""
    marks: list[Mark] = []
    if on_rails(context.study):
        rails = np.array([[0.0, 0.0], [1.0, 1.0]])
        marks.append(Curve(np.array(context.x_axis.span), rails, role=Role.GUIDE, size=HAIRLINE, opacity=_RAIL_OPACITY))
    return [*marks, crowd(context)] if context.step > CROWD else marks


def point_marks(context: SceneContext) -> list[Mark]:
    """The absorbed points that are drawn one by one, with this step's set apart. They go above curves."""
    points = context.study.points
    crowded = context.step > CROWD
    new_count = context.step - context.previous
    marks = [] if crowded else dots(context, points.table(0, context.previous), Role.DATA, "points")
    if not crowded or new_count <= MOST_NEWEST:
        size = 1.0 if new_count > 1 else _NEWEST_SIZE
        marks += dots(context, points.table(context.previous, context.step), Role.NEWEST, "newest", size)
    marks += edit_marks(context)
    if context.hovered_point is not None:
        hovered = placed(context.fit, points.table(context.hovered_point, context.hovered_point + 1))
        marks.append(Dots(hovered[X], hovered[Y], "ring", role=Role.POINTER, size=_HOVERED_SIZE))
    return marks
