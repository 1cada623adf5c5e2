"""An immutable sequence of observations, stored as a tree of blocks that edited copies share."""

import math
from collections.abc import Callable, MutableMapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array
from bayescope.caching import cached_property

X, Y, EXTRA, ORIGIN, OTHERS = range(5)
"""The rows of a table of points. EXTRA is the third number that a family may ask for, such as the sd.

ORIGIN is the place in the file or the generator's series, or one of the negative values below.
Any inputs after x have a row each, from OTHERS on. A table without points may lack them.
"""
BY_HAND = -1.0
ASKED = -2.0
"""The origins of a point that was placed by hand, and of one that was asked of the generator."""
MOVED = -3.0
"""A point that was moved from place p of its source has the origin MOVED − p."""
MAX_POINTS = 10_000_000
MAX_NUMBERS = 4 * MAX_POINTS
"""In a study's table of points, which so holds fewer points the more inputs they have."""
MAX_PLACE = 10**15
"""Places in a source are below this, and so exact as floats."""
MAX_VALUE = 1e100
"""Values are smaller than this, and an sd is larger than its inverse, so that their squares stay finite."""
_BLOCK = 512
"""The most points in a leaf of the tree."""
_FINER = 8
"""A fold splits its last, partial node down to this fraction of its grain."""
_SEARCHED_AT_ONCE = 32 * _BLOCK
_CROWD = 8
"""A search for near points may end when it has found so many."""

Value = TypeVar("Value")


def table_of(x: ArrayLike, y: ArrayLike, sd: ArrayLike | None = None, origin: ArrayLike | None = None) -> Array:
    """Make a table of points: an array with the rows X, Y, EXTRA and ORIGIN, and one for each further input.

    Parameters
    ----------
    x : array_like of shape (N,) or (N, inputs)
    y : array_like of shape (N,)
    sd : array_like, optional
        One for all points, or one for each. 1 by default.
    origin : array_like, optional
        Likewise. By default the points are numbered in order.

    Raises
    ------
    ValueError
        If a value is not finite and below MAX_VALUE in size, or an sd is not above 0.
    """
    first, *others = np.transpose(x) if np.ndim(x) == 2 else [x]
    table = np.empty((OTHERS + len(others), np.size(y)))
    table[X] = first
    for row, values in enumerate(others, OTHERS):
        table[row] = values
    table[Y] = y
    table[EXTRA] = 1.0 if sd is None else sd
    table[ORIGIN] = np.arange(np.size(y)) if origin is None else origin
    largest = np.abs(table[OTHERS:]).max(initial=np.abs(table[:ORIGIN]).max(initial=0.0))
    least_sd = table[EXTRA].min(initial=1.0)
    if not (largest < MAX_VALUE and least_sd > 1 / MAX_VALUE):
        raise ValueError("x and y must be finite numbers below 1e100 in size, and an sd must be above 0")
    return table


def row_of(number: int) -> int:
    """The row that holds the input with this number, from 0."""
    return OTHERS + number - 1 if number else X


def inputs_of(table: Array) -> Array:
    """The x of a table of points as the engines take it: (N,), or with further inputs (N, inputs)."""
    return table[X] if len(table) <= OTHERS else table[[X, *range(OTHERS, len(table))]].T


def joined(tables: Sequence[Array]) -> Array:
    """The points of these tables in turn."""
    return np.hstack([table for table in tables if table.size] or tables[:1])


def source_places(origins: Array) -> Array:
    """Each point's place in its source, moved or not. It is negative for a point that has none."""
    return np.where(origins <= MOVED, MOVED - origins, origins)


def _bounds_of(rows: Array) -> Array:
    return np.array([rows.min(axis=1, initial=np.inf), rows.max(axis=1, initial=-np.inf)])


def _merged_bounds(left: Array, right: Array) -> Array:
    return np.array([np.minimum(left[0], right[0]), np.maximum(left[1], right[1])])


