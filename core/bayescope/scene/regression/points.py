"""Marks for the points themselves."""

from collections.abc import Callable

from bayescope.arrays import Array
from bayescope.data.points import EXTRA, X, Y
from bayescope.scene.context import CROWD, SceneContext
from bayescope.scene.marks import Dots, Intervals, Mark, Role, Shape
from bayescope.scene.regression.crowd import crowd
from bayescope.scene.style import BOLD, HAIRLINE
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


def _dot_size(count: int) -> float:
    if count <= _FEW_POINTS:
        return 1.0
    return _SMALLER_DOT if count <= _MANY_POINTS else _SMALLEST_DOT


def dots(context: SceneContext, table: Array, role: Role, label: str, size: float = 1.0) -> list[Mark]:
    """A table of points as dots, with error bars if they have their own sd. Those of `Role.GUIDE` are hollow."""
    if not table.size:
        return []
    x = table[X]
    y = table[Y]
    if len(x) > 1:
        size *= _dot_size(context.study.points.count)
    marks: list[Mark] = []
    sd = context.engine.family.error_bars(table[EXTRA])
    if sd is not None:
        marks.append(Intervals(x, y - sd, x, y + sd, role=role, size=HAIRLINE))
        label += " ± sd"
    return [*marks, Dots(x, y, "ring" if role is Role.GUIDE else "disc", role=role, label=label, size=size)]


def waiting_points(context: SceneContext) -> range:
    """The indices of the rest of the next batch, while the user steps batch by batch."""
    study = context.study
    if not (context.view.by_batch and context.step < study.points.count):
        return range(context.step, context.step)
    return range(context.step, study.ends[study.batch_of(context.step)])


def edit_marks(context: SceneContext, placed: Callable[[Array], Array] = lambda table: table) -> list[Mark]:
    """A sign on each point that is not as its file gave it. `placed` turns a table of points into this panel's."""
    study = context.study
    edited = edited_points(study)
    marks: list[Mark] = []
    if edited.excluded:
        table = placed(study.excluded.spread(0, edited.excluded, CROWD))
        label = f"{edited.excluded:,} {EXCLUDED_WORD}"
        marks.append(Dots(table[X], table[Y], "cross", role=Role.GUIDE, label=label, size=BOLD))
    signs: list[tuple[Array, str, Shape]] = [(edited.added, ADDED_WORD, "square"), (edited.moved, MOVED_WORD, "ring")]
    for indices, word, shape in signs:
        if indices.size:
            table = placed(study.points.pick(indices[-CROWD:]))
            label = f"{indices.size:,} {word}"
            marks.append(Dots(table[X], table[Y], shape, role=Role.POINTER, label=label, size=_EDITED_SIZE))
    return marks


def crowd_marks(context: SceneContext) -> list[Mark]:
    """The density of the absorbed points, if they are a crowd. It would hide curves, so it goes beneath them."""
    return [crowd(context)] if context.step > CROWD else []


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
        hovered = points.table(context.hovered_point, context.hovered_point + 1)
        marks.append(Dots(hovered[X], hovered[Y], "ring", role=Role.POINTER, size=_HOVERED_SIZE))
    return marks
