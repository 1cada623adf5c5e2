"""The view of the latest outcomes: single trials as rows of discs, and any others along an axis of their values."""

import math
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, padded, union
from bayescope.data.points import EXTRA, X, Y
from bayescope.scene.context import REACH, Pointer, SceneContext
from bayescope.scene.marks import Axis, Dots, Gesture, Mark, Panel, Role, Shape, note
from bayescope.scene.quantity.outlines import within
from bayescope.scene.quantity.ranges import own_span, rounded
from bayescope.scene.quantity.unknown import Unknown, family_of, is_share
from bayescope.scene.quantity.wording import tally_text
from bayescope.scene.style import HEAVY, THIN, vertical_line
from bayescope.study.provenance import ADDED_WORD, EXCLUDED_WORD, MOVED_WORD, edited_points
from bayescope.study.sides import sides_of
from bayescope.study.study import Study
from bayescope.ticks import count_ticks, number_ticks

ACROSS = "outcome"
DOWN = "outcome number"
PLACE = "outcome place"
ROW = "outcome row"
"""The links of the two axes of values, and of the two axes of discs."""

_ROW = 10
_ROWS = 5
_DISC_SIZE = 2.3
_DISC_ROOM = 0.6
"""From the outermost discs to the frame, in places."""
_NEWEST_SIZE = 2.0
_HALO = 1.4
"""The ring about the newest disc is so many times as wide."""
_SIGN_HALO = 1.2
"""The same for the sign on an edited one, which lies within that ring."""
_DISC_REACH = 14.0
"""In pixels."""
_WAITING_OPACITY = 0.22
_MARGIN = 0.06
_MOST_TALLIED = 3
"""The title has no room for the tallies of more groups."""


class Strip(NamedTuple):
    """The outcomes in sight.

    Attributes
    ----------
    first : int
        The index of the first.
    table : (4, n) array
    x, y : array
        Where each is drawn.
    discs : bool
        Whether they are single trials, laid out in rows.
    """

    first: int
    table: Array
    x: Array
    y: Array
    discs: bool


def sizes_of(study: Study, table: Array) -> Array:
    """The trials or the exposure of each of some outcomes, or 1 for measurements."""
    return table[EXTRA] if family_of(study).counts else np.ones(table.shape[1])


