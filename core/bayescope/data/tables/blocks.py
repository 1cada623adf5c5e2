"""Numbered blocks of UTF-8 lines, in which each line is one row and ends in a line feed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bayescope.arrays import Array

LINE_FEED = ord("\n")
_FEW_LINES = 1000


@dataclass(frozen=True)
class Block:
    """Consecutive lines of a source.

    Attributes
    ----------
    first : int
        The number of its first line, from 1.
    count : int
        How many lines it has.
    data : bytes
        The lines, in UTF-8.
    """

    first: int
    count: int
    data: bytes

    @property
    def stop(self) -> int:
        """The number of the line after its last."""
        return self.first + self.count

    def lines(self) -> list[bytes]:
        """The lines, without their line feeds."""
        return self.data.split(b"\n")[:-1]

    def text_finder(self) -> Callable[[int], str]:
        """A function from a row, counted from 0 in the block, to its text."""
        ends = np.append(-1, positions(self.data, b"\n"))
        return lambda row: self.data[ends[row] + 1 : ends[row + 1]].decode(errors="replace")

    def between(self, first: int, stop: int) -> "Block":
        """The lines numbered from `first` up to, but without, `stop`."""
        above = min(max(first - self.first, 0), self.count)
        below = min(max(self.stop - stop, 0), self.count - above)
        count = self.count - above - below
        data = self.data[self._offset(above) : self._offset(above + count)] if count else b""
        return Block(self.first + above, count, data)

    def _offset(self, row: int) -> int:
        """Where a row starts in `data`. The few lines at either end are counted off without a full search."""
        if row <= _FEW_LINES:
            offset = 0
            for _ in range(row):
                offset = self.data.index(b"\n", offset) + 1
            return offset
        if self.count - row <= _FEW_LINES:
            offset = len(self.data)
            for _ in range(self.count - row):
                offset = self.data.rindex(b"\n", 0, offset - 1) + 1
            return offset
        return int(positions(self.data, b"\n")[row - 1]) + 1


def between(blocks: Sequence[Block], first: int, stop: int) -> list[Block]:
    """The lines numbered from `first` up to, but without, `stop`, in blocks that are not empty."""
    return [part for block in blocks if (part := block.between(first, stop)).count]


def numbered_lines(blocks: Sequence[Block], first: int = 1) -> Iterator[tuple[int, str]]:
    """The lines from number `first` on, decoded only as far as they are asked for."""
    for block in blocks:
        part = block.between(first, block.stop)
        start = 0
        for number in range(part.first, part.stop):
            end = part.data.index(b"\n", start)
            yield number, part.data[start:end].decode(errors="replace")
            start = end + 1


def spread_lines(blocks: Sequence[Block], count: int) -> Iterator[str]:
    """About `count` lines from all over the blocks."""
    for block in blocks:
        stride = len(block.data) * len(blocks) // count + 1
        for place in range(len(block.data) - 1, 0, -stride):
            start = block.data.rfind(b"\n", 0, place) + 1
            yield block.data[start : block.data.index(b"\n", start)].decode(errors="replace")


def positions(data: bytes, mark: bytes) -> Array:
    """The places in `data` of the single byte `mark`."""
    return np.flatnonzero(np.frombuffer(data, np.uint8) == mark[0])


def pair_positions(codes: Array, pair: bytes) -> Array:
    """The places, in no order, at which two bytes follow each other in an array of bytes.

    As 16-bit numbers, pairs are compared many times faster than `bytes.find` looks for them.
    """
    wanted = np.frombuffer(pair, np.uint16)[0]
    places = []
    for offset in (0, 1):
        pairs = np.frombuffer(codes.data, np.uint16, (len(codes) - offset) // 2, offset)
        places.append(2 * np.flatnonzero(pairs == wanted) + offset)
    return np.concatenate(places)


def count_by_line(places: Array, ends: Array) -> Array:
    """How many of these rising places lie in each line, given where the lines end."""
    return np.diff(np.searchsorted(places, ends), prepend=0)
