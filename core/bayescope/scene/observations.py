"""Marks for the points themselves: dots, or a density where they are a crowd."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.data.points import EXTRA, X, Y
from bayescope.progress import Progress
from bayescope.scene.context import CROWD, SceneContext
from bayescope.scene.marks import Dots, Field, Intervals, Mark, Role
from bayescope.study.cache import by_block
from bayescope.study.provenance import ADDED_WORD, EXCLUDED_WORD, MOVED_WORD, edited_points

_PARTS = 16
_SECONDS_A_POINT = 4e-8
_CELLS, _GRAIN = (110, 200), 8192
# A lone point gets over half the full opacity, so that outliers stay visible beside a million others.
_SHADES = np.append(0.0, 0.55 + 0.3 * np.linspace(0, 1, 255) ** 0.6).astype(np.float32)


class Tally(NamedTuple):
    """Points on a grid with a border for those outside it: a count per cell, and a list of further cells.

    A few points take less room as a list, and many as counts.
    """

    counted: Array | int
    listed: Array

    @classmethod
    def of(cls, table: Array, spans: tuple[Span, Span]) -> "Tally":
        column, row = (
            np.clip((values - low) * (cells / (high - low)) + 1, 0, cells + 1).astype(np.uint16)
            for values, (low, high), cells in zip(table[:2], spans, _CELLS[::-1], strict=True)
        )
        return cls(0, row * np.uint16(_CELLS[1] + 2) + column)

    @classmethod
    def merged(cls, parts: Sequence["Tally"]) -> "Tally":
        grids = [part.counted for part in parts if not isinstance(part.counted, int)]
        whole = cls(sum(grids[1:], grids[0]) if grids else 0, np.concatenate([part.listed for part in parts]))
        return cls(whole.counts(), whole.listed[:0].copy()) if len(whole.listed) > 20_000 else whole

    def counts(self) -> Array:
        cells = (_CELLS[0] + 2) * (_CELLS[1] + 2)
        return np.asarray(np.bincount(self.listed, minlength=cells).astype(np.int32) + self.counted)


def density(tally: Tally, spans: tuple[Span, Span], label: str) -> Field:
    """The field covers only the cells that hold points, since painting costs by area."""
    counts = tally.counts().reshape(_CELLS[0] + 2, -1)[1:-1, 1:-1]
    rows, columns = (np.flatnonzero(counts.any(axis=axis)) for axis in (1, 0))
    first, last = (np.array([columns[k], rows[k]]) if rows.size else np.zeros(2, int) for k in (0, -1))
    first, last = np.maximum(first - 1, 0), np.minimum(last + 2, _CELLS[::-1])
    shown = counts[first[1] : last[1], first[0] : last[0]]
    levels = (shown * np.float32(254 / max(int(shown.max()), 8)) + np.float32(0.999)).astype(np.uint8)
    levels[(levels == 0) & (shown > 0)] = 1
    corner, cell = np.array(spans)[:, 0], np.ptp(spans, axis=1) / _CELLS[::-1]
    frame = np.vstack([corner + first * cell, np.diag((last - first) * cell)])
    return Field(_SHADES.take(levels), frame, role=Role.GUIDE, label=label, opacity=0.8)


def _crowd(context: SceneContext) -> Field:
    held = context.view_state.spans if context.view_state.settled is None else context.view_state.settled
    spans = held.get("x", context.data_spans[0]), held.get("y", context.data_spans[1])

    fit = context.fit
    points = fit.study.points
    blocks = by_block(fit.cache.densities, spans)

    def fold(stop: int) -> Tally:
        tally: Tally = points.fold(stop, _GRAIN, blocks, partial(Tally.of, spans=spans), Tally.merged)
        return tally

    def fold_in_parts(progress: Progress) -> None:
        for part in range(1, _PARTS + 1):
            fold(points.count * part // _PARTS)
            progress(part / _PARTS)

    if not fit.scheduler.can_wait(points.uncached(_GRAIN, blocks) * _SECONDS_A_POINT):
        fit.scheduler.pending["crowd", spans] = fold_in_parts
        return density(Tally.of(points.spread(0, context.step, 20_000), spans), spans, "points")
    return fit.cache.for_points(("crowd", spans, context.step), lambda: density(fold(context.step), spans, "points"))


def dots(context: SceneContext, table: Array, role: Role, label: str, size: float = 1.0) -> list[Mark]:
    """Points, with their error bars if they have their own sd."""
    if not table.size:
        return []
    x, y = table[X], table[Y]
    sd = context.engine.family.error_bars(table[EXTRA])
    size *= (
        1.0 if context.study.points.count <= 60 or len(x) == 1 else 0.75 if context.study.points.count <= 300 else 0.55
    )
    bars: list[Mark] = [Intervals(x, y - sd, x, y + sd, role=role, size=0.5)] if sd is not None else []
    label += " ± sd" * len(bars)
    return [*bars, Dots(x, y, "ring" if role is Role.GUIDE else "disc", role=role, label=label, size=size)]


def edit_marks(context: SceneContext, placed: Callable[[Array], Array] = lambda table: table) -> list[Mark]:
    """A sign on each point that is not as its file gave it. `placed` turns a table of points into this panel's."""
    study = context.study
    edited = edited_points(study)
    marks: list[Mark] = []
    if edited.excluded:
        x, y = placed(study.excluded.spread(0, edited.excluded, CROWD))[:2]
        marks.append(Dots(x, y, "cross", role=Role.GUIDE, label=f"{edited.excluded:,} {EXCLUDED_WORD}", size=1.3))
    signs: list[tuple[Array, str, Literal["square", "ring"]]] = [
        (edited.added, ADDED_WORD, "square"),
        (edited.moved, MOVED_WORD, "ring"),
    ]
    for indices, word, shape in signs:
        if indices.size:
            x, y = placed(study.points.pick(indices[-CROWD:]))[:2]
            marks.append(Dots(x, y, shape, role=Role.POINTER, label=f"{indices.size:,} {word}", size=1.8))
    return marks


def point_marks(context: SceneContext) -> list[Mark]:
    """The absorbed points, with this step's set apart."""
    points, several = context.study.points, context.step - context.previous > 1
    if context.step > CROWD:
        marks: list[Mark] = [_crowd(context)]
    else:
        marks = dots(context, points.table(0, context.previous), Role.DATA, "points")
    if context.step <= CROWD or context.step - context.previous <= CROWD // 4:
        marks += dots(
            context, points.table(context.previous, context.step), Role.NEWEST, "newest", 1.0 if several else 1.35
        )
    marks += edit_marks(context)
    if context.hovered_point is not None:
        hovered = points.table(context.hovered_point, context.hovered_point + 1)
        marks.append(Dots(hovered[X], hovered[Y], "ring", role=Role.POINTER, size=2.2))
    return marks
