"""Too many points for dots, counted in cells and drawn as a density."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.data.points import X, Y
from bayescope.progress import Progress
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Field, Role
from bayescope.study.adjusted import drawn
from bayescope.study.cache import by_block

_COLUMNS = 200
_ROWS = 110
_CELLS = (_COLUMNS, _ROWS)
_BORDERED = (_ROWS + 2, _COLUMNS + 2)
_BLOCK = 8192
"""So many points share a cached tally."""
_LONGEST_LIST = 20_000
"""About the number of cells, beyond which counts are quicker to merge than a list."""
_SECONDS_A_POINT = 4e-8
_PROGRESS_STEPS = 16
_STAND_IN_POINTS = 20_000
"""So many are shown while the rest are counted in the background."""

_OPACITY = 0.8
_LONE_SHADE = 0.55
"""Over half, so that an outlier stays visible beside a million other points."""
_SHADE_RANGE = 0.3
_SHADE_POWER = 0.6
"""Below 1, to tell thinly filled cells apart."""
_LEVELS = 255
_SHADES = np.append(0.0, _LONE_SHADE + _SHADE_RANGE * np.linspace(0, 1, _LEVELS) ** _SHADE_POWER).astype(np.float32)
_LEAST_FULL_COUNT = 8
"""A cell with fewer points never gets the darkest shade."""
_ROUND_UP = np.float32(0.999)
"""Added before truncating, which is quicker than `np.ceil`."""


def _cells_of(values: Array, span: Span, count: int) -> Array:
    """The cell of each value, from 1 to `count`, with 0 and `count` + 1 for those outside the span."""
    low, high = span
    return np.asarray(np.clip((values - low) * (count / (high - low)) + 1, 0, count + 1).astype(np.uint16))


class Tally(NamedTuple):
    """Points on a grid with a border for those outside it. A few take less room as a list, and many as counts.

    Attributes
    ----------
    counted : array or None
        A count for each cell, row by row.
    listed : array
        The cell of each further point.
    """

    counted: Array | None
    listed: Array

    @classmethod
    def of(cls, table: Array, spans: tuple[Span, Span]) -> "Tally":
        """The tally of a table of points, on a grid over these ranges of x and y."""
        x_span, y_span = spans
        column = _cells_of(table[X], x_span, _COLUMNS)
        row = _cells_of(table[Y], y_span, _ROWS)
        return cls(None, row * np.uint16(_COLUMNS + 2) + column)

    @classmethod
    def merged(cls, parts: Sequence["Tally"]) -> "Tally":
        """The sum of tallies on the same grid."""
        grids = [part.counted for part in parts if part.counted is not None]
        counted = sum(grids[1:], grids[0]) if grids else None
        whole = cls(counted, np.concatenate([part.listed for part in parts]))
        return cls(whole.counts(), np.empty(0, np.uint16)) if len(whole.listed) > _LONGEST_LIST else whole

    def counts(self) -> Array:
        """The number of points in each cell, row by row, border included."""
        counts = np.bincount(self.listed, minlength=math.prod(_BORDERED)).astype(np.int32)
        return counts if self.counted is None else counts + self.counted


def _occupied(counts: Array, axis: int) -> slice:
    """The run of rows (`axis` 1) or columns (0) that holds all the points, and one more on each side."""
    filled = np.asarray(counts.any(axis=axis))
    indices = np.flatnonzero(filled)
    first, last = indices[[0, -1]] if indices.size else (0, 0)
    return slice(max(first - 1, 0), min(last + 2, len(filled)))


def _shades(counts: Array) -> Array:
    full_count = max(int(counts.max()), _LEAST_FULL_COUNT)
    levels = (counts * np.float32((_LEVELS - 1) / full_count) + _ROUND_UP).astype(np.uint8)
    levels[(levels == 0) & (counts > 0)] = 1
    return _SHADES.take(levels)


def density(tally: Tally, spans: tuple[Span, Span], label: str) -> Field:
    """The field of a tally over these ranges. It covers only cells that hold points, since painting costs by area."""
    counts = tally.counts().reshape(_BORDERED)[1:-1, 1:-1]
    rows = _occupied(counts, axis=1)
    columns = _occupied(counts, axis=0)
    first = np.array([columns.start, rows.start])
    stop = np.array([columns.stop, rows.stop])
    low, high = np.array(spans).T
    cell = (high - low) / _CELLS
    frame = np.vstack([low + first * cell, np.diag((stop - first) * cell)])
    return Field(_shades(counts[rows, columns]), frame, role=Role.GUIDE, label=label, opacity=_OPACITY)


def crowd(context: SceneContext) -> Field:
    """The density of the absorbed points; of a sample of them while all are being counted in the background."""
    view_state = context.view_state
    zoomed = view_state.spans if view_state.settled is None else view_state.settled
    spans = zoomed.get("x", context.data_spans.x), zoomed.get("y", context.data_spans.y)
    fit = context.fit
    if fit.study.columns.others:
        # Adjusted points move with the posterior, so no tally of them would outlast a step.
        table, indices = drawn(fit, context.step)
        label = "points" if len(indices) == context.step else f"{len(indices):,} of the points"
        return density(Tally.of(table, spans), spans, label)
    points = fit.study.points
    blocks = by_block(fit.cache.densities, spans)

    def fold(stop: int) -> Tally:
        tally: Tally = points.fold(stop, _BLOCK, blocks, partial(Tally.of, spans=spans), Tally.merged)
        return tally

    def fold_in_parts(progress: Progress) -> None:
        for part in range(1, _PROGRESS_STEPS + 1):
            fold(points.count * part // _PROGRESS_STEPS)
            progress(part / _PROGRESS_STEPS)

    if not fit.scheduler.can_wait(points.uncached(_BLOCK, blocks) * _SECONDS_A_POINT):
        fit.scheduler.pending["crowd", spans] = fold_in_parts
        return density(Tally.of(points.spread(0, context.step, _STAND_IN_POINTS), spans), spans, "points")
    return fit.cache.for_points(("crowd", spans, context.step), lambda: density(fold(context.step), spans, "points"))
