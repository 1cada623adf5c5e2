"""Points with their features, in blocks that stay in the processor's cache."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array, check_magnitude
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import Basis
from bayescope.inference.weighted.statistics import Run, filled
from bayescope.progress import checkpoint

_LONGEST_BLOCK = 8192
_MOST_KEPT = 2**24
"""More features than this are worked out anew on every pass."""


class Block(NamedTuple):
    """N points with their (N, M) features. `share` is how many times each counts."""

    features: Array
    y: Array
    weight: Array
    share: Array


def block_of(basis: Basis, run: Run) -> Block:
    """A run of points with its features. Raises ValueError if those overflow."""
    with np.errstate(over="ignore", invalid="ignore"):
        features = basis.features(run.x)
    check_magnitude(features)
    return Block(features, run.y, filled(run.weight, run), filled(run.share, run))


class Design:
    """One or more points under a basis.

    Attributes
    ----------
    count : int
    mass : float
        The count after fading.
    """

    def __init__(self, basis: Basis, run: Run) -> None:
        self.basis = basis
        self.run = run
        self.count = len(run.y)
        self.mass = float(self.count if run.share is None else run.share.sum())

    def _made(self) -> Iterable[Block]:
        for start in range(0, self.count, _LONGEST_BLOCK):
            yield block_of(self.basis, self.run.pick(slice(start, start + _LONGEST_BLOCK)))

    @cached_property
    def _kept(self) -> list[Block]:
        return list(self._made())

    def blocks(self) -> Iterable[Block]:
        """All the points, in order."""
        for block in self._kept if self.count * self.basis.size <= _MOST_KEPT else self._made():
            checkpoint()
            yield block

    def thinned(self, count: int) -> "Design":
        """At most so many of the points, evenly spread."""
        if self.count <= count:
            return self
        return Design(self.basis, self.run.pick(np.linspace(0, self.count - 1, count).astype(int)))
