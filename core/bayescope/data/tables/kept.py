"""The rows that pass the sieve, gathered block by block."""

from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.parser import Parsed
from bayescope.data.tables.square import Square


class ParsedBlock(NamedTuple):
    """A block, and the values of each chosen column in it."""

    square: Square
    columns: list[Parsed]

    def having(self, place: int, parsed: Parsed) -> "ParsedBlock":
        """With other values for one of the columns."""
        return self._replace(columns=[*self.columns[:place], parsed, *self.columns[place + 1 :]])

    @property
    def values(self) -> list[Array]:
        """Those of each column."""
        return [parsed.values for parsed in self.columns]


class KeptRows:
    """Gathers the rows that are kept, in arrays that have room for all."""

    def __init__(self, width: int, capacity: int, zoned: bool) -> None:
        self.count = 0
        self.values = [np.empty(capacity) for _ in range(width)]
        self.lines = np.empty(capacity, np.int32)
        self.utc_offsets = np.full(capacity, np.nan) if zoned else None
        self.padded: list[int] = []
        self.commented_out: list[int] = []

    def add(self, part: ParsedBlock, keep: Array) -> None:
        """Take the rows of a block that the mask keeps."""
        block = part.square.block
        kept = np.flatnonzero(keep)
        place = slice(self.count, self.count + len(kept))
        for array, parsed in zip(self.values, part.columns, strict=True):
            values = parsed.values if len(kept) == block.count else parsed.values[kept]
            np.add(values, 0.0, out=array[place])  # adding zero makes one number of 0 and -0
            if parsed.utc_offsets is not None:
                if self.utc_offsets is None:
                    self.utc_offsets = np.full(len(self.lines), np.nan)
                self.utc_offsets[place] = parsed.utc_offsets[kept]
        self.lines[place] = kept + block.first
        self.padded += [block.first + row for row in part.square.padded if keep[row]]
        self.commented_out += [block.first + row for row in part.square.commented_out]
        self.count = place.stop

    def arrays(self) -> list[Array]:
        """The columns, and then the UTC offsets if there are any."""
        arrays = self.values if self.utc_offsets is None else [*self.values, self.utc_offsets]
        return [array[: self.count] for array in arrays]