def strip_of(study: Study) -> Strip:
    """A few dozen outcomes about the study's step. They move on a whole row at a time."""
    newest_row = max(study.step - 1, 0) // _ROW
    last_row = max(study.points.count - 1, 0) // _ROW
    first = _ROW * max(0, min(newest_row + 1, last_row) + 1 - _ROWS)
    table = study.points.table(first, min(first + _ROW * _ROWS, study.points.count))
    index = first + np.arange(table.shape[1])
    sizes = sizes_of(study, table)
    outcomes = study.columns.outcomes
    if is_share(family_of(study)) and (sizes == 1).all() and not (outcomes and outcomes.size_name):
        return Strip(first, table, index % _ROW + 1.0, -((index - first) // _ROW).astype(float), True)
    return Strip(first, table, table[Y] / sizes, index + 1.0, False)


def outcome_under(study: Study, pointer: Pointer) -> int | None:
    """The index of the outcome at the pointer, whether it is absorbed or waiting."""
    strip = strip_of(study)
    across, down = (PLACE, ROW) if strip.discs else (ACROSS, DOWN)
    if not ({across, down} <= pointer.at.keys() and strip.x.size):
        return None
    pixels = np.hypot(
        (strip.x - pointer.at[across]) / pointer.pixel[across], (strip.y - pointer.at[down]) / pointer.pixel[down]
    )
    reach = _DISC_REACH if strip.discs else REACH
    return strip.first + int(pixels.argmin()) if pixels.min() <= reach else None


def _dots(context: SceneContext, strip: Strip, chosen: Array, shape: Shape, size: float) -> list[Mark]:
    """The chosen outcomes in the colours of their groups, and faint if they are still to come."""
    unknown = context.shared(Unknown)
    role = Role.SERIES if unknown.several else Role.DATA
    waiting = strip.first + np.arange(len(strip.x)) >= context.step
    marks: list[Mark] = []
    for group in np.unique(strip.table[X]).astype(int).tolist():
        for which, opacity in ((~waiting, 1.0), (waiting, _WAITING_OPACITY)):
            shown = chosen & which & (strip.table[X] == group)
            # One mark of a series would give each of its dots a colour of its own.
            runs = np.flatnonzero(shown)[:, None] if unknown.several else [shown]
            marks += [
                Dots(strip.x[run], strip.y[run], shape, role=role, series=group, size=size, opacity=opacity)
                for run in runs
            ]
    return marks


def _key(shape: Shape, label: str) -> Dots:
    """An entry of the legend alone."""
    return Dots(np.empty(0), np.empty(0), shape, role=Role.DATA, label=label, size=HEAVY)


def _newest(context: SceneContext, strip: Strip, size: float) -> list[Mark]:
    if context.step - context.previous != 1:
        return []
    newest = [context.step - 1 - strip.first]
    return [Dots(strip.x[newest], strip.y[newest], "ring", role=Role.NEWEST, label="newest", size=size)]


def _edits(context: SceneContext, strip: Strip, size: float) -> list[Mark]:
    """A sign on each outcome that is not as its file gave it. Those that are excluded are counted in the legend."""
    edited = edited_points(context.study)
    marks: list[Mark] = []
    signs: list[tuple[Array, str, Shape]] = [(edited.added, ADDED_WORD, "square"), (edited.moved, MOVED_WORD, "ring")]
    for indices, word, shape in signs:
        if indices.size:
            shown = indices[indices >= strip.first] - strip.first
            label = f"{indices.size:,} {word}"
            marks.append(Dots(strip.x[shown], strip.y[shown], shape, role=Role.POINTER, label=label, size=size))
    if edited.excluded:
        label = f"{edited.excluded:,} {EXCLUDED_WORD}"
        marks.append(Dots(np.empty(0), np.empty(0), "cross", role=Role.POINTER, label=label))
    return marks


def _discs(context: SceneContext, strip: Strip) -> tuple[Axis, Axis, list[Mark]]:
    label = "click to flip, right-click to remove" if context.view_state.live else "in order, row by row"
    ticks = tuple((-float(row), f"{strip.first + row * _ROW + 1:,}") for row in reversed(range(_ROWS)))
    x_axis = Axis(PLACE, label, (1 - _DISC_ROOM, _ROW + _DISC_ROOM))
    y_axis = Axis(ROW, "outcome number", (1 - _ROWS - _DISC_ROOM, _DISC_ROOM), ticks)
    success, failure, _ = sides_of(context.study)
    marks = [
        _key("disc", success),
        _key("ring", failure),
        *_newest(context, strip, _HALO * _DISC_SIZE),
        *_dots(context, strip, strip.table[Y] > 0, "disc", _DISC_SIZE),
        *_dots(context, strip, strip.table[Y] == 0, "ring", _DISC_SIZE),
        *_edits(context, strip, _SIGN_HALO * _DISC_SIZE),
    ]
    return x_axis, y_axis, marks


def _value_axis(context: SceneContext, strip: Strip) -> Axis:
    study = context.study
    family = family_of(study)
    plain = bool((sizes_of(study, strip.table) == 1).all())
    spans = [(0.0, 0.0)] if family.counts and not is_share(family) else []
    if strip.x.size:
        low, high = study.points.bounds[:, Y] if plain else (strip.x.min(), strip.x.max())
        spans.append((low, high))
    if study.source == "hand" or not strip.x.size:
        spans.append(context.shared(own_span))  # room to click in, which a click does not change
    span = padded(*within(rounded(union(spans)), family.support), _MARGIN)
    if is_share(family):
        return context.axis(ACROSS, f"share of {sides_of(study).successes}", span)
    size_name = study.columns.outcomes and study.columns.outcomes.size_name
    if size_name or not plain:
        return context.axis(ACROSS, f"{study.columns.y} per unit of {size_name or family.size_name}", span)
    return context.axis(ACROSS, study.columns.y, span, count_ticks if family.counts else number_ticks)


def _values(context: SceneContext, strip: Strip) -> tuple[Axis, Axis, list[Mark]]:
    unknown = context.shared(Unknown)
    rows = max(math.ceil(len(strip.x) / _ROW), 1) * _ROW
    span = padded(strip.first + 1, strip.first + rows, _MARGIN)
    y_axis = Axis(DOWN, "outcome number", span, count_ticks(span))
    marks = [*_newest(context, strip, _NEWEST_SIZE), *_dots(context, strip, np.ones(len(strip.x), bool), "disc", 1.0)]
    marks += _edits(context, strip, _SIGN_HALO * _NEWEST_SIZE)
    if context.view_state.live:
        marks.append(_key("disc", "click to add, drag to move"))
    if unknown.truths is not None and not unknown.several:
        marks.insert(0, vertical_line(unknown.truths[0], y_axis, Role.TRUTH, size=THIN))
    return _value_axis(context, strip), y_axis, marks


def _title(context: SceneContext) -> str:
    unknown = context.shared(Unknown)
    if not context.after.count:
        return "Outcomes"
    faded = " (faded)" if context.engine.forgetting < 1 else ""
    if not unknown.several:
        counted = sides_of(context.study).successes.strip("“”") if is_share(unknown.family) else "so far"
        return f"{counted[0].upper()}{counted[1:]}: {tally_text(context.study, context.after.tally(0))}{faded}"
    brief = is_share(unknown.family) and len(unknown.names) <= _MOST_TALLIED
    if not brief:
        return f"Outcomes of all {len(unknown.names)} groups"
    tallies = (
        f"{unknown.names[group]}: {tally_text(context.study, context.after.tally(group))}" for group in unknown.groups
    )
    return ";  ".join(tallies) + faded


def outcomes_panel(context: SceneContext) -> Panel:
    """The outcomes about this step, under the tally of all so far."""
    strip = strip_of(context.study)
    x_axis, y_axis, marks = (_discs if strip.discs else _values)(context, strip)
    if not strip.x.size:
        marks.append(note("no outcomes yet", centred=True))
    return Panel("outcomes", _title(context), x_axis, y_axis, tuple(marks), gesture=Gesture.EDIT_OUTCOMES)