class Points:
    """An immutable sequence of points: a block of them, or two halves. `Points.of` makes one from a table.

    An edit makes new nodes along one path and shares all the others.

    Attributes
    ----------
    count : int
        The number of points, at most MAX_POINTS.
    """

    def __init__(self, block: Array | None = None, halves: "tuple[Points, Points] | None" = None) -> None:
        rows = len(halves[0]._block) if halves else OTHERS
        self._block: Array = np.empty((rows, 0)) if block is None else block
        self._halves = halves
        self._block.flags.writeable = False
        self.count: int = halves[0].count + halves[1].count if halves else self._block.shape[1]
        if self.count > MAX_POINTS:
            raise ValueError(f"a study holds at most {MAX_POINTS:,} points")

    @classmethod
    def of(cls, table: Array) -> "Points":
        """The points of a table, as a balanced tree. The table is not copied."""
        count = table.shape[1]
        if count <= _BLOCK:
            return cls(table)
        return cls(halves=(cls.of(table[:, : count // 2]), cls.of(table[:, count // 2 :])))

    def blocks(self, start: int = 0, stop: int | None = None) -> list[Array]:
        """The points from `start` to `stop`, as tables that are not copied."""
        stop = self.count if stop is None else stop
        if not self._halves or stop <= start:
            return [self._block[:, start : max(stop, 0)]]
        left, right = self._halves
        earlier = left.blocks(start, stop) if start < left.count else []
        later = right.blocks(max(start - left.count, 0), stop - left.count) if stop > left.count else []
        return earlier + later

    def table(self, start: int = 0, stop: int | None = None) -> Array:
        """A table with a copy of the points from `start` to `stop`."""
        return np.concatenate(self.blocks(start, stop), axis=1)

    def __getitem__(self, index: int) -> Array:
        return self.table(index, index + 1)[:, 0]

    def pick(self, indices: Array) -> Array:
        """A table of the points at these rising indices, without copying the others."""
        if not (self._halves and len(indices)):
            return self._block[:, indices]
        left, right = self._halves
        split = np.searchsorted(indices, left.count)
        return np.hstack([left.pick(indices[:split]), right.pick(indices[split:] - left.count)])

    @cached_property
    def edited(self) -> Array:
        """The indices of the points that are not as a source gave them."""
        if self._halves:
            left, right = self._halves
            return np.concatenate([left.edited, right.edited + left.count])
        return np.flatnonzero(self._block[ORIGIN] < 0)

    def spread(self, start: int, stop: int, most: int) -> Array:
        """A table of the points from `start` to `stop`, or of at most `most` of them, evenly spread."""
        stride = max(1, math.ceil((stop - start) / most))
        picks = []
        skip = 0
        for block in self.blocks(start, stop):
            picks.append(block[:, skip::stride])
            skip = (skip - block.shape[1]) % stride
        return np.concatenate(picks, axis=1)

    @cached_property
    def bounds(self) -> Array:
        """The (2, 2) array [[least x, least y], [greatest x, greatest y]]."""
        if self._halves:
            return _merged_bounds(*(half.bounds for half in self._halves))
        return _bounds_of(self._block[:EXTRA])

    @cached_property
    def other_bounds(self) -> Array:
        """The least and the greatest value of each further input, as two rows."""
        if self._halves:
            return _merged_bounds(*(half.other_bounds for half in self._halves))
        return _bounds_of(self._block[OTHERS:])

    def __add__(self, later: "Points") -> "Points":
        """Joined like a binary counter, so that the tree stays shallow under any number of appends."""
        if not (self.count and later.count):
            return self if self.count else later
        if self.count + later.count <= _BLOCK:
            return Points(np.hstack([self.table(), later.table()]))
        if self._halves:
            left, right = self._halves
            if right.count + later.count <= left.count:
                return Points(halves=(left, right + later))
        return Points(halves=(self, later))

    def extends(self, earlier: "Points") -> bool:
        """Whether these are the `earlier` points with more added. Only the nodes along one path are compared."""
        if earlier.count >= self.count:
            return False
        if not self._halves:
            return np.array_equal(self._block[:, : earlier.count], earlier.table())
        left, right = self._halves
        if earlier._halves and earlier._halves[0] is left:
            return right.extends(earlier._halves[1])
        return left is earlier

    def spliced(self, start: int, stop: int, table: Array | None = None) -> "Points":
        """A copy with `table`, or nothing, in place of the points from `start` to `stop`."""
        new = np.empty((OTHERS, 0)) if table is None else table
        if start == 0 and stop >= self.count:
            return Points.of(new)
        if not self._halves:
            return Points.of(joined([self._block[:, :start], new, self._block[:, stop:]]))
        left, right = self._halves
        split = left.count
        if start < split:
            left = left.spliced(start, stop, new)
        if start >= split or stop > split:
            right = right.spliced(max(start - split, 0), stop - split, new if start >= split else None)
        return Points(halves=(left, right)) if left.count and right.count else left + right

    def fold(
        self,
        stop: int,
        grain: int,
        cache: "MutableMapping[Points, Value]",
        of_table: Callable[[Array], Value],
        merge: Callable[[Sequence[Value]], Value],
    ) -> Value:
        """Reduce the first `stop` points to one value, reusing the cached values of whole nodes.

        Parameters
        ----------
        stop : int
        grain : int
            A node of at most this many points is reduced at once, and a larger one by merging its halves.
        cache : mutable mapping
            The values of nodes, which is added to. Edited copies share most of their nodes, and so most of the work.
        of_table : callable
            Gives the value for a table of points.
        merge : callable
            Gives the value for consecutive runs of points from theirs.
        """

        def whole(node: Points) -> Value:
            if node not in cache:
                halves = node._halves if node.count > grain else None
                cache[node] = merge([whole(half) for half in halves]) if halves else of_table(node.table())
            return cache[node]

        parts = []
        node = self
        # The last, partial node is split finer, so that neighbouring stops share most of their work.
        while node._halves and node.count > grain // _FINER and 0 < stop < node.count:
            left, right = node._halves
            if stop < left.count:
                node = left
            else:
                parts.append(whole(left))
                node = right
                stop -= left.count
        if stop or not parts:
            parts.append(whole(node) if stop == node.count else of_table(node.table(0, stop)))
        return merge(parts)

    def uncached(self, grain: int, cache: "MutableMapping[Points, Value]") -> int:
        """How many points a `fold` over all of them would have to read."""
        if self in cache:
            return 0
        if self._halves and self.count > grain and len(cache):
            return sum(half.uncached(grain, cache) for half in self._halves)
        return self.count

    def near(self, x: float, y: float, dx: float, dy: float, stop: int) -> list[tuple[float, int]]:
        """Find points before `stop` in the ellipse about (x, y) that has the half-axes dx and dy.

        The search ends after a few, which is enough to tell a lone point from a crowd.

        Returns
        -------
        list of (float, int)
            Each point's squared distance, which is 1 on the ellipse, and its index.
        """
        (x_low, y_low), (x_high, y_high) = self.bounds.tolist()
        if stop <= 0 or not (x_low - dx <= x <= x_high + dx and y_low - dy <= y <= y_high + dy):
            return []
        if self._halves and self.count > _SEARCHED_AT_ONCE:
            left, right = self._halves
            found = left.near(x, y, dx, dy, stop)
            later = right.near(x, y, dx, dy, stop - left.count) if len(found) < _CROWD else []
            return found + [(distance, index + left.count) for distance, index in later]
        table = self.table(0, min(stop, self.count))
        with np.errstate(over="ignore"):
            distances = ((table[X] - x) / dx) ** 2 + ((table[Y] - y) / dy) ** 2
        return [(float(distances[index]), int(index)) for index in np.flatnonzero(distances <= 1)]


NO_POINTS = Points()
