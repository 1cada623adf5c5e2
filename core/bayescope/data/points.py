"""An immutable sequence of observations, stored as a tree of blocks that edited copies share."""

from collections.abc import Callable, MutableMapping, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array

X, Y, EXTRA, ORIGIN = range(4)
"""The rows of a table of points. EXTRA is the third number that a family may ask for, such as the sd.

ORIGIN is the place in the file or the generator's series, or one of:"""
BY_HAND, ASKED = -1.0, -2.0
MOVED = -3.0
"""A point that was moved from place p of its source has the origin MOVED − p."""
MAX_POINTS = 10_000_000
MAX_PLACE = 10**15
"""Places in a source are below this, and so exact as floats."""
_BLOCK = 512

Value = TypeVar("Value")


def table_of(x: ArrayLike, y: ArrayLike, sd: ArrayLike | None = None, origin: ArrayLike | None = None) -> Array:
    """A (4, N) table. Without `origin`, the points are numbered in order."""
    table = np.empty((4, np.size(y)))
    table[X], table[Y], table[EXTRA] = x, y, 1.0 if sd is None else sd
    table[ORIGIN] = np.arange(np.size(y)) if origin is None else origin
    if not (np.abs(table[:3]).max(initial=0.0) < 1e100 and table[EXTRA].min(initial=1.0) > 1e-100):
        raise ValueError("x and y must be finite numbers below 1e100 in size, and an sd must be above 0")
    return table


def source_places(origins: Array) -> Array:
    """Each point's place in its source, moved or not. It is negative for a point that has none."""
    return np.where(origins <= MOVED, MOVED - origins, origins)


class Points:
    """A block of points, or two halves. An edit makes new nodes along one path and shares all the others."""

    def __init__(self, block: Array | None = None, halves: "tuple[Points, Points] | None" = None) -> None:
        self._block, self._halves = np.empty((4, 0)) if block is None else block, halves
        self._block.flags.writeable = False
        self.count: int = halves[0].count + halves[1].count if halves else self._block.shape[1]
        if self.count > MAX_POINTS:
            raise ValueError(f"a study holds at most {MAX_POINTS:,} points")

    @classmethod
    def of(cls, table: Array) -> "Points":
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
        return earlier + (right.blocks(max(start - left.count, 0), stop - left.count) if stop > left.count else [])

    def table(self, start: int = 0, stop: int | None = None) -> Array:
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
        """The points from `start` to `stop`, or at most `most` of them, evenly spread."""
        stride, picks, skip = max(1, -((start - stop) // most)), [], 0
        for block in self.blocks(start, stop):
            picks.append(block[:, skip::stride])
            skip = (skip - block.shape[1]) % stride
        return np.concatenate(picks, axis=1)

    @cached_property
    def bounds(self) -> Array:
        """The (2, 2) array [[least x, least y], [greatest x, greatest y]]."""
        if self._halves:
            left, right = (half.bounds for half in self._halves)
            return np.array([np.minimum(left[0], right[0]), np.maximum(left[1], right[1])])
        return np.array([self._block[:2].min(axis=1, initial=np.inf), self._block[:2].max(axis=1, initial=-np.inf)])

    def __add__(self, later: "Points") -> "Points":
        """Joined like a binary counter, so that the tree stays shallow under any number of appends."""
        if not (self.count and later.count):
            return self if self.count else later
        if self.count + later.count <= _BLOCK:
            return Points(np.hstack([self.table(), later.table()]))
        if self._halves and self._halves[1].count + later.count <= self._halves[0].count:
            return Points(halves=(self._halves[0], self._halves[1] + later))
        return Points(halves=(self, later))

    def spliced(self, start: int, stop: int, table: Array | None = None) -> "Points":
        """With `table` in place of the points from `start` to `stop`."""
        new = np.empty((4, 0)) if table is None else table
        if start == 0 and stop >= self.count:
            return Points.of(new)
        if not self._halves:
            return Points.of(np.hstack([self._block[:, :start], new, self._block[:, stop:]]))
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
        """A value for the first `stop` points, from cached values of whole nodes of about `grain` points or more."""

        def whole(node: Points) -> Value:
            if node not in cache:
                halves = node._halves if node.count > grain else None
                cache[node] = merge([whole(half) for half in halves]) if halves else of_table(node.table())
            return cache[node]

        parts, node = [], self
        # The last, partial node is split finer, so that neighbouring stops share most of their work.
        while node._halves and grain // 8 < node.count > stop > 0:
            left, right = node._halves
            node = left
            if stop >= left.count:
                parts.append(whole(left))
                node, stop = right, stop - left.count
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
        """The squared distance and index of points before `stop` in the ellipse with these half-axes.

        The search ends after a few, which is enough to tell a lone point from a crowd.
        """
        (x_low, y_low), (x_high, y_high) = self.bounds.tolist()
        if stop <= 0 or not (x_low - dx <= x <= x_high + dx and y_low - dy <= y <= y_high + dy):
            return []
        if self._halves and self.count > 32 * _BLOCK:
            left, right = self._halves
            found = left.near(x, y, dx, dy, stop)
            later = right.near(x, y, dx, dy, stop - left.count) if len(found) < 8 else []
            return found + [(distance, index + left.count) for distance, index in later]
        table = self.table(0, min(stop, self.count))
        with np.errstate(over="ignore"):
            distances = ((table[X] - x) / dx) ** 2 + ((table[Y] - y) / dy) ** 2
        return [(float(distances[index]), int(index)) for index in np.flatnonzero(distances <= 1)]


NO_POINTS = Points()
